"""The check on the format version of everything that is stored."""

from __future__ import annotations

from sfda_spacy.about import FORMAT_VERSIONS, __version__
from sfda_spacy.core.errors import SfdaError


def check_version(kind: str, found: object, where: object) -> None:
    """Refuse something stored in a format that this release does not know."""
    newest = FORMAT_VERSIONS[kind]
    if type(found) is not int or found < 1:
        raise SfdaError(f"{where}: the {kind} format version is missing or damaged. Make it again.")
    if found > newest:
        raise SfdaError(
            f"{where}: written by a newer sfda_spacy, in {kind} format {found}. "
            f"This release ({__version__}) reads up to format {newest}. Upgrade sfda_spacy."
        )
