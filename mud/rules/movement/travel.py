"""Leaving a zone and arriving in one. A zone only announces a departure; the Simulation carries the hero, as data."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from mud.core.component import Command, Entity, Word, command, component
from mud.core.entities import Entities
from mud.core.errors import Refusal
from mud.core.events import event
from mud.core.registry import Hook, Registry
from mud.core.ticks import STRIDE
from mud.rules.belongings import with_contents
from mud.rules.habitat import Boss
from mud.rules.heroes import MAIN_DUNGEON, PlayerHero
from mud.rules.kinds import part_of
from mud.rules.perception.memory import switch_map
from mud.rules.reports import ObservableEvent, report, tell
from mud.rules.space import BEFORE_LEAVING, Position, Solid, Spot, nearest_free, place
from mud.rules.turns import Occupied, SkippingTurns, spend
from mud.rules.zone import Place, Zone

LIVE_NOTICE = "These stairs lead to the common dungeon, in live time. For your own, turn by turn, type delve in town."

FOLLOWERS: Hook[Callable[[Zone, Entity], Iterable[Entity]]] = Hook("who goes with a hero who takes the stairs")
IS_QUEST_TARGET: Hook[Callable[[Zone, Entity], bool]] = Hook("whether a hero has come to this floor for this monster")
STAIRS_BARRED: Hook[Callable[[Zone, Entity, str], str | None]] = Hook("why a hero may not take the stairs (up or down)")


@component
class Destination:
    """A floor to travel to, and where on it to arrive."""

    dungeon: Word
    depth: Annotated[int, Field(ge=0, le=1000)]  # 0 is the town, whatever the dungeon.
    near: Literal["start", "goal"] | Spot = "start"


@event(name="depart")
class Depart:
    """A message to the Simulation that a hero is to leave this zone. If `followed`, the FOLLOWERS go too."""

    hero: Entity
    destination: Destination
    followed: bool = False


@command(name="take_stairs")
class TakeStairs(Command):
    """The command to take the stairs underfoot."""

    way: Literal["up", "down"]


@event(name="took_stairs")
class TookStairs(ObservableEvent):
    """A hero took the stairs."""

    words = "$actor [go|goes] $way the stairs."
    actor: Entity
    way: str


@event(name="arrived")
class Arrived:
    """A hero, or one who followed it, has come into this zone."""

    entity: Entity


def depart(zone: Zone, hero: Entity, destination: Destination, *, followed: bool = False) -> None:
    """Ask the Simulation to move a hero to another zone, once this tick is over."""
    zone.remove(hero, Occupied)
    zone.outbox.append(Depart(hero, destination, followed))


def is_bound_to_floor(zone: Zone, monster: Entity) -> bool:
    """Return whether a monster is a boss or a quest's target, and so never leaves its floor.

    If one left, another would be put in its place, and could be farmed.
    """
    return bool(part_of(zone, monster, Boss)) or any(
        wanted(zone, monster) for wanted in zone.registry.answers(IS_QUEST_TARGET)
    )


def remove_travellers(zone: Zone, travellers: list[Entity], scope: Entities) -> None:
    """Move creatures, with all that they hold, out of the zone and into the entities of another `scope`."""
    for traveller in travellers:
        for clean_up in zone.registry.answers(BEFORE_LEAVING):
            clean_up(zone, traveller)
    zone.events.drain()
    for entity in [inner for traveller in travellers for inner in with_contents(zone, traveller)]:
        components = zone.entities.components(entity)
        scope.adopt(
            entity, [value for value in components if not isinstance(value, Position | Occupied | SkippingTurns)]
        )
        zone.entities.destroy(entity)


def arrive(zone: Zone, entity: Entity, near: Literal["start", "goal"] | Spot) -> None:
    """Put a traveller on the nearest safe and free cell. In a safe place, heroes don't block one another."""
    wanted = zone.place.goal if near == "goal" else near
    if wanted == "start" or not zone.ground.paths.is_open(wanted):
        wanted = zone.place.start
    cell = nearest_free(zone, wanted, entity) or nearest_free(zone, zone.place.start)
    is_hero = zone.has(entity, PlayerHero)
    if cell is None or (is_hero and zone.place.safe):
        zone.remove(entity, Solid)
    else:
        zone.set(entity, Solid())
    place(zone, entity, cell or wanted)
    if is_hero:
        switch_map(zone, entity)
    zone.emit(Arrived(entity))


def _take_stairs(zone: Zone, hero: Entity, command: TakeStairs) -> None:
    if zone.ground.tile(zone.need(hero, Position).cell).stairs != command.way:
        raise Refusal(f"There are no stairs {command.way} here.")
    for barred in zone.registry.answers(STAIRS_BARRED):
        if reason := barred(zone, hero, command.way):
            raise Refusal(reason)
    here, down = zone.place, command.way == "down"
    dungeon = here.dungeon or MAIN_DUNGEON
    depth = here.depth + (1 if down else -1)
    spend(zone, hero, STRIDE)
    report(zone, TookStairs(hero, command.way))
    depart(zone, hero, Destination(dungeon, depth, "start" if down else "goal"), followed=depth > 0)


def describe_place(place: Place) -> str:
    return f"{place.name} (depth {place.depth})" if place.depth else place.name


def _announce(zone: Zone, arrived: Arrived) -> None:
    tell(zone, arrived.entity, f"You are in {describe_place(zone.place)}.")
    if zone.place.shared and (zone.place.dungeon, zone.place.depth) == (MAIN_DUNGEON, 1):
        tell(zone, arrived.entity, LIVE_NOTICE, "faint")


def register(registry: Registry) -> None:
    registry.command(TakeStairs, _take_stairs)
    registry.on(Arrived, _announce)
