"""Fills a Registry with the built-in features and the host's plugins, which register alike, and loads the packs."""

import importlib
import pkgutil
from collections.abc import Sequence
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.loader import load_catalog
from mud.core.bundled import bundled
from mud.core.errors import MudError, suggest
from mud.core.registry import Registry

PACKAGES = ("mud.rules", "mud.dungeon", "mud.sim")
PLUGIN_GROUP = "gloamdeep.plugins"


def built_in() -> Registry:
    """Calls the `register` of each module or subpackage that has one, in name order."""
    registry = Registry()
    for package in PACKAGES:
        for name in sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__)):
            if register := getattr(importlib.import_module(f"{package}.{name}"), "register", None):
                register(registry)
    return registry


def fill_registry(plugins: Sequence[str] = ()) -> Registry:
    registry = built_in()
    for name in sorted(set(plugins)):
        _enable(registry, name)
    return registry


def load_world(packs: Sequence[Path] = (), plugins: Sequence[str] = (), text: str = "") -> tuple[Registry, Catalog]:
    """The built-in pack, then `packs` in order, then the TOML in `text`."""
    registry = fill_registry(plugins)
    world = bundled("world")
    if packs and packs[0].resolve() == world.resolve():
        packs = packs[1:]
    return registry, load_catalog(registry, [world, *packs], text, plugins)


def _enable(registry: Registry, name: str) -> None:
    from importlib.metadata import entry_points  # Slow to import, and most starts have no plugin.

    installed = entry_points(group=PLUGIN_GROUP)
    if name not in installed.names:
        remedy = suggest(name, installed.names) or " Install its package with pip, beside gloamdeep."
        raise MudError(f'No plugin named "{name}" is installed.{remedy}')
    try:
        installed[name].load()(registry)
    except Exception as error:
        raise MudError(f'The plugin "{name}" failed to start ({error!r}). Update it, or leave it out.') from error
