"""Options that several commands share.

A command gets all the reading flags from one decorator and one keyword parameter:

    @with_reading
    def convert(input: Path, output: Output, force: Force = False, *, reading: Reading) -> None:
"""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from sfda_spacy.core.errors import SfdaError, suggest

if TYPE_CHECKING:
    from sfda_spacy.formats import ReadOptions as Reading
else:
    # The readers import numpy, which help does not need.
    Reading = Any

_PANEL = "Databases"
Notes = Annotated[
    str, Argument(help="A file or folder of notes, - for standard input, or a database's URL.")
]
OutputOrDatabase = Annotated[
    str, Option("--output", "-o", help="A file, or a database's URL.", show_default=False)
]
Table = Annotated[
    str | None,
    Option(help="The table or view of notes.", show_default="note", rich_help_panel=_PANEL),
]
Query = Annotated[str | None, Option(help="A SELECT that gives the notes.", rich_help_panel=_PANEL)]
OutputTable = Annotated[str | None, Option(help="The table to write.", rich_help_panel=_PANEL)]
RunName = Annotated[
    str | None,
    Option(help="Replace only the rows that a run of this name wrote.", rich_help_panel=_PANEL),
]


class ErrorPolicy(StrEnum):
    stop = "stop"
    skip = "skip"


Output = Annotated[Path, Option("--output", "-o", help="Where to write.", show_default=False)]
Force = Annotated[bool, Option("--force", help="Replace finished output.")]
Compact = Annotated[
    bool, Option("--compact", help="In a table, write each span's sentence and not the whole note.")
]
GpuId = Annotated[int, Option("--gpu-id", "-g", min=-1, help="The GPU to use, or -1 for the CPU.")]
Code = Annotated[
    Path | None, Option("--code", "-c", help="A Python file that registers your own parts.")
]
Seed = Annotated[int, Option("--seed", min=0, max=2**32 - 1, help="One seed gives one result.")]
OnError = Annotated[
    ErrorPolicy,
    Option("--on-error", help="Stop at a bad record, or skip it and list it in a rejects file."),
]
Terms = Annotated[
    Path | None,
    Option("--terms", help="Terms, one a line; a table of term and concept; or a vocabulary."),
]
Vocabulary = Annotated[
    Path | None,
    Option("--vocabulary", help="A vocabulary with synonyms and descendants for ids in --terms."),
]
Mentions = Annotated[
    str | None,
    Option(
        "--mentions", metavar="PIPELINE", help="Take this spaCy pipeline's entities as mentions."
    ),
]

_READING_FLAGS = {
    "format": ("input_format", "The input's format, where its ending does not tell."),
    "text_column": ("text_column", "The column or key that holds the text."),
    "id_column": ("id_column", "The column or key that holds the id."),
    "label_column": ("label_column", "The column or key that holds the label."),
    "encoding": ("encoding", "The input's encoding, such as cp1252."),
    "zero_means": ("zero_means", "What 0 means among labels that are all 0 or 1."),
    "date_column": ("date_column", "The column or key that holds the day of writing."),
    "links": ("links", "A TimeBank-Dense or TDDiscourse file that picks documents and links."),
}
_READING_SWITCHES = {
    "day_first": "Read 3/4/2024 in the date column as 3 April.",
    "month_first": "Read 3/4/2024 in the date column as March 4.",
}


_INPUTS = {"input", "text", "gold", "data", "notes"}


def passed_on(arguments: dict[str, Any], *kept: str) -> dict[str, Any]:
    """A command's `locals()` for its workflow, whose parameters have the same names."""
    return {name: value for name, value in arguments.items() if name not in kept}


def _refuse_missing_or_empty(path: object, reading: Any) -> None:
    """Before spaCy is imported and a model is loaded, which takes seconds."""
    from sfda_spacy.formats import read_records

    # A string may also be a database's URL.
    if isinstance(path, Path | str) and "://" not in str(path):
        records = read_records(path, reading)
        if Path(path).is_file() and not Path(path).stat().st_size:
            list(records)


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Show the command's `reading` parameter as the reading flags, and fill it from them."""

    @wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        from sfda_spacy.formats import ReadOptions

        flags = {field: kwargs.pop(name, None) for field, (name, _) in _READING_FLAGS.items()}
        given = {field: value for field, value in flags.items() if value is not None}
        # A command that has one of the switches itself gets it too.
        given |= {
            name: kwargs.get(name, False) if name in own else kwargs.pop(name, False)
            for name in _READING_SWITCHES
        }
        reading = ReadOptions(**given)
        for name in _INPUTS & kwargs.keys():
            _refuse_missing_or_empty(kwargs[name], reading)
        command(*args, **kwargs, reading=reading)

    def flag(name: str, kind: Any, default: Any, text: str) -> inspect.Parameter:
        option = Option(f"--{name.replace('_', '-')}", help=text, rich_help_panel="Reading")
        keyword = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, keyword, default=default, annotation=Annotated[kind, option])

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [parameter for parameter in own.values() if parameter.name != "reading"]
    parameters += [flag(name, str | None, None, text) for name, text in _READING_FLAGS.values()]
    parameters += [
        flag(name, bool, False, text) for name, text in _READING_SWITCHES.items() if name not in own
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def parse_overrides(context: Context) -> dict[str, Any]:
    """Read the arguments that no option took. Values are JSON, or else text."""
    overrides = {}
    words = iter(context.args)
    for word in words:
        if not word.startswith("-"):
            raise SfdaError(f'"{word}" is one argument too many. Quote a path that has spaces.')
        name, equals, given = word.partition("=")
        if "." not in name:
            options = [flag for p in context.command.params for flag in p.opts if flag[:2] == "--"]
            raise SfdaError(f"There is no option {name}. {suggest(name, options)}")
        value = given if equals else next(words, None)
        if value is None:
            raise SfdaError(f"{name} needs a value.")
        try:
            overrides[name.lstrip("-")] = json.loads(value)
        except ValueError:
            overrides[name.lstrip("-")] = value
    return overrides
