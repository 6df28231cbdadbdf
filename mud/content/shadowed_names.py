"""Keeps the built-in packs' meaning when a plugin has taken a name that the game added after release 0.1.0.

The Registry then has the game's section, part, effect or the like under "mud.NAME". The built-in packs are read as if
they said that, and every other pack gets the plugin's.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mud.content.packs import Pack, read_pack
from mud.core.bundled import bundled_folder
from mud.core.registry import Registry
from mud.core.reserved_names import GAME_PREFIX


def read_pack_for(registry: Registry, folder: Path) -> Pack:
    """Read a pack. If it is built in, spell out the game's names that plugins have taken."""
    pack = read_pack(folder)
    if not registry.shadowed or not folder.resolve().is_relative_to(bundled_folder("world").resolve()):
        return pack
    return replace(pack, sources=tuple(replace(each, data=_qualify_file(registry, each.data)) for each in pack.sources))


def _qualify_file(registry: Registry, data: dict[str, Any]) -> dict[str, Any]:
    choices = [
        (family.chosen_by, name) for family, name in registry.shadowed if family and hasattr(family, "chosen_by")
    ]
    qualified = {}
    for section, tables in _qualify_choices(data, choices).items():
        section = _qualify(registry, None, section)
        if family := getattr(registry.sections.get(section), "family", None):
            tables = {
                id: {_qualify(registry, family, key): value for key, value in table.items()}
                for id, table in tables.items()
            }
        qualified[section] = tables
    return qualified


def _qualify(registry: Registry, family: type | None, name: str) -> str:
    return GAME_PREFIX + name if (family, name) in registry.shadowed else name


def _qualify_choices(value: Any, choices: list[tuple[str, str]]) -> Any:
    """Rewrite each such choice as `do = "NAME"`. So a built-in pack must not write a newer one as a bare "NAME"."""
    if isinstance(value, list):
        return [_qualify_choices(item, choices) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: GAME_PREFIX + item if (key, item) in choices else _qualify_choices(item, choices)
        for key, item in value.items()
    }
