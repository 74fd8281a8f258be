"""The options of commands that read or write a database."""

from typing import Annotated

from typer import Argument, Option

_PANEL = "Databases"
Notes = Annotated[
    str, Argument(help="A file or folder of notes, - for standard input, or a database's URL.")
]
Output = Annotated[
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
