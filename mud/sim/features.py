"""Fills a Registry with the built-in features, which register just as a plugin does."""

import importlib
import pkgutil

from mud.core.registry import Registry

PACKAGES = ("mud.rules", "mud.dungeon", "mud.sim")


def built_in() -> Registry:
    """Calls the `register` of each module or subpackage that has one, in name order."""
    registry = Registry()
    for package in PACKAGES:
        for name in sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__)):
            if register := getattr(importlib.import_module(f"{package}.{name}"), "register", None):
                register(registry)
    return registry
