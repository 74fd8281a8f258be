"""What tasks of one shape share. A new task extends one of these three kinds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .attribute.task import AttributeTask
    from .tagging.task import TaggingTask
    from .text_pair.task import TextPairTask

__all__ = ["AttributeTask", "TaggingTask", "TextPairTask"]

# Imported on first use, because spaCy imports this package for every pipeline that it makes.
_HOMES = {"AttributeTask": "attribute", "TaggingTask": "tagging", "TextPairTask": "text_pair"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}.task", __name__), name)
