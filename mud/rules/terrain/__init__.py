"""Terrain that plays. What a tile, a flame or a gas does is data, and it does the same to heroes and monsters."""

from mud.core.registry import Registry
from mud.rules.terrain import fire, gas, mechanisms, reshaping, secrets, treading, water


def register(registry: Registry) -> None:
    for feature in (reshaping, treading, water, fire, gas, mechanisms, secrets):
        feature.register(registry)
