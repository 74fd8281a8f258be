"""Rule engines and their data files."""

# Of the format of rule files.
VERSION = 1
