"""Letter case as a cased tokenizer expects it. Taggers of edited text miss "estonia" and "BACH"."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

_WORD = re.compile(r"(?<![\w/@.'])[^\W\d_]{3,}(?![\w/:@])")
_LONGEST_ACRONYM = 3


def recased(texts: Sequence[str], tokenizer: Any) -> list[str]:
    """Each word in lower or upper case takes the spelling with the fewest pieces. Offsets stay."""
    words = {word for text in texts for word in _WORD.findall(text)}
    choices = {word: forms for word in words if len(forms := _spellings(word)) > 1}
    forms = [form for held in choices.values() for form in held]
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    encoded = backend.encode_batch([f" {form}" for form in forms], add_special_tokens=False)
    pieces: Callable[[str], int] = dict(zip(forms, map(len, encoded), strict=True)).__getitem__
    changes = {}
    for word, held in choices.items():
        best = min(held, key=pieces)
        # An acronym has no spelling that is one piece.
        if best != word and (word.islower() or pieces(best) == 1):
            changes[word] = best
    return [_WORD.sub(lambda word: changes.get(word[0], word[0]), text) for text in texts]


def tokenizer_of(model: Any) -> Any:
    """That of the network which a predictor is or wraps, or None."""
    while model is not None and not hasattr(model, "tokenizer"):
        members = getattr(model, "members", [None])
        model = getattr(model, "model", None) or getattr(model, "teacher", None) or members[0]
    return model and model.tokenizer


def _spellings(word: str) -> list[str]:
    if word.islower():
        forms = [word, word.title()]
    else:
        is_shouted = word.isupper() and len(word) > _LONGEST_ACRONYM
        forms = [word, word.lower(), word.title()] if is_shouted else []
    # A few letters, such as ß, change their length.
    return [form for form in forms if len(form) == len(word)]
