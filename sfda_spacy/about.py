"""Versions of the package and of what it stores."""

__version__ = "0.3.0"

# Raise one of these only together with a migration and a stored example in the tests.
FORMAT_VERSIONS = {
    "pipeline": 2,
    "run": 1,
    "docbin": 1,
    "recipe": 1,
    "sheet": 1,
    "audit": 1,
    "profile": 1,
    "pairs": 1,
    "timeline": 1,
}


def system_name(run: str | None) -> str:
    """What marks a row of a database as ours."""
    return f"sfda_spacy {__version__}" + (f" ({run})" if run else "")
