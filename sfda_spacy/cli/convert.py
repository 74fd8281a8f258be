"""`sfda convert`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options


@options.with_reading
def convert(
    input: Annotated[Path, Argument(help="A file or folder, or - for standard input.")],
    output: options.Output,
    format: Annotated[
        str | None, Option(help="The output's format, where its ending does not tell.")
    ] = None,
    task: Annotated[str | None, Option(help="The task that labelled spans are for.")] = None,
    on_error: options.OnError = options.ErrorPolicy.stop,
    force: options.Force = False,
    *,
    compact: options.Compact = False,
    reading: options.Reading,
) -> None:
    """Write notes in another format, with the mentions and labels that they have."""
    arguments = options.passed_on(locals())
    from sfda_spacy.core.console import say
    from sfda_spacy.workflows.convert import convert as run

    count = run(**arguments)
    say(f"Wrote {count:,} record{'s' * (count != 1)} to {output}.")
