"""Finds rows that are out of range, by themselves or beside their neighbours."""

from collections.abc import Iterator

from mud.core.component import Entity
from mud.rules.abilities.caster import Caster
from mud.rules.belongings import Held
from mud.rules.combat.health import Health
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity
from mud.rules.perception.memory import MapMemory, Sightings
from mud.rules.space import Position
from mud.rules.tiles import Terrain
from mud.rules.turns import Ready
from mud.rules.zone import Clock, Place
from mud.sim.changes import WORLD
from mud.sim.decoding import BadRow, decode_row
from mud.sim.falling import Falling
from mud.sim.roster import WORLD_ID, Presence, World
from mud.sim.scopes import hero_scope
from mud.sim.transit import Away
from mud.store.reconcile.saved_game import SavedEntity, SavedGame

_OF_EVERY_HERO = (PlayerHero, Identity, Health, Ready, Caster, MapMemory, Sightings)
_OF_EVERY_ZONE = (Place, Clock, Terrain)


def heroes_in(ledger: SavedGame) -> dict[Entity, str]:
    """The key of each hero, by any sign of it that can still be read."""
    keys = {thing.entity: hero.key for thing, hero in ledger.each(PlayerHero)}
    keys |= {presence.hero: presence.key for _, presence in ledger.each(Presence) if presence.hero in ledger.things}
    for thing in ledger.things.values():
        if thing.scope.startswith(hero_scope("")) and (ledger.has(thing, Away) or ledger.has(thing, PlayerHero)):
            keys[thing.entity] = thing.scope.removeprefix(hero_scope(""))
    return keys


def holds_up_others(ledger: SavedGame, thing: SavedEntity) -> bool:
    """A zone's own entity, or the world's: the game can't go on without it."""
    return any(ledger.has(thing, kind) for kind in _OF_EVERY_ZONE) or (
        thing.scope == WORLD and not ledger.has(thing, Presence) and not ledger.has(thing, Falling)
    )


def faults(ledger: SavedGame) -> Iterator[tuple[SavedEntity, BadRow]]:
    """The first of each entity. A component of a plugin that is not enabled is missing content, and no damage."""
    heroes = heroes_in(ledger)
    grounds = {thing.scope: terrain for thing, terrain in ledger.each(Terrain)}
    for thing in list(ledger.things.values()):
        try:
            for row in thing.rows():
                if row.kind in ledger.registry.components:
                    decode_row(ledger.registry, row)
        except BadRow as bad:
            yield thing, bad
        else:
            if fault := _misfit(ledger, thing, heroes.get(thing.entity), grounds.get(thing.scope)):
                yield thing, BadRow(thing.scope, thing.entity, fault)


def lost_foundations(ledger: SavedGame) -> Iterator[BadRow]:
    """Scopes whose own entity is gone altogether."""
    if ledger.things and WORLD_ID not in ledger.things:
        yield BadRow(WORLD, WORLD_ID, "it is missing")
    founded = {thing.scope for thing in ledger.things.values() if holds_up_others(ledger, thing)}
    for thing in ledger.things.values():
        if thing.scope not in founded and not thing.scope.startswith(hero_scope("")):
            yield BadRow(thing.scope, thing.entity, "its zone is missing")


def _misfit(ledger: SavedGame, thing: SavedEntity, key: str | None, ground: Terrain | None) -> str | None:
    needed: tuple[type, ...] = ()
    if key is not None:
        needed = (*_OF_EVERY_HERO, Away if thing.scope == hero_scope(key) else Position)
    elif thing.scope != WORLD and holds_up_others(ledger, thing):
        needed = _OF_EVERY_ZONE
    elif thing.entity == WORLD_ID:
        needed = (World,)
    if missing := [ledger.registry.names[kind] for kind in needed if not ledger.has(thing, kind)]:
        return f"{missing[0]} is missing"
    if (hero := ledger.get(thing, PlayerHero)) and hero.key != key:
        return f'hero.key is "{hero.key}", and not "{key}"'
    if held := ledger.get(thing, Held):
        holder = ledger.things.get(held.by)
        if holder and (holder.scope != thing.scope or thing in ledger.holders(holder)):
            return f"held.by is {held.by}, which cannot hold it"
    if ground and (position := ledger.get(thing, Position)):
        x, y = position.cell
        if x >= ground.width or y >= len(ground.cells) // ground.width:
            return f"position.cell is {x},{y}, which is off the map"
    memory = ledger.get(thing, MapMemory)
    if ground and memory and (len(memory.cells) != len(ground.cells) or max(memory.cells) > len(ground.palette)):
        return "memory.cells does not fit the map"
    return None
