"""Keeps an older pack's meaning when it defines an id that the built-in packs took after release 0.1.0.

The pack keeps the id, and the built-in definition steps aside: the built-in packs are read as if they said "stock-ID".
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from mud.content.checking import FILLED_IN, written_references
from mud.content.layering import DefinitionKey, TomlTable
from mud.content.packs import Pack, version_numbers
from mud.core.bundled import bundled_folder
from mud.core.registry import Registry

STOCK_PREFIX = "stock-"
FIRST_VERSION = [0, 1, 0]


@cache
def first_ids() -> dict[str, frozenset[str]]:
    listed = tomllib.loads((bundled_folder("world") / "first_ids.toml").read_text("utf-8"))
    return {section: frozenset(ids.split()) for section, ids in listed.items()}


@cache
def _ids_in_code() -> frozenset[str]:
    """Return the ids that the mechanisms use by role, which can't step aside."""
    return frozenset(re.findall(r'"([\w-]+)"', (bundled_folder("world") / "roles.toml").read_text("utf-8")))


def is_built_in(pack: Pack) -> bool:
    source = pack.manifest_source
    return source is not None and Path(source.name).resolve().is_relative_to(bundled_folder("world").resolve())


def written_tables(registry: Registry, pack: Pack) -> Iterator[tuple[str, str, TomlTable]]:
    for source in pack.sources:
        for section, tables in source.data.items():
            if section in registry.sections and isinstance(tables, dict):
                yield from ((section, id, table) for id, table in tables.items() if isinstance(table, dict))


def _is_older(pack: Pack, built_in_names: set[str]) -> bool:
    """Return whether a pack could have been written for the first release."""
    if pack.manifest is None:
        return True
    needs = (need.replace(" ", "").partition(">=") for need in pack.manifest.needs)
    is_newer = any(
        name in built_in_names and version_numbers(oldest or "0") > FIRST_VERSION for name, _, oldest in needs
    )
    return not (is_newer or pack.manifest.standalone)


def older_packs(packs: Sequence[Pack]) -> list[Pack]:
    """Return the packs that are not built in, and could have been written for the first release."""
    names = {pack.manifest.name for pack in packs if pack.manifest and is_built_in(pack)}
    return [pack for pack in packs if not is_built_in(pack) and _is_older(pack, names)]


def _stands_alone(model: Any, table: TomlTable) -> bool:
    """Return whether a table could be a whole definition, and not only a change to one."""
    required = {key for key, field in model.model_fields.items() if field.is_required() and key not in FILLED_IN}
    return not table.get("override") and bool(table.keys() & {"inherit", "abstract"} or required <= table.keys())


def leave_ids_to_older_packs(registry: Registry, packs: Sequence[Pack]) -> tuple[Pack, ...]:
    """Return the packs, with each built-in definition renamed whose id an older pack has given to one of its own."""
    built_in = [pack for pack in packs if is_built_in(pack)]
    first = first_ids()
    claimed = {
        (registry.sections[section], id)
        for pack in older_packs(packs)
        for section, id, table in written_tables(registry, pack)
        if section in first and _stands_alone(registry.sections[section], table)
    }
    clashing = {
        key
        for pack in (built_in if claimed else ())
        for section, id, _ in written_tables(registry, pack)
        if (key := (registry.sections[section], id)) in claimed
        and id not in first.get(section, ())
        and id not in _ids_in_code()
    }
    return tuple(_renamed(registry, pack, clashing) if clashing and is_built_in(pack) else pack for pack in packs)


def _renamed(registry: Registry, pack: Pack, clashing: set[DefinitionKey]) -> Pack:
    pack = replace(pack, sources=tuple(replace(source, data=deepcopy(source.data)) for source in pack.sources))
    models = registry.models_by_ref()
    for section, _, table in written_tables(registry, pack):
        if (registry.sections[section], table.get("inherit")) in clashing:
            table["inherit"] = STOCK_PREFIX + table["inherit"]
        # The deepest first, since renaming a key changes the path to what is under it.
        for keys, ref, id in reversed(list(written_references(registry, section, table))):
            if any((model, id) in clashing for model in models[ref.section]):
                _rename_at(table, keys, id)
    for source in pack.sources:
        for section, tables in source.data.items():
            for id in [id for id in tables if (registry.sections[section], id) in clashing]:
                tables[STOCK_PREFIX + id] = tables.pop(id)
    return pack


def _rename_at(table: Any, keys: Sequence[str | int], id: str) -> None:
    """Rename an id that is the value at a path, or else the path's last key."""
    for key in keys[:-1]:
        table = table[key]
    if table[keys[-1]] == id:
        table[keys[-1]] = STOCK_PREFIX + id
    else:
        table[STOCK_PREFIX + id] = table.pop(id)
