"""`python -m scripts STEP`, as project.yml calls it."""

import sys

import typer

from benchmarks.leaderboard.commands import (
    leaderboard,
    leaderboard_pair,
    leaderboard_split,
    leaderboard_tables,
)
from sfda_spacy import SfdaError

from .corpora import corpora
from .demo import demo_find, demo_prepare, demo_scores
from .fetch import fetch
from .models import adapt, package, source
from .official import official
from .prepare import prepare
from .scores import evaluate, scores

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for demo in (demo_find, demo_prepare, demo_scores):
    app.command()(demo)
for step in (fetch, prepare, adapt, evaluate, package, scores, official):
    app.command()(step)
for command in (corpora, leaderboard, leaderboard_pair, leaderboard_split, leaderboard_tables):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(source)


def unquoted(argument: str) -> str:
    """On Windows, `spacy project run` splits at quotes but leaves them in."""
    quoted = len(argument) > 1 and argument[0] == argument[-1] and argument[0] in "'\""
    return argument[1:-1] if quoted else argument


def main(arguments: list[str] | None = None) -> None:
    words = [unquoted(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    try:
        app(words, prog_name="python -m scripts")
    except SfdaError as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(1) from None


if __name__ == "__main__":
    main()
