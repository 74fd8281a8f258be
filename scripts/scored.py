"""The converted corpora that the figures were measured on, as counts and hashes.

Many are samples. A hash of each row lets a new conversion take the same rows in the same order.
`python -m scripts.scored CORPORA` writes the file anew, for figures from other corpora.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from random import Random
from typing import Any

from sfda_spacy import SfdaError
from sfda_spacy.core.console import say, warn

from .converters.rows import Row, json_lines

FILE = Path(__file__).parents[1] / "assets" / "corpora" / "scored.json"
_FOLDERS = ("assertion", "entities", "languages", "nli", "time-values", "values")
_KEY_LENGTH = 8


def sample(path: str, rows: Sequence[Row]) -> list[Row]:
    """The rows that were scored. If most are not there, all, shuffled for those who take a few."""
    joined = _scored()[path].get("rows", "")
    keys = [joined[at : at + _KEY_LENGTH] for at in range(0, len(joined), _KEY_LENGTH)]
    by_key: dict[str, list[Row]] = {}
    for row in rows:
        by_key.setdefault(_key(row), []).append(row)
    kept = [by_key[key].pop(0) for key in keys if by_key.get(key)]
    return kept if 2 * len(kept) > len(keys) else Random(0).sample(list(rows), len(rows))


def require_labels(path: str, rows: Sequence[Row]) -> None:
    """A label that is never set means that the corpus spells it in a way that was not foreseen."""
    counts = _counts(rows)
    if absent := [name for name in _scored()[path]["counts"] if not counts[name]]:
        raise SfdaError(f"The conversion has no {', '.join(absent)}, unlike the scored file.")


def compare(path: str, rows: Sequence[Row]) -> bool:
    """Say whether the rows are those that were scored."""
    scored, counts = _scored()[path], _counts(rows)
    if _checksum(rows, scored["counts"]) == scored["sha256"]:
        say(f"{path}: its {len(rows):,} rows and their labels are those that were scored.")
        return True
    differences = ", ".join(
        f"{counts[name]:,} {name} for {count:,}"
        for name, count in scored["counts"].items()
        if counts[name] != count
    )
    warn(
        f"{path} differs from the file that the published figures were measured on, so yours will "
        f"differ too. It has {differences or 'the same counts, but other text or labels'}."
    )
    return False


def describe(path: str, rows: Sequence[Row]) -> dict[str, Any]:
    counts = dict(sorted(_counts(rows).items()))
    entry: dict[str, Any] = {"counts": counts, "sha256": _checksum(rows, counts)}
    # The corpora of entities were scored whole.
    return entry if path.startswith("entities/") else entry | {"rows": "".join(map(_key, rows))}


def _scored() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())


def _words(text: str) -> str:
    return " ".join(text.split())


def _key(row: Row) -> str:
    """Of the document's name and the words, which stay the same where offsets and spaces do not."""
    parts = [row.get("doc") or (row.get("id", "").partition(":")[0] if "spans" in row else "")]
    parts += [_words(row.get(key, "")) for key in ("text", "premise", "hypothesis", "date", "time")]
    return sha256("\n".join(parts).encode()).hexdigest()[:_KEY_LENGTH]


def _items(row: Row) -> Iterator[tuple[str, Row]]:
    return ((kind, item) for kind in ("spans", "measures", "times") for item in row.get(kind, ()))


def _counts(rows: Sequence[Row]) -> Counter[str]:
    counts = Counter(rows=len(rows)) + Counter(row["label"] for row in rows if "label" in row)
    for kind, item in (one for row in rows for one in _items(row)):
        counts.update([kind, *(flag for flag, value in item.items() if value is True)])
    return counts


def _checksum(rows: Sequence[Row], flags: Any) -> str:
    """In any order. Of the flags, only those count that the scored file has."""

    def content(row: Row, item: Row) -> str:
        offsets = (item[key] for key in ("start", "end", "value_start", "value_end") if key in item)
        places = [len("".join(row["text"][:offset].split())) for offset in offsets]
        labels = {key: item[key] for key in ("label", "values", *flags) if key in item}
        return json.dumps([places, labels], sort_keys=True)

    lines = (
        f"{_key(row)} {row.get('label')} {sorted(content(row, item) for _, item in _items(row))}"
        for row in rows
    )
    return sha256("\n".join(sorted(lines)).encode()).hexdigest()


if __name__ == "__main__":
    root = Path(sys.argv[1])
    files = [path for name in _FOLDERS for path in sorted((root / name).glob("*.jsonl"))]
    names = {path.relative_to(root).as_posix(): path for path in files}
    entries = {name: describe(name, json_lines(path)) for name, path in names.items()}
    FILE.write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
