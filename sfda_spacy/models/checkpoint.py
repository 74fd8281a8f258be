"""Opening Hugging Face checkpoints, and refusing those that would load as something else."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils import logging as hf_logging

from sfda_spacy.core.errors import SfdaError

from .encoding import CLOSE, OPEN

LONGEST_INPUT = 512
_HEADS = {
    "sequence": "ForSequenceClassification",
    "token": "ForTokenClassification",
    "masked": "ForMaskedLM",
}

# Markers by the model card, for a checkpoint whose tokenizer may not show them.
_DOCUMENTED_MARKERS = {"bvanaken/clinical-assertion-negation-bert": "[entity]"}


@dataclass(frozen=True)
class Checkpoint:
    """A module and its tokenizer. `legacy` marks one that transformers 3 or older wrote."""

    name: str
    module: Any
    tokenizer: Any
    legacy: bool = False

    @property
    def labels(self) -> list[str]:
        names = self.module.config.id2label
        return [str(names[index]) for index in sorted(names)]

    @property
    def max_length(self) -> int:
        """The most pieces that the module takes. Tokenizers often claim 1e30."""
        # A model with relative positions, such as XLNet, gives -1.
        positions = max(getattr(self.module.config, "max_position_embeddings", None) or 0, 0)
        positions = positions or LONGEST_INPUT
        # RoBERTa counts positions from its padding index on.
        reserved = getattr(getattr(self.module.base_model, "embeddings", None), "padding_idx", -1)
        return int(min(self.tokenizer.model_max_length, positions - reserved - 1, LONGEST_INPUT))


def model_class(head: str) -> Any:
    return getattr(transformers, f"AutoModel{_HEADS[head]}")


def open_classifier(name: str, head: str) -> Checkpoint:
    """Load a trained classifier whose head is "sequence" or "token"."""
    with _loading(name):
        config = _config(name)
        kinds = config.get("architectures") or []
        if kinds and not any(kind.endswith(_HEADS[head]) for kind in kinds):
            raise SfdaError(
                f"{name} is a {kinds[0]}, but this task needs a {head} classification head. "
                "`sfda train` makes one from labelled data."
            )
        module, missing = _module(name, head)
        if missing:
            raise SfdaError(
                f"{name} lacks {len(missing)} weights of a {head} classifier, such as "
                f"{missing[0]}, which would be left random. `sfda train` makes a whole one."
            )
        written_by = str(config.get("transformers_version") or "0")
        return Checkpoint(name, module, _tokenizer(name, module), int(written_by.split(".")[0]) < 4)


def open_encoder(name: str, head: str, labels: Sequence[str]) -> Checkpoint:
    """Load a pretrained encoder and give it a head for `labels`, to be trained."""
    with _loading(name):
        _config(name)
        module, missing = _module(
            name,
            head,
            id2label=dict(enumerate(labels)),
            label2id={label: index for index, label in enumerate(labels)},
        )
        body = [key for key in missing if key.startswith(module.base_model_prefix + ".")]
        if lacking := [key for key in body if "pooler" not in key]:
            raise SfdaError(f"{name} lacks weights of its encoder, such as {lacking[0]}.")
        # A folder's path would mean nothing at the next site.
        if not Path(name).exists():
            module.config.sfda_base = name
        return Checkpoint(name, module, _tokenizer(name, module))


def is_encoder(name: str) -> bool:
    """Whether a checkpoint is a pretrained encoder, with no head that classifies."""
    if Path(name).is_dir() and not (Path(name) / "config.json").is_file():
        return False
    with _loading(name):
        kinds = _config(name).get("architectures") or []
    return bool(kinds) and not any(kind.endswith("Classification") for kind in kinds)


def open_masked_model(name: str) -> Any:
    """A pretrained encoder with its masked-word head, or None if it was saved without one."""
    with _loading(name):
        _config(name)
        module, missing = _module(name, "masked")
    return None if missing else module


def mention_markers(checkpoint: Checkpoint, given: str | None) -> list[str]:
    """What the checkpoint was trained to see before and after a mention."""
    given = given or _DOCUMENTED_MARKERS.get(checkpoint.name)
    found = given.split() if given else _markers_in(checkpoint.tokenizer)
    if len(found) not in (1, 2):
        cause = "checkpoint.markers names neither one marker nor two"
        if not given:
            cause = f"The tokenizer of {checkpoint.name} does not show how a mention is marked"
        raise SfdaError(
            f"{cause}. Pass the markers that the model was trained with, as in "
            '--checkpoint.markers "<e> </e>", or "[entity]" for the same on both sides.'
        )
    return [found[0], found[-1]]


def _markers_in(tokenizer: Any) -> list[str]:
    """`<e>` and `</e>`, or else the only pair like them among the added tokens, or `[entity]`."""
    if {OPEN, CLOSE} <= tokenizer.get_vocab().keys():
        return [OPEN, CLOSE]
    added = tokenizer.get_added_vocab().keys() - {tokenizer.bos_token, tokenizer.cls_token}
    pairs = [[token, end] for token in added if (end := f"{token[0]}/{token[1:]}") in added]
    pairs = pairs or [[token] for token in added if token.lower() == "[entity]"]
    return pairs[0] if len(pairs) == 1 else []


def add_markers(checkpoint: Checkpoint) -> None:
    """Give the mention markers pieces of their own, unless they have them."""
    tokenizer, module = checkpoint.tokenizer, checkpoint.module
    new = [marker for marker in (OPEN, CLOSE) if marker not in tokenizer.get_vocab()]
    if not new:
        return
    # They start as brackets, which the encoder knows to enclose something.
    brackets = [tokenizer.encode(sign, add_special_tokens=False)[-1] for sign in ("[", "]")]
    tokenizer.add_tokens(new, special_tokens=True)
    if len(tokenizer) > module.get_input_embeddings().num_embeddings:
        module.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    table = module.get_input_embeddings().weight.data
    markers = tokenizer.convert_tokens_to_ids([OPEN, CLOSE])
    table[markers] = table[brackets] + torch.randn_like(table[brackets]) * table.std() / 2


def save_checkpoint(module: Any, tokenizer: Any, folder: Path) -> None:
    with _quiet(), writing_weights():
        module.save_pretrained(folder)
        tokenizer.save_pretrained(folder)


@contextmanager
def writing_weights() -> Iterator[None]:
    """Raise a full disk as an OSError. safetensors and tokenizers wrap it in their own kinds."""
    try:
        yield
    except Exception as error:
        if number := re.search(r"os error (\d+)", str(error)):
            raise OSError(int(number[1]), os.strerror(int(number[1]))) from None
        raise


def _config(name: str) -> dict[str, Any]:
    path = Path(name)
    if not path.exists() and (path.is_absolute() or name.startswith(".") or name.count("/") > 1):
        raise SfdaError(f"{name}: no such checkpoint folder.")
    if (path / "config.cfg").is_file() and not (path / "config.json").is_file():
        raise SfdaError(f"{name} is a spaCy pipeline that holds no transformer for this job.")
    if path.exists() and not (path / "config.json").is_file():
        raise SfdaError(f"{name} is not a Hugging Face checkpoint folder: it has no config.json.")
    config, _ = transformers.PretrainedConfig.get_config_dict(name)
    if not config:
        raise FileNotFoundError("config.json")
    return dict(config)


def _module(name: str, head: str, **settings: Any) -> tuple[Any, list[str]]:
    module, report = model_class(head).from_pretrained(
        name,
        dtype=torch.float32,
        trust_remote_code=False,
        weights_only=True,
        ignore_mismatched_sizes=True,
        output_loading_info=True,
        **settings,
    )
    misfits = [key if isinstance(key, str) else key[0] for key in report["mismatched_keys"]]
    return module.eval(), sorted([*report["missing_keys"], *misfits])


def _tokenizer(name: str, module: Any) -> Any:
    advice = "Save the tokenizer that it was trained with into the same folder."
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, TypeError, ValueError) as error:
        raise SfdaError(f"{name} has no tokenizer that can be loaded. {advice}") from error
    # Without its files, transformers builds a tokenizer of nothing but special tokens.
    if not tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys():
        raise SfdaError(f"{name} has no tokenizer files. {advice}")
    if len(tokenizer) > module.get_input_embeddings().num_embeddings:
        raise SfdaError(f"The tokenizer of {name} has more pieces than its model. {advice}")
    if not tokenizer.is_fast:
        raise SfdaError(f"The tokenizer of {name} gives no character offsets, which are needed.")
    return tokenizer


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        with _quiet():
            yield
    except SfdaError:
        raise
    except Exception as error:  # The hub client and each weight format raise their own kinds.
        if Path(name).exists():
            cause = next(iter(str(error).splitlines()), type(error).__name__)
            raise SfdaError(f"The checkpoint {name} cannot be loaded: {cause}") from error
        raise SfdaError(
            f'The model "{name}" is no folder here, and could not be downloaded from the Hugging '
            f"Face hub ({type(error).__name__}). Copy it to this machine and pass its folder, as "
            "in --model path/to/folder (--base for an encoder). `sfda find` and the built-in "
            'pipeline "clinical" need no model.'
        ) from error


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide transformers' reports and bars. What matters in them becomes an error here."""
    verbosity, bars = hf_logging.get_verbosity(), hf_logging.is_progress_bar_enabled()
    hf_logging.set_verbosity_error()
    hf_logging.disable_progress_bar()
    try:
        yield
    finally:
        hf_logging.set_verbosity(verbosity)
        if bars:
            hf_logging.enable_progress_bar()
