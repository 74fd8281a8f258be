"""Objectives that need only text: masked words, and parts of speech (Naik 2022, 3.4.2)."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
import yaml

from sfda_spacy.core import registry
from sfda_spacy.core.errors import SfdaError
from sfda_spacy.core.records import Instance
from sfda_spacy.models.batching import Window
from sfda_spacy.models.checkpoint import open_masked_model
from sfda_spacy.models.encoding import PieceEncoder
from sfda_spacy.models.transformer import Transformer

from ..run import Run
from ..stages.ensembles import from_base
from .base import Learner

# Of the chosen pieces, as in BERT. The rest stay as they are.
_MASKED_SHARE, _SWAPPED_SHARE = 0.8, 0.1


@registry.objectives("sfda.MaskedWords.v1")
class MaskedWords(Learner):
    """Predicts a `share` of the pieces, hidden, through the pretrained encoder's own head.

    That head stays fixed. Without it, a new one is trained over the model's embeddings.
    """

    def __init__(self, share: float = 0.15) -> None:
        super().__init__()
        if not 0 < share < 1:
            raise SfdaError(f"share is {share}, but must lie between 0 and 1.")
        self.share = share

    def start(self, model: Transformer, run: Run) -> None:
        if model.tokenizer.mask_token_id is None:
            raise SfdaError("Masked-word training needs a tokenizer with a mask token.")
        config = model.module.config
        base = from_base(run, open_masked_model)
        if base and (base.config.model_type, base.config.hidden_size) != (
            config.model_type,
            config.hidden_size,
        ):
            raise SfdaError(f"{run.base} is not the encoder that the checkpoint was trained from.")
        parts = [part for part in base.children() if part is not base.base_model] if base else []
        # DistilBERT and a few others spread their head over several parts.
        if len(parts) == 1:
            self.head = parts[0].requires_grad_(False)
            self.vocabulary = base.config.vocab_size if base else 0
            return
        run.warn(
            "No pretrained masked-word head is at hand, so a new one is trained, which takes "
            "longer to teach the encoder anything. Name the pretrained encoder with --base."
        )
        table = model.module.get_input_embeddings().weight.detach()
        self.vocabulary, width = table.shape
        decoder = torch.nn.Linear(width, self.vocabulary)
        decoder.weight = torch.nn.Parameter(table.clone(), requires_grad=False)
        self.head = torch.nn.Sequential(
            torch.nn.Linear(config.hidden_size, width),
            torch.nn.GELU(),
            torch.nn.LayerNorm(width),
            decoder,
        )

    def windows(self, model: Transformer, instances: Sequence[Instance]) -> list[Window]:
        return [window for _, window, _ in _text_windows(model, instances)]

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        hidden = [self._hide(window, model.tokenizer.mask_token_id) for window in batch]
        pieces = [old.ids[new.positions] for old, new in zip(batch, hidden, strict=True)]
        logits = self.head(model.states(hidden))
        truth = torch.from_numpy(np.concatenate(pieces)).to(logits.device)
        # Pieces that were added after pretraining have no output.
        truth[truth >= self.vocabulary] = model.tokenizer.unk_token_id or 0
        return torch.nn.functional.cross_entropy(logits, truth)

    def _hide(self, window: Window, mask: int) -> Window:
        assert window.positions is not None
        count = max(1, round(self.share * len(window.positions)))
        chosen = window.positions[torch.randperm(len(window.positions))[:count].numpy()]
        lots, ids = torch.rand(count).numpy(), window.ids.copy()
        others = torch.randint(self.vocabulary, (count,)).numpy()
        ids[chosen] = np.where(lots < _MASKED_SHARE + _SWAPPED_SHARE, others, ids[chosen])
        ids[chosen[lots < _MASKED_SHARE]] = mask
        return Window(ids, chosen)


@registry.objectives("sfda.PartsOfSpeech.v1")
class PartsOfSpeech(Learner):
    """Predicts each piece's part of speech, as the spaCy pipeline `tagger` gives it."""

    def __init__(self, tagger: str | None = None) -> None:
        super().__init__()
        self.tagger = tagger

    def start(self, model: Transformer, run: Run) -> None:
        self.tag = open_tagger(self.tagger, run.warn)
        self.head = torch.nn.Linear(model.module.config.hidden_size, len(CLASSES))

    def windows(self, model: Transformer, instances: Sequence[Instance]) -> list[Window]:
        found = _text_windows(model, instances)
        texts = list(dict.fromkeys(text for text, _, _ in found))
        tags = dict(zip(texts, self.tag(texts), strict=True))
        hard = np.eye(len(CLASSES), dtype=np.float32)
        return [
            replace(window, targets=hard[tags[text][units[:, 0]]]) for text, window, units in found
        ]

    def loss(self, model: Transformer, batch: Sequence[Window]) -> torch.Tensor:
        logits = self.head(model.states(batch))
        targets = logits.new_tensor(np.concatenate([window.targets for window in batch]))
        return torch.nn.functional.cross_entropy(logits, targets)


