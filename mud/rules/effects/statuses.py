"""Statuses, such as poison, haste and stun. A holder's are all in one component, so none outlives its holder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Colour, Definition, Duration, Fault, Name, Text
from mud.core.component import Count, Entity, Ref, Word, component
from mud.core.errors import suggest
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.ticks import ACTION, Tick, format_turns
from mud.rules.combat.health import Health, Unharmed, alive
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Condition, Effect, Impact, Result, affect, describe_effects
from mud.rules.kinds import KindPart, ValuePart, part_of
from mud.rules.reports import ObservableEvent, Tone, Wording, report
from mud.rules.roles import STATS
from mud.rules.sides import Maker, spared
from mud.rules.space import Moved, Spot, cell_of
from mud.rules.states.definition import EntityContext, MachineDefinition, MovementMachine
from mud.rules.states.machines import machine_driver
from mud.rules.stats import ModifierTable, Stat, describe_modifiers, set_modifiers
from mud.rules.zone import Zone

MAX_POWER = 1_000_000  # Per cent. A status that gives itself again would otherwise grow without end.

StatusId = Annotated[str, Ref("status")]
_PositiveDuration = Annotated[Duration, Field(ge=1)]


@known_as("status")
class Status(Definition):
    """A timed condition of a creature, which can apply effects, change stats and push a state."""

    name: Name
    """Its name, as in "You are NAME"."""
    description: Text = ""
    """Shown when its holder is examined, if it has no effects or modifiers to list."""
    colour: Colour = "#d0d0d0"
    """The colour of its name on the screen."""
    harmful: bool = True
    """It is cleansed as an ailment, and can't be given in the town or by one hero to another."""
    lasts: _PositiveDuration
    """How long it lasts, unless the effect that gives it says otherwise."""
    stacking: Literal["refresh", "stack", "strongest"] = "refresh"
    """When it is given again: the time starts over; or a stack is added too; or the greater power wins."""
    cap: Annotated[int, Field(ge=1, le=100)] = 1
    """The most stacks. Effects and modifiers count once for each."""
    every: _PositiveDuration = ACTION
    """The time between applications of its effects."""
    effects: tuple[Effect, ...] = ()
    """Applied to the holder `every` so often."""
    modifiers: ModifierTable = Field(default_factory=dict)
    """Changes to the holder's stats."""
    state: Word | None = None
    """A state that it pushes on the holder's movement machine."""
    blocks: tuple[StatusId, ...] = ()
    """Statuses that it ends and keeps off. One that is ended so leaves nothing."""
    leaves: StatusId | None = None
    """A status that is given when it ends. If that one blocks this, this can't be chained for ever."""
    broken_by_damage: bool = False
    """Any damage ends it."""
    broken_by_moving: bool | None = None
    """Being moved by any means ends it, as with a snare. By default this is so if it stops its holder from walking."""
    starts: Wording | None = None
    """Its wording, if not "$target [are|is] NAME."."""
    ends: Wording | None = None
    """Its wording as it ends, if not "$target [are|is] no longer NAME."."""

    @property
    def is_hold(self) -> bool:
        """Whether the status belongs to the cell in which it was given."""
        if self.broken_by_moving is not None:
            return self.broken_by_moving
        slowing = self.modifiers.get(STATS.move_speed, 0)
        return int(str(slowing).removesuffix("%")) <= -100  # Flat or per cent, that is all of the usual 100.

    def describe(self, catalog: Catalog) -> str:
        """Return what the status does, as a phrase for players."""
        periodic = describe_effects(catalog, self.effects)
        every = "each turn" if self.every == ACTION else f"every {format_turns(self.every)}"
        facts = [periodic and f"{periodic} {every}", describe_modifiers(catalog.all(Stat), self.modifiers)]
        return "; ".join(fact for fact in facts if fact)

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        machines = catalog.all(MachineDefinition).values()
        states = {name for machine in machines for name, state in machine.states.items() if state.pushed}
        if self.state and self.state not in states:
            yield ("state",), f'no machine has a pushed state "{self.state}".{suggest(self.state, states)}'


@component
class Anchor:
    """The zone and the cell in which a hold was given."""

    zone: Entity
    cell: Spot


@component
class ActiveStatus:
    """One holder's instance of a status."""

    status: StatusId
    until: Tick
    pulse: Tick | None  # When its effects are next applied.
    maker: Maker
    stacks: Annotated[int, Field(ge=1, le=100)] = 1
    power: Count = 100
    anchor: Anchor | None = None  # Only a hold has one.


