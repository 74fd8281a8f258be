"""Databases, through SQLAlchemy. Only this module can be imported without it."""

import re

# `Path` turns the two slashes into one. A single letter before the colon is a Windows drive.
_URL = re.compile(r"[A-Za-z][\w+]+:[/\\]")


def is_url(name: object) -> bool:
    """Whether a name is a database's URL, or SQLAlchemy's object for one."""
    return hasattr(name, "render_as_string") or (isinstance(name, str) and bool(_URL.match(name)))
