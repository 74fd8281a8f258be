"""`sfda divergence`."""

from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from .options import ErrorPolicy, Force, Reading, with_reading


@with_reading
def divergence(
    source: Annotated[
        Path,
        Argument(metavar="A", help="The source: text, a profile, or a checkpoint that has one."),
    ],
    target: Annotated[Path, Argument(metavar="B", help="The target, in any of the same forms.")],
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a plot: .svg or .html.")
    ] = None,
    top: Annotated[int, Option(min=0, help="How many differing words to list for each side.")] = 20,
    on_error: Annotated[
        ErrorPolicy, Option(help="Stop at a bad record, or skip and count it.")
    ] = ErrorPolicy.stop,
    force: Force = False,
    *,
    reading: Reading,
) -> None:
    """Measure how far two corpora lie apart, and list the words that differ most."""
    from sfda_spacy.reporting.divergence import as_text
    from sfda_spacy.workflows.divergence import divergence

    result = divergence(
        source, target, output=output, top=top, reading=reading, on_error=on_error, force=force
    )
    echo(dumps(result) if json else as_text(result))
