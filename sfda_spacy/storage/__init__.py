"""Writing files so that a crash leaves nothing half done.

Output is built in a hidden, owner-only folder beside its final name and renamed into place.
"""

from .fingerprints import fingerprint
from .guards import MARKER
from .output import output_path
from .publishing import atomic
from .resuming import WorkArea, resumable
from .versions import check_version

__all__ = [
    "MARKER",
    "WorkArea",
    "atomic",
    "check_version",
    "fingerprint",
    "output_path",
    "resumable",
]
