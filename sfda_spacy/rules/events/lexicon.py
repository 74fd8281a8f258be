"""The merged word lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ..loading import load_rule_sets


class EventLexicon:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._data = dict(data)

    @classmethod
    def load(cls, sources: Sequence[str] = ("sfda.events.v1",)) -> EventLexicon:
        return cls(
            {key: words for _, data in load_rule_sets(sources) for key, words in data.items()}
        )

    def to_data(self) -> dict[str, Any]:
        return dict(self._data)
