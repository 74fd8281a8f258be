"""`python -m scripts STEP`, as project.yml calls it."""

import typer

from benchmarks.leaderboard.commands import (
    leaderboard,
    leaderboard_pair,
    leaderboard_split,
    leaderboard_tables,
)
from sfda_spacy import SfdaError

from .demo import demo_prepare
from .fetch import fetch
from .models import adapt, package, source
from .official import official
from .prepare import prepare
from .scores import evaluate, scores

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for step in (fetch, prepare, demo_prepare, adapt, evaluate, package, scores, official):
    app.command()(step)
for command in (leaderboard, leaderboard_pair, leaderboard_split, leaderboard_tables):
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(source)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="python -m scripts")
    except SfdaError as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(1) from None


if __name__ == "__main__":
    main()
