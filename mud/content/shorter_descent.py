"""Keeps a pack for release 0.1.0 sound when it ends the game above depths that the built-in packs have named since.

The newer links and quests move up to that pack's last floor.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from mud.content.layering import DefinitionMerger, TomlTable
from mud.content.newer_ids import first_ids, is_built_in, older_packs, written_tables
from mud.content.packs import Pack
from mud.content.problems import ProblemCollector
from mud.core.registry import Registry

_KEY_OF_PLACE = {"link": "at", "quest": "goal"}  # By section: the key whose table may name a depth of the descent.
_KEYS_OF_THE_END = ("depths", "boss", "inherit", "override", "without")


def fit_to_shorter_descent(registry: Registry, packs: tuple[Pack, ...]) -> tuple[Pack, ...]:
    """Return the packs, with no newer built-in link or quest below the floor on which an older pack ends the game."""
    tables = (written for pack in older_packs(packs) for written in written_tables(registry, pack))
    if not any(_may_move_the_end(section, table) for section, _, table in tables):
        return packs
    last = _last_depth(registry, packs)
    return tuple(_raised_to(registry, pack, last) if last and is_built_in(pack) else pack for pack in packs)


def _may_move_the_end(section: str, table: TomlTable) -> bool:
    """Return whether a table could change the depths of a region or of a boss."""
    return section in ("region", "monster") and not table.keys().isdisjoint(_KEYS_OF_THE_END)


def _last_depth(registry: Registry, packs: Sequence[Pack]) -> int:
    """Return the depth of the descent's deepest boss, or else of its last floor. The tables are not yet checked."""
    floors, guarded = [0], []
    for _, merged in DefinitionMerger(registry, packs, ProblemCollector()):
        if merged.section == "region":
            floors += _depths(merged.fields.get("depths"))
        elif merged.section == "monster" and isinstance(boss := merged.fields.get("boss"), dict) and "area" not in boss:
            guarded += _depths(boss.get("depth"))
    return min(max(floors), max(guarded, default=max(floors)))


def _depths(written: object) -> list[int]:
    values = written if isinstance(written, list) else [written]
    return [value for value in values if isinstance(value, int) and value > 0]


def _places_below(registry: Registry, pack: Pack, last: int) -> list[TomlTable]:
    places = (
        table.get(_KEY_OF_PLACE[section])
        for section, id, table in written_tables(registry, pack)
        if section in _KEY_OF_PLACE and id not in first_ids().get(section, ())
    )
    on_descent = (place for place in places if isinstance(place, dict) and "area" not in place)
    return [place for place in on_descent if max(_depths(place.get("depth")), default=0) > last]


def _raised_to(registry: Registry, pack: Pack, last: int) -> Pack:
    if not _places_below(registry, pack, last):
        return pack
    pack = replace(pack, sources=tuple(replace(source, data=deepcopy(source.data)) for source in pack.sources))
    for place in _places_below(registry, pack, last):
        place["depth"] = [min(depth, last) for depth in place["depth"]] if isinstance(place["depth"], list) else last
    return pack
