"""`sfda divergence`: how far apart two corpora are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sfda_spacy.core.console import progress, say, warn
from sfda_spacy.core.errors import RecordError, SfdaError, suggest
from sfda_spacy.core.records import Record
from sfda_spacy.evaluation.divergence import MIN_DOCUMENTS, WordCounts, compare, count_words
from sfda_spacy.evaluation.profile import Profile, find_profile
from sfda_spacy.formats import ReadOptions, read_records
from sfda_spacy.reporting.divergence import renderer_for
from sfda_spacy.storage import output_path

from .inputs.data import POLICIES

# Below this, two samples of one corpus already lie far apart.
_FEW_WORDS = 5000


def divergence(
    source: str | Path,
    target: str | Path,
    *,
    output: str | Path | None = None,
    top: int = 20,
    reading: ReadOptions = ReadOptions(),
    on_error: str = "stop",
    force: bool = False,
) -> dict[str, Any]:
    """Compare two corpora or profiles, and return what `sfda divergence --json` prints."""
    paths = source, target
    if on_error not in POLICIES:
        raise SfdaError(f'--on-error cannot be "{on_error}". {suggest(on_error, POLICIES)}')
    if str(source) == str(target) == "-":
        raise SfdaError("Standard input can be only one of the two corpora. Name a file.")
    render = renderer_for(Path(output)) if output else None
    inputs = [Path(path) for path in paths]
    with output_path(output, force=force, inputs=inputs) if output else nullcontext() as plot:
        profiles = [find_profile(path) for path in paths]
        sides = [
            _listed(path, profile) if profile else _counted(path, reading, on_error, any(profiles))
            for path, profile in zip(paths, profiles, strict=True)
        ]
        result = compare(sides[0], sides[1], top)
        if not result["compared_words"]:
            raise SfdaError("The two profiles share no content word. Compare the texts instead.")
        if result["overlap"] is None:
            warn(f"{target}: no word is in {MIN_DOCUMENTS} documents, so overlap is unknown.")
        for name, path in zip(("source", "target"), paths, strict=True):
            result[name]["path"] = str(path)
            if (size := result[name]["content_words"]) < _FEW_WORDS:
                warn(f"{path}: with only {size:,} content words, much of the result is chance.")
        if plot and render:
            plot.write_text(render(result), encoding="utf-8", errors="replace")
    if output:
        say(f"Saved the plot in {output}.")
    return result


def _listed(path: str | Path, profile: Profile) -> WordCounts:
    words = profile.words
    found = WordCounts(Counter(words), frozenset(words), profile.documents, profile.other_words)
    if not found.content:
        raise SfdaError(f"{path}: the profile lists no content word. Pass the data instead.")
    return found


def _counted(path: str | Path, reading: ReadOptions, on_error: str, common: bool) -> WordCounts:
    found = count_words(_records(path, reading, on_error), find_common=common)
    if not found.content:
        raise SfdaError(f"{path}: has nothing but stop words and numbers. Check --text-column.")
    return found


def _records(path: str | Path, reading: ReadOptions, on_error: str) -> Iterator[Record]:
    skipped, first = 0, None

    def skip(error: RecordError) -> None:
        nonlocal skipped, first
        skipped, first = skipped + 1, first or error

    records = read_records(path, reading, on_error=skip if on_error == "skip" else None)
    with progress("Counting words", None) as advance:
        for record in records:
            yield record
            advance(1)
    if skipped:
        warn(f"Skipped {skipped:,} bad record{'s' * (skipped > 1)}. The first: {first}")
