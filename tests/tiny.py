"""Tiny checkpoints and corpora, built on the spot so that the tests need no network."""

import json
import random

FINDINGS = ["fever", "cough", "chest pain", "rash", "nausea", "edema", "headache", "dizziness"]
NEGATED = ["She denies {}.", "There is no {} today.", "He walked without {}."]
AFFIRMED = ["She reports {}.", "There is mild {} today.", "He walked with {}.", "Has {} at night."]
MONTHS = ["January", "March", "June", "October"]


def marked_rows(count=120, seed=0):
    """(label, marked sentence) pairs in the shared task's format."""
    rng = random.Random(seed)
    sides = [rng.random() < 0.35 for _ in range(count)]
    return [
        (
            "1" if negated else "-1",
            rng.choice(NEGATED if negated else AFFIRMED).format(f"<e> {rng.choice(FINDINGS)} </e>"),
        )
        for negated in sides
    ]


def write_tsv(path, rows):
    path.write_text("".join(f"{text}\n" for _, text in rows), encoding="utf-8")
    path.with_suffix(".labels").write_text("".join(f"{label}\n" for label, _ in rows))
    return path


def time_notes(count=60, seed=0):
    """JSONL objects with gold time entities."""
    rng = random.Random(seed)
    notes = []
    for number in range(count):
        month, year = rng.choice(MONTHS), str(rng.randrange(1995, 2020))
        text = f"The {rng.choice(FINDINGS)} began in {month} {year} and is mild."
        times = [
            {"start": text.index(word), "end": text.index(word) + len(word), "label": label}
            for word, label in ((month, "Month-Of-Year"), (year, "Year"))
        ]
        notes.append({"id": f"n{number}", "text": text, "times": times})
    return notes


def write_jsonl(path, objects):
    path.write_text("".join(json.dumps(item) + "\n" for item in objects), encoding="utf-8")
    return path


def tokenizer():
    from tokenizers import ByteLevelBPETokenizer
    from transformers import RobertaTokenizer

    texts = [text.replace("<e> ", "").replace(" </e>", "") for _, text in marked_rows()]
    trained = ByteLevelBPETokenizer()
    trained.train_from_iterator(
        texts + [note["text"] for note in time_notes()],
        vocab_size=420,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
        show_progress=False,
    )
    model = json.loads(trained.to_str())["model"]
    return RobertaTokenizer(vocab=model["vocab"], merges=[tuple(m) for m in model["merges"]])


def checkpoint(folder, kind="RobertaModel", labels=None, markers=False, positions=130):
    """A RoBERTa of two small layers with random weights, saved as `kind`."""
    import torch
    import transformers

    pieces = tokenizer()
    if markers:
        pieces.add_tokens(["<e>", "</e>"] if markers is True else markers, special_tokens=True)
    config = transformers.RobertaConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=positions,
        initializer_range=0.1,
        **({"id2label": dict(enumerate(labels))} if labels else {}),
    )
    torch.manual_seed(0)
    getattr(transformers, kind)(config).save_pretrained(folder)
    pieces.save_pretrained(folder)
    return folder


def training(task):
    """The overrides with which a tiny encoder learns. Ordering never trains the encoder."""
    overrides = {"training.learn_rate": 5e-3, "training.min_steps": 100}
    overrides |= {} if task == "ordering" else {"training.freeze_embeddings": False}
    return overrides | {"hardware.mixed_precision": False}
