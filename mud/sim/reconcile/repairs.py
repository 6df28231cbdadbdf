"""Repairs that the rules themselves must make. Each builds a Zone from saved rows, and writes its changes back."""

from collections.abc import Callable, Iterable
from contextlib import closing

from mud.content.catalog import Catalog
from mud.core.component import NOBODY
from mud.core.registry import Hook
from mud.rules.areas import floor_at, starting_floor
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.perception.memory import reveal_if_safe, update_memory
from mud.rules.roles import TILES
from mud.rules.save_hooks import REDRAW_ZONE, REPAIR_HERO, REPAIR_ZONE
from mud.rules.space import Position
from mud.rules.stats import StatsChanged
from mud.rules.tiles import Terrain
from mud.rules.zone import Clock, Place, Zone
from mud.sim.decoding import decode_rows
from mud.sim.reconcile.saved_game import SavedGame, rows_of
from mud.sim.scopes import Scope


def open_scope(game: SavedGame, catalog: Catalog, name: str) -> closing[Scope]:
    """Load a copy of one saved scope, as the Simulation would."""
    return closing(Scope(name, game.registry, catalog, rows_of(game.in_scope(name))))


def repair_heroes(game: SavedGame, catalog: Catalog) -> None:
    """Work out each hero's stats again. A hero may be in no zone, so this is done in a stand-in zone of one cell."""
    holdings, clocks = game.holdings(), game.clocks()
    saved_heroes = [hero for hero, _ in game.each(PlayerHero)]
    rows = rows_of(saved for hero in saved_heroes for saved in (hero, *holdings.get(hero.entity, ())))
    nowhere = Place("", "", starting_floor(catalog).address(), 0, (0, 0), (0, 0), safe=True)
    zone_components = [nowhere, Clock(0, 0, 0), Terrain(1, (TILES.floor,), b"\0")]
    with closing(Zone(game.registry, catalog, {NOBODY: zone_components, **decode_rows(game.registry, rows)})) as zone:
        for hero in saved_heroes:
            zone.now = clocks.get(hero.scope, 0)
            for repair in game.registry.answers(REPAIR_HERO):
                repair(zone, hero.entity)
            zone.emit(StatsChanged(hero.entity))  # A status or a skill may have gone too.
            zone.events.drain()
        for entity, kind in zone.entities.journal:
            game.entities[entity].remove(kind)
            if (value := zone.get(entity, kind)) is not None:
                game.entities[entity].set(value)


def repair_zones(game: SavedGame, catalog: Catalog) -> None:
    """Bring each zone, which is made only once, into line with what the packs now say of its floor."""
    for name in [saved.scope for saved, place in game.each(Place) if floor_at(catalog, place.address)]:
        with open_scope(game, catalog, name) as scope:
            redrawn = _run(scope, REDRAW_ZONE)
            _write_back(game, scope)
        with open_scope(game, catalog, name) as scope:
            if _run(scope, REPAIR_ZONE) or redrawn:
                _look_and_write_back(game, scope)


def _run(scope: Scope, hook: Hook[Callable[[Zone], bool]]) -> bool:
    """Run every answer of a hook on a scope's zone, and return whether any changed it."""
    assert scope.zone
    return any([repair(scope.zone) for repair in scope.zone.registry.answers(hook)])  # noqa: C419


def refresh_sight(game: SavedGame, catalog: Catalog, scopes: Iterable[str]) -> None:
    """Let the heroes in these scopes see at once what has come back to them."""
    with_heroes = {hero.scope for hero, _ in game.each(PlayerHero) if hero.has(Position)}
    for name in sorted(with_heroes.intersection(scopes)):
        with open_scope(game, catalog, name) as scope:
            _look_and_write_back(game, scope)


def _look_and_write_back(game: SavedGame, scope: Scope) -> None:
    assert scope.zone
    scope.zone.events.drain()
    for hero in heroes(scope.zone):
        reveal_if_safe(scope.zone, hero)
    update_memory(scope.zone)
    _write_back(game, scope)


def _write_back(game: SavedGame, scope: Scope) -> None:
    for _, entity, kind, data in scope.take_changes():
        saved = game.get_or_add(scope.name, entity)
        if data:
            saved.data[kind] = data
        else:
            saved.data.pop(kind, None)
            if not saved.data:
                del game.entities[entity]
