"""Repairs that the rules themselves must make. Each builds a Zone from saved rows, and writes its changes back."""

from collections.abc import Iterable
from contextlib import closing

from mud.content.catalog import Catalog
from mud.core.component import NOBODY
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.perception.memory import reveal_town, update_memory
from mud.rules.save_hooks import REPAIR_HERO, REPAIR_TOWN
from mud.rules.space import Position
from mud.rules.stats import StatsChanged
from mud.rules.tiles import Terrain
from mud.rules.zone import TOWN, Clock, Place, Zone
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
    zone_components = [Place("", "", "", 0, (0, 0), (0, 0)), Clock(0, 0, 0), Terrain(1, ("floor",), b"\0")]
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


def repair_town(game: SavedGame, catalog: Catalog) -> None:
    """Add to the town, which is made only once, what packs have since put there."""
    with open_scope(game, catalog, TOWN) as town:
        changed = [repair(town.zone) for repair in game.registry.answers(REPAIR_TOWN)] if town.zone else []
        if any(changed):
            _look_and_write_back(game, town)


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
        reveal_town(scope.zone, hero)
    update_memory(scope.zone)
    for _, entity, kind, data in scope.take_changes():
        saved = game.get_or_add(scope.name, entity)
        if data:
            saved.data[kind] = data
        else:
            saved.data.pop(kind, None)
