"""The `sfda` command. Its modules import spaCy only inside functions, so that help is quick."""

from __future__ import annotations

import gc
import inspect
import os
import signal
import sys
from collections.abc import Callable
from enum import EnumType
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup

from sfda_spacy.about import __version__
from sfda_spacy.core.errors import SfdaError, is_url

from . import labelling, measuring, training

COMMANDS: list[Callable[..., None]] = [
    labelling.find,
    training.terms,
    training.adapt,
    training.train,
    labelling.annotate,
    labelling.serve,
    labelling.convert,
    measuring.evaluate,
    measuring.stress,
    training.compress,
    training.query,
    training.recipes,
    measuring.divergence,
    labelling.timeline,
]
TAKE_OVERRIDES = {"adapt", "train"}
RESUME = {"adapt", "annotate", "find", "train"}
# More than `find` makes as it starts, so that no collection walks them.
_FIND_OBJECTS = 400_000


class _Parameters:
    """Mends two habits of Typer.

    It shows a switch as `--force <bool>`, as if it took a value. And it converts every value with
    pydantic, whose import takes as long as a search of hundreds of notes.
    """

    callback: Any

    def get_params(self, context: Any) -> Any:
        params = super().get_params(context)  # type: ignore[misc]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
            if "process_value" not in vars(param):
                param.process_value = partial(self._value, param, param.process_value)
        return params

    @cached_property
    def _types(self) -> dict[str, Any]:
        own = inspect.signature(self.callback, eval_str=True).parameters.values()
        return {one.name: (get_args(one.annotation) or [None])[0] for one in own}

    def _value(self, param: Any, convert: Callable[..., Any], context: Any, value: Any) -> Any:
        """A default, a switch, a text or a readable path needs no check. Typer does the rest."""
        kind = self._types.get(param.name)
        if value in (None, ()) and not param.required:
            return None
        if isinstance(value, bool) and not (value and param.callback):
            return value
        if isinstance(kind, EnumType) and value == param.default:
            return kind(value)
        if type(value) in (str, int, float) and (
            value is param.default or kind in (str, str | None)
        ):
            return value
        if isinstance(value, str) and kind in (Path, Path | None) and os.access(value, os.R_OK):
            return Path(value)
        return convert(context, value)


class _Command(_Parameters, TyperCommand): ...


class _Group(_Parameters, TyperGroup): ...


app = typer.Typer(
    cls=_Group,
    name="sfda",
    add_completion=False,
    no_args_is_help=True,
    # Local variables hold patients' text.
    pretty_exceptions_enable=False,
    pretty_exceptions_show_locals=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"sfda {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Adapt a clinical NLP model to your own unlabelled text, and run it in spaCy."""


def _refuse_urls(arguments: dict[str, Any]) -> None:
    """An error about a missing file would show a URL's password."""
    for name, value in arguments.items():
        if isinstance(value, Path) and is_url(str(value)):
            raise SfdaError(
                f"{name} must be a file here, not a URL. `sfda find`, `annotate` and `adapt` read "
                "databases."
            )


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(*args: Any, **kwargs: Any) -> None:
        try:
            _refuse_urls(kwargs)
            command(*args, **kwargs)
        except SfdaError as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            then = "resume" if command.__name__ in RESUME else "start over"
            typer.echo(f"Interrupted. Run the same command again to {then}.", err=True)
            raise typer.Exit(130) from None

    return run


def _register(command: Callable[..., None]) -> None:
    name = command.__name__
    overrides = name in TAKE_OVERRIDES
    settings = {"allow_extra_args": overrides, "ignore_unknown_options": overrides}
    app.command(name, cls=_Command, context_settings=settings)(_guarded(command))


for _command in COMMANDS:
    _register(_command)


def main() -> None:
    # Importing torch leaves a million objects, which every full collection would walk again.
    gc.set_threshold(_FIND_OBJECTS if sys.argv[1:2] == ["find"] else 50_000)
    # Python would die of it at once, and leave temporary files with patients' text behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # Typer would build the options of every command.
    asked = [one for one in app.registered_commands if [one.name] == sys.argv[1:2]]
    app.registered_commands = asked or app.registered_commands
    try:
        app(prog_name="sfda")
    finally:
        gc.freeze()