def _text_windows(
    model: Transformer, instances: Sequence[Instance]
) -> list[tuple[str, Window, Any]]:
    """The instances' bare texts in windows, each with the offsets of its counted pieces."""
    encoder = PieceEncoder(model.tokenizer, model.layout.max_length, model.layout.normalize)
    found = []
    for instance, item in zip(instances, encoder.encode(instances), strict=True):
        start = 0
        for window in item.windows:
            if size := np.size(window.positions):  # type: ignore[arg-type]
                counted = replace(window, weights=np.ones(size, dtype=np.float32))
                found.append((instance.context, counted, item.units[start : start + size]))
                start += size
    return found


CLASSES = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"),
    *("PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
USUAL_TAGGER = "en_core_web_sm"
_TOKEN = re.compile(r"\w+|\S")

Tagger = Callable[[Sequence[str]], Iterator[Any]]


def open_tagger(name: str | None, warn: Callable[[str], None]) -> Tagger:
    if name is None and not spacy.util.is_package(USUAL_TAGGER):
        warn(
            f"The spaCy pipeline {USUAL_TAGGER} is not installed, so parts of speech are guessed "
            "from word lists and endings. Install it, or name another as the objective's tagger."
        )
        return _by_rule
    try:
        nlp = spacy.load(name or USUAL_TAGGER, exclude=["parser", "ner", "lemmatizer"])
    except OSError:
        raise SfdaError(f'The tagger "{name}" is no installed spaCy pipeline or folder.') from None
    if not nlp("They saw it.").has_annotation("POS"):
        raise SfdaError(f'The tagger "{name}" sets no parts of speech.')
    return lambda texts: (
        _painted(doc.text, ((token.idx, len(token), token.pos_) for token in doc))
        for doc in nlp.pipe(texts)
    )


def _by_rule(texts: Sequence[str]) -> Iterator[Any]:
    data = yaml.safe_load(Path(__file__).with_name("word_classes.yml").read_text(encoding="utf-8"))
    listed = {word: name for name, words in data["words"].items() for word in words.split()}
    endings = {name: tuple(ends.split()) for name, ends in data["endings"].items()}

    def guess(word: str, first: bool) -> str:
        lower = word.lower()
        if not word[0].isalpha():
            return "NUM" if word[0].isdigit() else "PUNCT"
        if lower in listed or (word[0].isupper() and not first):
            return listed.get(lower, "PROPN")
        return next((name for name, ends in endings.items() if lower[2:].endswith(ends)), "NOUN")

    for text in texts:
        words = enumerate(_TOKEN.finditer(text))
        yield _painted(text, ((m.start(), len(m[0]), guess(m[0], not n)) for n, m in words))


def _painted(text: str, tokens: Iterable[tuple[int, int, str]]) -> Any:
    classes = np.zeros(len(text), dtype=np.int8)
    for start, length, name in tokens:
        classes[start : start + length] = CLASSES.index(name) if name in CLASSES else 0
    return classes
