"""Terrain that acts: fire, gas, water, chasms, traps, gates and secret doors.

What each tile, flame or gas does is pack data, and it does the same to heroes and monsters. Each module is one
mechanism: `treading` is the simplest to start with, and `hazards` and `reshaping` hold what the others share.
"""

from mud.core.registry import Registry
from mud.rules.terrain import fire, gas, mechanisms, reshaping, secrets, treading, water


def register(registry: Registry) -> None:
    for feature in (reshaping, treading, water, fire, gas, mechanisms, secrets):
        feature.register(registry)
