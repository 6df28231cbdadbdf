"""Puts right what follows from a change of content, where a reference alone doesn't show it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from string import ascii_lowercase

from mud.content.catalog import Catalog
from mud.core.component import NOBODY
from mud.core.state_machine import StackFrame
from mud.dungeon.town import Town, plan_town
from mud.rules.effects.statuses import Status, Statuses
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.items import equipment
from mud.rules.items.stacks import InventoryLetter
from mud.rules.kinds import Identity, Kind
from mud.rules.perception.memory import reveal_town, update_memory
from mud.rules.space import Position, spawn
from mud.rules.states.definition import CombatMachine, MachineDefinition, MovementMachine
from mud.rules.stats import Modifiers, StatsChanged, set_modifiers
from mud.rules.tiles import Terrain
from mud.rules.zone import Clock, Place, Zone
from mud.sim.decoding import decode_rows
from mud.sim.scopes import Scope
from mud.store.reconcile.saved_game import SavedEntity, SavedGame

GEAR_SOURCES = ("worn", "improved")  # Of modifiers, as in "worn:ITEM".


def mend_states(ledger: SavedGame, catalog: Catalog, thing: SavedEntity, now: int, lost_a_status: bool) -> None:
    statuses = ledger.get(thing, Statuses)
    if statuses and not statuses.held:
        ledger.remove(thing, Statuses)
    for kind in (MovementMachine, CombatMachine):
        if not (machine := ledger.get(thing, kind)) or not machine.stack:
            continue
        table = catalog.get(MachineDefinition, machine.chart)
        leaves = {table.chart.leaf(name).name for name in table.states}
        bottom, *pushed = machine.stack
        if bottom.state not in leaves:
            start = table.chart.leaf(table.start)
            bottom = StackFrame(start.name, now, None if start.lasts is None else now + start.lasts)
        pushed = [frame for frame in pushed if frame.state in leaves]
        if lost_a_status:  # Nothing else would end a state that it had pushed.
            held = {catalog.get(Status, each.status).state for each in statuses.held} if statuses else set()
            pushed = [frame for frame in pushed if frame.until is not None or frame.state in held]
        if (bottom, *pushed) != machine.stack:
            ledger.set(thing, replace(machine, stack=(bottom, *pushed)))


def find_place_in_pack(ledger: SavedGame, item: SavedEntity, holder: SavedEntity) -> bool:
    """An item comes back unworn, under a free letter. A full pack takes it too, while there are letters."""
    ledger.remove(item, equipment.Worn)
    if not ledger.has(item, InventoryLetter):
        return True
    taken = {
        each.letter
        for other in ledger.holdings().get(holder.entity, ())
        if (each := ledger.get(other, InventoryLetter))
    }
    own = ledger.get(item, InventoryLetter)
    free = [letter for letter in (own.letter if own else "a") + ascii_lowercase if letter not in taken]
    if free:
        ledger.set(item, InventoryLetter(free[0]))
    return bool(free)


def mend_gear(ledger: SavedGame, catalog: Catalog) -> None:
    """Brings each hero's stats into line with what it still wears, by the rules' own means, in a zone of one cell."""
    holdings = ledger.holdings()
    everyone = [hero for hero, _ in ledger.each(PlayerHero)]
    rows = [row for hero in everyone for thing in (hero, *holdings.get(hero.entity, ())) for row in thing.rows()]
    own = [Place("", "", "", 0, (0, 0), (0, 0)), Clock(0, 0, 0), Terrain(1, ("floor",), b"\0")]
    zone = Zone(ledger.registry, catalog, {NOBODY: own, **decode_rows(ledger.registry, rows)})
    clocks = ledger.clocks()
    for hero in everyone:
        zone.now = clocks.get(hero.scope, 0)
        for modifier in (zone.get(hero.entity, Modifiers) or Modifiers(())).entries:
            way, _, item = modifier.source.partition(":")
            if way in GEAR_SOURCES and not (item.isdecimal() and zone.has(int(item), equipment.Worn)):
                set_modifiers(zone, hero.entity, modifier.source, {})
        equipment.apply_equipment(zone, hero.entity)
        zone.emit(StatsChanged(hero.entity))  # A status or a skill may have gone too.
        zone.events.drain()
    for entity, kind in zone.entities.journal:
        ledger.remove(ledger.things[entity], kind)
        if (value := zone.get(entity, kind)) is not None:
            ledger.set(ledger.things[entity], value)
    zone.close()


def mend_town(ledger: SavedGame, catalog: Catalog) -> None:
    """The town is made only once, so the people and fixtures that a pack has since put there move in."""
    for town, place in ledger.each(Place):
        if place.depth or place.region not in catalog.all(Town):
            continue
        there = {identity.kind for thing in ledger.in_scope(town.scope) if (identity := ledger.get(thing, Identity))}
        there |= {kind.id for kind in catalog.section(Kind, "item")}  # One that is missing has been picked up.
        if newcomers := [each for each in plan_town(catalog).spawns if each.kind not in there]:
            with _in_play(ledger, catalog, town.scope) as zone:
                for each in newcomers:  # The pack may have drawn the town anew, while the save keeps the old map.
                    spawn(zone, each.kind, each.cell if zone.ground.paths.is_open(each.cell) else place.start)


def mend_sight(ledger: SavedGame, catalog: Catalog, scopes: set[str]) -> None:
    """Heroes see at once what has come back to these."""
    watched = {hero.scope for hero, _ in ledger.each(PlayerHero) if ledger.has(hero, Position)}
    for scope in sorted(scopes & watched):
        with _in_play(ledger, catalog, scope):
            pass


@contextmanager
def _in_play(ledger: SavedGame, catalog: Catalog, name: str) -> Iterator[Zone]:
    """A zone, to change by the rules' own means. Then its heroes look around, and the ledger takes the changes."""
    scope = Scope(name, ledger.registry, catalog, [row for thing in ledger.in_scope(name) for row in thing.rows()])
    assert scope.zone
    yield scope.zone
    scope.zone.events.drain()
    for hero in heroes(scope.zone):
        reveal_town(scope.zone, hero)
    update_memory(scope.zone)
    for _, entity, kind, data in scope.take_changes():
        thing = ledger.things.setdefault(entity, SavedEntity(name, entity))
        if data:
            thing.data[kind] = data
        else:
            thing.data.pop(kind, None)
    scope.close()