@component(name="statuses")
class Statuses:
    """The statuses that an entity has, in the order of their ids."""

    held: tuple[ActiveStatus, ...]

    def due(self) -> int:
        return min(each.until if each.pulse is None else min(each.until, each.pulse) for each in self.held)


class Immune(ValuePart):
    """The statuses that it can never be given."""

    key = "immune"
    value: tuple[StatusId, ...]


@event(name="status_gained")
class StatusGained(ObservableEvent):
    """An entity gained a status."""

    target: Entity
    status: Status

    def wording(self) -> str:
        return f"$target [are|is] {self.status.name}." if self.status.starts is None else self.status.starts

    def tone(self, hero: Entity) -> Tone:
        if hero != self.target:
            return "plain"
        return "bad" if self.status.harmful else "good"


@event(name="status_lost")
class StatusLost(ObservableEvent):
    """One of an entity's statuses ended."""

    target: Entity
    status: Status

    def wording(self) -> str:
        return f"$target [are|is] no longer {self.status.name}." if self.status.ends is None else self.status.ends

    def tone(self, hero: Entity) -> Tone:
        return "faint"


def active_statuses(zone: Zone, entity: Entity) -> tuple[ActiveStatus, ...]:
    statuses = zone.get(entity, Statuses)
    return statuses.held if statuses else ()


def active_status(zone: Zone, entity: Entity, status: str) -> ActiveStatus | None:
    return next((each for each in active_statuses(zone, entity) if each.status == status), None)


def is_immune(zone: Zone, entity: Entity, status: str) -> bool:
    """Return whether an entity's kind, or a status that it has, keeps this status off."""
    immunities = part_of(zone, entity, Immune)
    blocked = any(status in zone.catalog.get(Status, each.status).blocks for each in active_statuses(zone, entity))
    return blocked or (immunities is not None and status in immunities.value)


def give_status(
    zone: Zone, entity: Entity, id: str, maker: Maker, lasts: int | None = None, power: int = 100, cap: int = 100
) -> bool:
    """Give or renew a status, and return whether it took hold. No stack is added beyond `cap`."""
    status = zone.catalog.get(Status, id)
    if not alive(zone, entity) or not zone.has(entity, Health) or is_immune(zone, entity, id):
        return False
    if status.harmful and (zone.place.safe or spared(zone, maker, entity) or zone.has(entity, Unharmed)):
        return False
    until = zone.now + (lasts or status.lasts)
    new = ActiveStatus(id, until, zone.now + status.every if status.effects else None, maker, 1, power)
    if status.is_hold:
        new = replace(new, anchor=_anchor_under(zone, entity))
    if old := active_status(zone, entity, id):
        # Renewing a status that takes turns away could hold its victim for ever.
        if (status.state and status.leaves) or (status.stacking == "strongest" and power < old.power):
            return False
        if status.stacking != "strongest" or power == old.power:
            until = max(until, old.until)
        stacks = 1
        if status.stacking == "stack":
            stacks = min(status.cap, old.stacks + 1 if old.stacks < cap else old.stacks)
        new = replace(new, until=until, pulse=old.pulse, stacks=stacks)
    _store(zone, entity, id, new)
    set_modifiers(zone, entity, f"status:{id}", status.modifiers, new.power * new.stacks)
    if not old:
        report(zone, StatusGained(entity, status))
        for blocked in status.blocks:
            end_status(zone, entity, blocked, follow=False)  # Otherwise two could end and give each other for ever.
        if status.state and _has_state(zone, entity, status.state):
            machine_driver(zone).push(EntityContext(zone, entity), status.state)
    return True


def end_status(zone: Zone, entity: Entity, id: str, *, follow: bool = True) -> None:
    """End a status if the entity has it. With `follow`, give the status that it `leaves`."""
    if not (old := active_status(zone, entity, id)):
        return
    status = zone.catalog.get(Status, id)
    _store(zone, entity, id, None)
    set_modifiers(zone, entity, f"status:{id}", {})
    states_still_held = [zone.catalog.get(Status, other.status).state for other in active_statuses(zone, entity)]
    if status.state and status.state not in states_still_held and _has_state(zone, entity, status.state):
        machine_driver(zone).pop(EntityContext(zone, entity), status.state)
    if alive(zone, entity):
        report(zone, StatusLost(entity, status))
        if status.leaves and follow:
            give_status(zone, entity, status.leaves, old.maker)


