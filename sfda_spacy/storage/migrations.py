"""Bringing what an earlier release stored into today's format."""

from __future__ import annotations

from collections.abc import Mapping

_GROUPS = ("sure-yes", "likely-yes", "sure-no", "likely-no", "none")
_SETTINGS = {"rate": "prior", "bar": "override_threshold", "say": "model_weight"}
# The keys of `trust` in pipeline format 1, and in the recipes that were written for it.
_TRUST_KEYS = {
    **{f"{g}.{old}": f"negated.{g}.{new}" for g in _GROUPS for old, new in _SETTINGS.items()},
    "sure.rate": "sure.prior",
    "likely.rate": "likely.prior",
    "model.say": "model_weight",
    "model.say_on_known": "model_weight_on_known",
    "model.bar": "override_threshold",
    "rules.say": "rules_weight",
}


def migrated_trust(trust: Mapping[str, float]) -> dict[str, float]:
    """The weights that join a model and rules, under their names in pipeline format 2."""
    migrated: dict[str, float] = {}
    for key, value in trust.items():
        group, _, setting = key.rpartition(".")
        if setting == "threshold" and group.endswith(_GROUPS):
            # Assertion's model decided wherever a flag and group had a threshold.
            migrated |= {f"{group}.override_threshold": value, f"{group}.model_weight": 1.0}
        else:
            migrated[_TRUST_KEYS.get(key, key)] = value
    return migrated
