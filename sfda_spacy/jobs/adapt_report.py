"""Gathering the evidence for `report.html`."""

from __future__ import annotations

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from ..adaptation.run import Run


def write_report(path: Path, model: Any, run: Run, metrics: Mapping[str, Any]) -> dict[str, Any]:
    """Write the report, and return those of its figures that belong in `metrics.json`."""
    body = escape(json.dumps(metrics, indent=2))
    path.write_text(f"<!doctype html><title>Adaptation</title><pre>{body}</pre>", encoding="utf-8")
    return {}
