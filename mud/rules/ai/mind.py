"""What a monster remembers between turns, and how other rules get its attention."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration, Fault
from mud.core.component import NOBODY, Command, Count, Entity, Percent, changed, component
from mud.core.ticks import ACTION, Tick
from mud.grid.geometry import Cell, steps_between
from mud.rules.abilities.caster import innate_abilities
from mud.rules.ai.brains import Brain, BrainId
from mud.rules.kinds import Kind, KindPart, part_of
from mud.rules.perception.sight import Hidden
from mud.rules.roles import DEFAULTS, STATES, STATS
from mud.rules.space import Position, Spot, body_at, cell_of, danger
from mud.rules.states.definition import EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import start_machine, traits_of
from mud.rules.stats import stat
from mud.rules.turns import Ready
from mud.rules.zone import Zone

MAX_ROUTE = 16  # The most cells in a detour or an escape.


@component(name="mind")
class Mind:
    """What a monster remembers, and when it next thinks. It is one component, so a turn writes it once."""

    next: Tick | None  # When it next thinks. A sleeper has no such moment, and so costs nothing.
    home: Spot | None = None
    target: Entity = NOBODY
    lead: Spot | None = None  # Where its foe last was, or a noise came from.
    sensed: Tick = 0  # When it last saw or heard anything at `lead`.
    until: Tick = 0  # When it gives up the search.
    close: bool = False  # It may be about to strike, so the thinking budget does not hold it back.
    route: Annotated[tuple[Spot, ...], Field(max_length=MAX_ROUTE)] = ()  # The rest of a detour or an escape.
    arrived: bool = False  # It has been to `lead`.
    step: Count = 0  # This and `spent` are its `BrainState`.
    spent: tuple[Count, ...] = ()


class MindPart(KindPart):
    """Lets a monster think, or a person or a fixture walk about. Without it, it stands still."""

    key = "mind"
    brain: BrainId = DEFAULTS.brain
    """How it chooses what to do."""
    asleep: Percent = 0
    """How often it is found asleep."""
    patience: Duration = 10 * ACTION
    """How long it searches, besides the time that it takes to get there."""

    def attach(self, zone: Zone, entity: Entity) -> None:
        if not zone.has(entity, Ready):  # An item takes no turns.
            return
        brain = zone.catalog.get(Brain, self.brain)
        asleep = self.asleep > 0 and zone.rng.chance(self.asleep)
        zone.set(entity, Mind(zone.now + 1, cell_of(zone, entity)))
        start_machine(zone, entity, MovementMachine, brain.machine, STATES.found_asleep if asleep else brain.start)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        brain = catalog.get(Brain, self.brain)
        if self.asleep and STATES.found_asleep not in (
            brain.states or catalog.get(MachineDefinition, brain.machine).states
        ):
            yield ("asleep",), f'it could never wake, since the brain "{brain.id}" has no state "{STATES.found_asleep}"'
        if brain.named_abilities:
            owner = next(kind for kind in catalog.all(Kind).values() if kind.part(MindPart) is self)
            for ability in sorted(brain.named_abilities - innate_abilities(owner)):
                yield (), f'{owner.id} lacks "{ability}", so its brain could never use it; add it to `abilities`'


@dataclass(slots=True)
class Thought(EntityContext):
    """The working state of one monster's turn: what it perceives now, and a mutable copy of its `Mind`."""

    here: Cell = (0, 0)
    home: Cell = (0, 0)
    target: Entity = NOBODY
    lead: Cell | None = None
    sensed: int = 0
    until: int = 0
    route: tuple[Cell, ...] = ()
    arrived: bool = False
    foe: Cell | None = None  # Where its target is, if it knows.
    visible: bool = False  # It can see its target now.
    nearest_foe_distance: int = 0  # Seen or not. It only sets how soon the monster thinks again.
    watched: bool = False  # It is in a foe's field of view. This too only sets how soon it thinks again.
    foe_stepped_away: bool = False  # Its foe was within touch, and has just moved.
    attack: Command | None = None  # The attack that it would make.
    think_again_in: int | None = 0  # Ticks, set by a behaviour that did nothing. None means until it is roused.

    def forget(self) -> None:
        """Give up the hunt or the search."""
        self.target, self.lead, self.foe = NOBODY, None, None


