"""Renames or deletes a hero who is not in play, with what else in the world has its name.

The work is done on rows of JSON, which need no packs. So it serves for a running game, a stopped one and a parcel.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from mud.core.component import Entity, Word, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.core.text import fold
from mud.rules.multiplayer.lost_packs import pack_name
from mud.sim.changes import WORLD, Row
from mud.sim.decoding import decode_row, decode_rows
from mud.sim.moving.luggage import LuggageRows
from mud.sim.scopes import hero_scope
from mud.sim.simulation import Directive, Simulation

MAX_ZONES = 50  # In one directive.
_NAMING_KINDS = ("identity", "sightings", "atlas")  # The components that name a lost pack, or remember it.


@command(name="mud.rename_hero")
class RenameHero(Directive):
    """The directive to rename a hero or, with no new name, to delete it. The order's key is the folded old name."""

    old_name: Word
    new_name: Word = ""
    zones: Annotated[tuple[Word, ...], Field(max_length=MAX_ZONES)] = ()  # The scopes in which it has lost a pack.

    def needed_scopes(self, sim: Simulation, key: str) -> Iterable[str]:
        return [hero_scope(key), *([hero_scope(fold(self.new_name))] if self.new_name else []), *self.zones]


def with_hero_renamed(rows: LuggageRows, old_name: str, new_name: str) -> LuggageRows:
    """Return any scope's rows with a hero's name changed. With no new name, its packs go and its delve is free."""
    old_key, old_pack, values = fold(old_name), as_json_text(pack_name(old_name)), _values(rows)
    hero = {entity for (entity, kind), value in values.items() if kind == "hero" and value.get("key") == old_key}
    gone = set() if new_name else _packs_with_contents(values, pack_name(old_name))
    renamed = []
    for entity, kind, text in rows:
        value = values.get((entity, kind), {})
        if entity in hero and kind == "hero":
            text = as_json_text(value | {"key": fold(new_name)})
        elif entity in hero and kind in ("identity", "ending") and value:
            text = as_json_text(value | {"name": new_name})
        elif kind == "delve" and value.get("owner") == old_key:
            text = as_json_text(value | {"owner": fold(new_name)})
        elif kind in _NAMING_KINDS:
            text = text.replace(old_pack, as_json_text(new_name and pack_name(new_name)))
        if entity not in gone:
            renamed.append((entity, kind, text))
    return renamed


def renamed_rows(rows: Iterable[Row], scope: str, old_name: str, new_name: str) -> list[Row]:
    """Do as `with_hero_renamed` does, and put the rows in `scope`."""
    texts = [(row.entity, row.kind, (row.data or b"").decode()) for row in rows]
    return [Row(scope, id, kind, text.encode()) for id, kind, text in with_hero_renamed(texts, old_name, new_name)]


def as_json_text(value: object) -> str:
    """Return JSON as a component's row has it."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _values(rows: LuggageRows) -> dict[tuple[Entity, str], dict[str, Any]]:
    values = {}
    for entity, kind, text in rows:
        if kind in ("hero", "identity", "ending", "delve", "held"):
            with suppress(ValueError, TypeError):  # What was set aside may be damaged.
                values[entity, kind] = dict(json.loads(text))
    return values


def _packs_with_contents(values: dict[tuple[Entity, str], dict[str, Any]], name: str) -> set[Entity]:
    found = {entity for (entity, kind), value in values.items() if kind == "identity" and value.get("name") == name}
    holders = {entity: value.get("by") for (entity, kind), value in values.items() if kind == "held"}
    while inside := {entity for entity, holder in holders.items() if holder in found} - found:
        found |= inside
    return found


def _rename_hero(sim: Simulation, key: str, order: RenameHero) -> None:
    old_name, new_name = order.old_name, order.new_name
    if key != fold(old_name) or key in sim.roster.present or fold(new_name) in sim.roster.present:
        raise Refusal("That hero is still in the game.")
    for name in (WORLD, *order.zones):
        scope = sim.touch(name)
        after = renamed_rows(before := scope.rows(), name, old_name, new_name)
        for entity in sorted({row.entity for row in before} - {row.entity for row in after}, reverse=True):
            scope.entities.destroy(entity)
        for row in sorted(set(after) - set(before)):
            scope.entities.set(row.entity, decode_row(sim.registry, row))
    old_scope = sim.touch(hero_scope(key))
    rows = old_scope.rows()
    old_scope.erase()
    if new_name and rows:
        new_scope = sim.touch(hero_scope(fold(new_name)))
        new_scope.erase()
        for entity, components in decode_rows(sim.registry, renamed_rows(rows, "", old_name, new_name)).items():
            new_scope.entities.adopt(entity, components)


def register(registry: Registry) -> None:
    registry.command(RenameHero, _rename_hero)
