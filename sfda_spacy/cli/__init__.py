"""The `sfda` command. Its modules import spaCy only inside functions, so that help is quick."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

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


class _BareSwitches:
    """Typer shows a switch as `--force <bool>`, as if it took a value."""

    def get_params(self, context: Any) -> Any:
        params = super().get_params(context)  # type: ignore[misc]
        for param in params:
            if getattr(param, "is_flag", False):
                param.metavar = ""
        return params


class _Command(_BareSwitches, TyperCommand): ...


class _Group(_BareSwitches, TyperGroup): ...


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
    gc.set_threshold(50_000)
    # Python would die of it at once, and leave temporary files with patients' text behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="sfda")
    finally:
        gc.freeze()