def cleanse(zone: Zone, entity: Entity, ids: Sequence[str] = ()) -> None:
    """End the statuses named, or every harmful one if none is named."""
    for each in active_statuses(zone, entity):
        if (each.status in ids) if ids else zone.catalog.get(Status, each.status).harmful:
            end_status(zone, entity, each.status)


def _has_state(zone: Zone, entity: Entity, state: str) -> bool:
    machine = zone.get(entity, MovementMachine)
    return machine is not None and state in zone.catalog.get(MachineDefinition, machine.chart).states


def _store(zone: Zone, entity: Entity, id: str, new: ActiveStatus | None) -> None:
    """Store an entity's instance of one status, or remove it if `new` is None."""
    held = [each for each in active_statuses(zone, entity) if each.status != id] + ([new] if new else [])
    if held:
        zone.set(entity, Statuses(tuple(sorted(held, key=lambda each: each.status))))
    else:
        zone.remove(entity, Statuses)


def _pulse_and_expire(zone: Zone, entity: Entity) -> None:
    """Apply the effects of each status that is due to pulse, and end each whose time is up."""
    for id in [each.status for each in active_statuses(zone, entity)]:
        each = active_status(zone, entity, id)
        if each and each.pulse is not None and each.pulse <= zone.now:
            status = zone.catalog.get(Status, id)
            _store(zone, entity, id, replace(each, pulse=zone.now + status.every))
            affect(zone, status.effects, each.maker, entity, power=each.power * each.stacks, lingering=True)
        if (each := active_status(zone, entity, id)) and each.until <= zone.now:
            end_status(zone, entity, id)


def _break_on_damage(zone: Zone, blow: Hurt) -> None:
    for each in active_statuses(zone, blow.target) if blow.amount else ():
        if zone.catalog.get(Status, each.status).broken_by_damage:
            end_status(zone, blow.target, each.status)


def _anchor_under(zone: Zone, entity: Entity) -> Anchor | None:
    cell = cell_of(zone, entity)
    return Anchor(zone.id, cell) if cell else None


def _break_holds(zone: Zone, moved: Moved) -> None:
    """End the holds that were given somewhere else. One given since the move, or kept through a logout, stays."""
    for each in active_statuses(zone, moved.entity):
        if zone.catalog.get(Status, each.status).is_hold and each.anchor != _anchor_under(zone, moved.entity):
            end_status(zone, moved.entity, each.status)


class GiveStatus(Effect):
    """Gives a status."""

    key = "status"
    status: StatusId
    """Which status."""
    lasts: _PositiveDuration | None = None
    """How long it lasts, if not the status's own time."""
    power: Annotated[int, Field(ge=1, le=2000)] = 100
    """Scales its effects and modifiers, per cent."""
    cap: Annotated[int, Field(ge=1, le=100)] = 100
    """It adds no stack beyond this many, whatever the status allows."""

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        power = min(MAX_POWER, self.power * impact.power // 100)
        took = give_status(zone, impact.target, self.status, impact.maker, self.lasts, power, self.cap)
        return None if took else Result.NO_EFFECT

    def describe(self, catalog: Catalog) -> str:
        status = catalog.get(Status, self.status)
        return f"{status.name} for {format_turns(self.lasts or status.lasts)}"


class Cleanse(Effect):
    """Ends the statuses named, or every harmful one."""

    key = "cleanse"
    statuses: tuple[StatusId, ...] = ()
    """The statuses to end. If none is named, every harmful one ends."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        cleanse(zone, impact.target, self.statuses)

    def describe(self, catalog: Catalog) -> str:
        names = ", ".join(catalog.get(Status, id).name for id in self.statuses)
        return f"cures: {names}" if names else "cures every ailment"


class HasStatus(Condition):
    """It has this status."""

    key = "status"
    status: StatusId
    """Which status."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return active_status(zone, subject, self.status) is not None


def register(registry: Registry) -> None:
    registry.component(Statuses)
    registry.section("status", Status)
    registry.strategy(KindPart, Immune)
    registry.strategy(Effect, GiveStatus, Cleanse)
    registry.strategy(Condition, HasStatus)
    registry.on(Hurt, _break_on_damage)
    registry.on_entity_with(Statuses, Moved, _break_holds)
    registry.timer(Statuses, Statuses.due, _pulse_and_expire, priority=20)
