"""People who walk a round of spots. One keeps only the tick of its next step, so a pause costs nothing."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.model import Duration, Name
from mud.core.component import Count, Entity, component
from mud.core.registry import Registry
from mud.core.ticks import ACTION, TICKS_PER_SECOND, Tick
from mud.grid.geometry import Cell
from mud.rules.activities.travelling import Travelling
from mud.rules.ai.mind import MAX_ROUTE, Mind, Thought
from mud.rules.ai.steering import step_closer
from mud.rules.ai.walkers import give_turns, is_attending
from mud.rules.areas import Area
from mud.rules.kinds import Identity, KindPart, kind_of, part_of
from mud.rules.save_hooks import REPAIR_ZONE
from mud.rules.space import Position, Spot, cell_of, is_free, touching
from mud.rules.states.definition import MovementMachine
from mud.rules.turns import Ready, can_act, is_walker
from mud.rules.zone import Zone

MAX_STOPS = 32
STROLL = 2 * ACTION  # Ticks between two steps.


@component(name="mud.on_round")
class OnRound:
    """How far a person is on its round."""

    next: Tick
    stop: Count = 0  # The place in the round of the spot that it is making for.
    route: Annotated[tuple[Spot, ...], Field(max_length=MAX_ROUTE)] = ()  # The rest of a way round an obstacle.


class Round(KindPart):
    """Has a person or a fixture walk from spot to spot of its area, over and over. It waits while it is spoken to."""

    key = "round"
    spots: Annotated[tuple[Name, ...], Field(min_length=2, max_length=MAX_STOPS)]
    """The spots, in order. One that it can't reach is passed over."""
    pause: Duration = 10 * TICKS_PER_SECOND
    """How long it stays at each."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        if zone.has(entity, Ready):
            zone.set(entity, OnRound(zone.now + 1))


def _cell_of_spot(zone: Zone, spot: str) -> Cell | None:
    area = zone.catalog.all(Area).get(zone.place.region)
    return area.cells_of(spot)[0] if area and area.id == zone.place.address.area and spot in area.spots else None


def _is_awaited(zone: Zone, walker: Entity, here: Cell) -> bool:
    """Return whether a hero is beside a walker, or on the way to where it stands."""
    coming = any(travelling.order.cell == here for travelling in zone.table(Travelling).values())
    return coming or is_attending(zone, walker, here)


def _walk(zone: Zone, walker: Entity) -> None:
    state, part, here = zone.need(walker, OnRound), part_of(zone, walker, Round), cell_of(zone, walker)
    if part is None or here is None or not is_walker(zone, walker) or zone.has(walker, Mind):
        zone.remove(walker, OnRound)
        return
    zone.set(walker, state := replace(state, next=zone.now + STROLL))
    if not can_act(zone, walker) or _is_awaited(zone, walker, here):
        return
    stop = state.stop % len(part.spots)
    goal = _cell_of_spot(zone, part.spots[stop]) or here
    has_arrived = goal == here or (touching(zone, here, goal) and not is_free(zone, goal))
    thought = Thought(zone, walker, MovementMachine, here=here, home=here, route=state.route)
    if not has_arrived and step_closer(thought, goal):
        zone.set(walker, replace(state, route=thought.route))
    else:
        zone.set(walker, OnRound(zone.now + max(part.pause, STROLL), (stop + 1) % len(part.spots)))


def _start_new_rounds(zone: Zone) -> bool:
    """Set off the people to whom a pack has given a round since the zone was saved. Return whether there were any."""
    started = False
    for entity in zone.entities.query(Identity, Position):
        kind = kind_of(zone, entity)
        if kind and kind.acts and not kind.fights and (part := kind.part(Round)) and not zone.has(entity, OnRound):
            if not zone.has(entity, Ready):
                give_turns(zone, entity)
            part.attach(zone, entity)
            started = True
    return started


def register(registry: Registry) -> None:
    registry.component(OnRound)
    registry.strategy(KindPart, Round)
    registry.timer(OnRound, lambda state: state.next, _walk, priority=52)
    registry.hook(REPAIR_ZONE, _start_new_rounds)
