"""What a monster knows, and when it next thinks. It is one component, written once for each thought."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration, Fault
from mud.core.component import NOBODY, Command, Count, Entity, Percent, component
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell, steps_between
from mud.rules.abilities.caster import innate_abilities
from mud.rules.ai.brains import DOZE, Brain, BrainId
from mud.rules.kinds import Kind, KindPart, part_of
from mud.rules.space import Spot, cell_of
from mud.rules.states.definition import EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import start_machine
from mud.rules.zone import Zone

MAX_ROUTE = 16


@component(name="mind")
class Mind:
    next: Tick | None  # When it next thinks. A sleeper has no such moment, and so costs nothing.
    home: Spot | None = None
    target: Entity = NOBODY
    lead: Spot | None = None  # Where its foe last was, or a noise came from.
    sensed: Tick = 0  # When that was.
    until: Tick = 0  # When it gives that up.
    close: bool = False  # It may be about to strike, so the thinking budget does not hold it back.
    route: Annotated[tuple[Spot, ...], Field(max_length=MAX_ROUTE)] = ()  # A way round, or away.
    arrived: bool = False  # It has been to `lead`.
    step: Count = 0  # This and `spent` are its brain's Stance.
    spent: tuple[Count, ...] = ()


class MindPart(KindPart):
    """Lets a monster think. Without it, it stands still."""

    key = "mind"
    brain: BrainId = "prowler"
    """How it chooses what to do."""
    asleep: Percent = 0
    """How often it is found asleep."""
    patience: Duration = 10 * ACTION
    """How long it searches, besides the time that it takes to get there."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        brain = zone.catalog.get(Brain, self.brain)
        asleep = self.asleep > 0 and zone.rng.chance(self.asleep)
        zone.set(entity, Mind(zone.now + 1, cell_of(zone, entity)))
        start_machine(zone, entity, MovementMachine, brain.machine, DOZE if asleep else brain.start)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        brain = catalog.get(Brain, self.brain)
        if self.asleep and DOZE not in (brain.states or catalog.get(MachineDefinition, brain.machine).states):
            yield ("asleep",), f'it could never wake, since the brain "{brain.id}" has no state "{DOZE}"'
        if brain.named_abilities:
            owner = next(kind for kind in catalog.all(Kind).values() if kind.part(MindPart) is self)
            for ability in sorted(brain.named_abilities - innate_abilities(owner)):
                yield (), f'{owner.id} lacks "{ability}", so its brain could never use it; add it to `abilities`'


@dataclass(slots=True)
class Thought(EntityContext):
    """The context in which a monster's states take its turn: what it perceives, and a working copy of its Mind."""

    here: Cell = (0, 0)
    home: Cell = (0, 0)
    target: Entity = NOBODY
    lead: Cell | None = None
    sensed: int = 0
    until: int = 0
    route: tuple[Cell, ...] = ()
    arrived: bool = False
    foe: Cell | None = None  # Where its target is, if it knows.
    visible: bool = False
    nearest: int = 0  # How far off the nearest foe really is. It paces thinking, and decides nothing.
    watched: bool = False  # It is in a foe's field of view. This too only paces thinking.
    slipped: bool = False  # Its foe has just stepped out of its reach.
    chosen: Command | None = None  # The attack that it would make.
    rest: int | None = 0  # How long a state that did nothing asks to be left alone; None is until it is roused.

    def forget(self) -> None:
        self.target, self.lead, self.foe = NOBODY, None, None


class AttentionIndex:
    """Who is being hunted, who has noticed nothing, and which of those do not even think."""

    def __init__(self, zone: Zone) -> None:
        self.hunters: Counter[Entity] = Counter()
        self.idle: set[Entity] = set()
        self.asleep: set[Entity] = set()
        zone.entities.watch(Mind, self._changed)

    def _changed(self, entity: Entity, old: Mind | None, new: Mind | None) -> None:
        idle = new is not None and new.lead is None
        (self.idle.add if idle else self.idle.discard)(entity)
        (self.asleep.add if new and idle and new.next is None else self.asleep.discard)(entity)
        before, after = old.target if old else NOBODY, new.target if new else NOBODY
        if before != after:
            self.hunters[before] -= 1
            self.hunters[after] += 1
            if self.hunters[before] <= 0:
                del self.hunters[before]


def is_hunted(zone: Zone, hero: Entity) -> bool:
    return hero in zone.cache(AttentionIndex).hunters


def think_soon(zone: Zone, entity: Entity) -> None:
    """Has it think at the next tick, whatever the budget."""
    if (mind := zone.get(entity, Mind)) and (mind.next is None or mind.next > zone.now + 1):
        zone.set(entity, replace(mind, next=zone.now + 1, close=True))


def alert(zone: Zone, entity: Entity, lead: Cell, target: Entity = NOBODY) -> None:
    """Gives it somewhere to look and, if it is told who is there, someone to hunt."""
    mind, part, here = zone.get(entity, Mind), part_of(zone, entity, MindPart), cell_of(zone, entity)
    if mind and part and here:
        until, close = give_up_time(zone, part, here, lead), steps_between(here, lead) <= 1
        fresh = Mind(zone.now + 1, mind.home, target, lead, zone.now, until, close, step=mind.step, spent=mind.spent)
        zone.set(entity, fresh)


def give_up_time(zone: Zone, part: MindPart, here: Cell, lead: Cell) -> int:
    return zone.now + ACTION * steps_between(here, lead) + part.patience