class AttentionIndex:
    """An index of who is being hunted, which monsters suspect nothing, and which of those are asleep."""

    def __init__(self, zone: Zone) -> None:
        self.hunters: Counter[Entity] = Counter()  # How many hunt each target.
        self.idle: set[Entity] = set()
        self.asleep: set[Entity] = set()
        zone.entities.watch(Mind, self._changed)

    def _changed(self, entity: Entity, old: Mind | None, new: Mind | None) -> None:
        idle = new is not None and new.lead is None
        if idle:
            self.idle.add(entity)
        else:
            self.idle.discard(entity)
        if new and idle and new.next is None:
            self.asleep.add(entity)
        else:
            self.asleep.discard(entity)
        before, after = old.target if old else NOBODY, new.target if new else NOBODY
        if before != after:
            self.hunters[before] -= 1
            self.hunters[after] += 1
            if self.hunters[before] <= 0:
                del self.hunters[before]


def is_hunted(zone: Zone, hero: Entity) -> bool:
    return hero in zone.cache(AttentionIndex).hunters


def hunter_can_reach(zone: Zone, hero: Entity) -> bool:
    """Return whether any monster that hunts the hero has a way to walk to it, and is not kept off by the light."""
    if not is_hunted(zone, hero):
        return False
    goal = zone.need(hero, Position).cell
    hunters = (entity for entity, mind in zone.table(Mind).items() if mind.target == hero)
    return any(not traits_of(zone, hunter).keeps_off and can_walk_to(zone, hunter, goal) for hunter in hunters)


def can_walk_to(zone: Zone, hunter: Entity, goal: Cell) -> bool:
    return bool(stat(zone, hunter, STATS.move_speed)) and _has_clear_way(zone, hunter, goal)


def _has_clear_way(zone: Zone, hunter: Entity, goal: Cell) -> bool:
    """Return whether a hunter's shortest way is free of what it would wait at for ever: harm, or a body that stays."""
    cell = cell_of(zone, hunter)
    while cell and (cell := zone.ground.paths.step(cell, goal)) and cell != goal:
        body = body_at(zone, cell)
        if danger(zone, hunter, cell) or (body and (zone.has(body, Hidden) or not stat(zone, body, STATS.move_speed))):
            return False
    return cell == goal


def think_soon(zone: Zone, entity: Entity) -> None:
    """Have a monster think at the next tick, whatever the thinking budget."""
    if (mind := zone.get(entity, Mind)) and (mind.next is None or mind.next > zone.now + 1):
        zone.set(entity, changed(mind, next=zone.now + 1, close=True))


def alert(zone: Zone, entity: Entity, lead: Cell, target: Entity = NOBODY) -> None:
    """Give a monster a place to search and, with `target`, someone to hunt."""
    mind, part, here = zone.get(entity, Mind), part_of(zone, entity, MindPart), cell_of(zone, entity)
    if mind and part and here:
        until, close = give_up_time(zone, part, here, lead), steps_between(here, lead) <= 1
        fresh = Mind(zone.now + 1, mind.home, target, lead, zone.now, until, close, step=mind.step, spent=mind.spent)
        zone.set(entity, fresh)


def start_alert(zone: Zone, entity: Entity, part: MindPart, lead: Cell, target: Entity) -> None:
    """Give a creature a new mind that is on its guard at once, and so not open to a sneak attack before it thinks."""
    part.attach(zone, entity)
    brain = zone.catalog.get(Brain, part.brain)
    traits = zone.catalog.get(MachineDefinition, brain.machine).traits
    if aware := [state for state in brain.states or () if not traits[state].unaware]:
        start_machine(zone, entity, MovementMachine, brain.machine, min(aware))
    alert(zone, entity, lead, target)


def give_up_time(zone: Zone, part: MindPart, here: Cell, lead: Cell) -> int:
    """Return the tick at which a search ends: the time to walk to `lead`, plus the monster's patience."""
    return zone.now + ACTION * steps_between(here, lead) + part.patience
