"""Writing files so that a crash leaves nothing half done.

Output is built in a hidden, owner-only folder beside its final name and renamed into place.
"""

from .guards import MARKER, fingerprint
from .output import atomic, explained, output_path
from .resuming import WorkArea, check_version, resumable, resumable_elsewhere

__all__ = [
    "MARKER",
    "WorkArea",
    "atomic",
    "check_version",
    "explained",
    "fingerprint",
    "output_path",
    "resumable",
    "resumable_elsewhere",
]
