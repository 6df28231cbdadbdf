"""Finds damage in saved rows: values that are out of range, are missing, or contradict one another."""

from collections.abc import Iterator
from itertools import chain

from mud.core.component import Entity
from mud.rules.belongings import Held
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity
from mud.rules.save_hooks import FIND_DAMAGE, REQUIRED_OF_HEROES, SavedEntity
from mud.rules.space import Position
from mud.rules.tiles import Terrain
from mud.rules.zone import WORLD_ID, Clock, Place
from mud.sim.changes import WORLD, Row
from mud.sim.decoding import BadRow, decode_row
from mud.sim.falling import Falling
from mud.sim.reconcile.saved_game import SavedGame, rows_of
from mud.sim.roster import Instance, RosterEntry, World
from mud.sim.scopes import HERO_PREFIX, hero_scope
from mud.sim.transit import Away

_REQUIRED_OF_ZONES = (Place, Clock, Terrain)


def hero_keys(game: SavedGame) -> dict[Entity, str]:
    """Return the key of each hero, found by any sign of it that can still be read."""
    keys = {saved.entity: hero.key for saved, hero in game.each(PlayerHero)}
    keys |= {presence.hero: presence.key for _, presence in game.each(RosterEntry) if presence.hero in game.entities}
    for saved in game.entities.values():
        if saved.scope.startswith(HERO_PREFIX) and (saved.has(Away) or saved.has(PlayerHero)):
            keys[saved.entity] = saved.scope.removeprefix(HERO_PREFIX)
    return keys


def is_essential(saved: SavedEntity) -> bool:
    """Return whether an entity's scope can't be loaded without it: a zone's own entity, or one of the world's."""
    if any(saved.has(kind) for kind in _REQUIRED_OF_ZONES):
        return True
    return saved.scope == WORLD and not any(saved.has(kind) for kind in (RosterEntry, Falling, Held))


def damaged_entities(game: SavedGame) -> Iterator[tuple[SavedEntity, BadRow]]:
    """Yield each damaged entity with its first fault. An unknown component is missing content, and not damage."""
    keys = hero_keys(game)
    terrains = {saved.scope: terrain for saved, terrain in game.each(Terrain)}
    for saved in game.to_examine():
        try:
            for row in rows_of([saved]):
                if row.kind in game.registry.components:
                    decode_row(game.registry, row)
        except BadRow as bad:
            yield saved, bad
        else:
            if fault := _inconsistency(game, saved, keys.get(saved.entity), terrains.get(saved.scope)):
                yield saved, BadRow(saved.scope, saved.entity, fault)


def missing_zones(game: SavedGame) -> Iterator[BadRow]:
    """Yield a fault for each scope that has rows, but no entity of the zone's own."""
    seen = {WORLD, *(saved.scope for saved in game.entities.values() if is_essential(saved))}
    for saved in game.entities.values():
        if saved.scope not in seen and not saved.scope.startswith(HERO_PREFIX):
            seen.add(saved.scope)
            yield BadRow(saved.scope, saved.entity, "its zone is missing")


def stray_fault(row: Row) -> BadRow:
    return BadRow(row.scope, row.entity, "its id is not a number of its own")


def refuse_damage(game: SavedGame) -> None:
    """Raise `BadRow` for the first damage in a whole save, if there is any."""
    if game.entities and WORLD_ID not in game.entities:
        raise BadRow(WORLD, WORLD_ID, "it is missing")
    faults = chain(map(stray_fault, game.strays), missing_zones(game), (bad for _, bad in damaged_entities(game)))
    for bad in faults:
        raise bad


def _required_components(saved: SavedEntity, hero_key: str | None) -> tuple[type, ...]:
    if hero_key is not None:
        whereabouts = Away if saved.scope == hero_scope(hero_key) else Position
        return PlayerHero, Identity, *saved.registry.answers(REQUIRED_OF_HEROES), whereabouts
    if saved.scope != WORLD and is_essential(saved):
        return _REQUIRED_OF_ZONES
    if saved.entity == WORLD_ID:
        return (World,)
    return (Instance,) if is_essential(saved) else ()


def _inconsistency(game: SavedGame, saved: SavedEntity, hero_key: str | None, terrain: Terrain | None) -> str | None:
    """Return what is wrong with an entity whose rows are each valid alone, if anything is."""
    for kind in _required_components(saved, hero_key):
        if not saved.has(kind):
            return f"{game.registry.names[kind]} is missing"
    if (hero := saved.get(PlayerHero)) and hero.key != hero_key:
        return f'hero.key is "{hero.key}", and not "{hero_key}"'
    held = saved.get(Held)
    holder = game.entities.get(held.by) if held else None
    if holder and (holder.scope != saved.scope or saved in game.holder_chain(holder)):
        return f"held.by is {holder.entity}, which cannot hold it"
    if terrain and (position := saved.get(Position)):
        x, y = position.cell
        if x >= terrain.width or y >= len(terrain.cells) // terrain.width:
            return f"position.cell is {x},{y}, which is off the map"
    faults = (find(saved, holder, terrain) for find in game.registry.answers(FIND_DAMAGE))
    return next(filter(None, faults), None)
