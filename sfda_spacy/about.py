"""Versions of the package and of what it stores."""

__version__ = "0.1.0"

# Raise one of these only together with a migration and a stored example in the tests.
FORMAT_VERSIONS = {
    "pipeline": 1,
    "run": 1,
    "docbin": 1,
    "recipe": 1,
    "sheet": 1,
    "profile": 1,
    "pairs": 1,
    "timeline": 1,
}
