"""Running the two state machines that every creature has side by side: one for movement, and one for combat."""

from functools import partial

from mud.core.component import Entity
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.state_machine import Machine, MachineDriver
from mud.rules.belongings import BEFORE_DESTROY
from mud.rules.kinds import INIT_ENTITY, Kind
from mud.rules.reports import ObservableEvent, report
from mud.rules.roles import MACHINES
from mud.rules.save_hooks import REPAIR_ENTITY
from mud.rules.states.definition import (
    CombatMachine,
    EntityContext,
    MachineDefinition,
    MovementMachine,
    StateChanged,
    StateTraits,
)
from mud.rules.states.reconciling import leave_missing_states
from mud.rules.zone import Zone


@event(name="cued")
class StateCue(ObservableEvent):
    """A creature has entered a state that has words, a sound or an animation."""

    actor: Entity
    state: str
    animation: str | None
    sound: str
    template: str

    def wording(self) -> str:
        return self.template


_NO_TRAITS = StateTraits()


def _make_driver(zone: Zone) -> MachineDriver:
    return MachineDriver(lambda id: zone.catalog.get(MachineDefinition, id).chart)


def machine_driver(zone: Zone) -> MachineDriver:
    """Return the zone's driver, which makes every transition."""
    return zone.cache(_make_driver)


class _TraitsIndex:
    """An index of the traits of each machine's current state. Every turn asks for them, and they seldom change."""

    def __init__(self, zone: Zone) -> None:
        self.traits: dict[type[Machine], dict[Entity, StateTraits]] = {MovementMachine: {}, CombatMachine: {}}
        self.locked: set[Entity] = set()
        self.handling: dict[Entity, tuple[type[Machine], ...]] = {}
        self._catalog = zone.catalog
        for kind, known in self.traits.items():
            zone.entities.watch(kind, partial(self._changed, known))

    def _changed(
        self, known: dict[Entity, StateTraits], entity: Entity, old: Machine | None, new: Machine | None
    ) -> None:
        if new and new.stack:
            known[entity] = self._catalog.get(MachineDefinition, new.chart).traits[new.state]
        else:
            known.pop(entity, None)
        movement, combat = self.traits[MovementMachine], self.traits[CombatMachine]
        if movement.get(entity, _NO_TRAITS).locks or combat.get(entity, _NO_TRAITS).locks:
            self.locked.add(entity)
        else:
            self.locked.discard(entity)
        if movement.get(entity, _NO_TRAITS).handles or combat.get(entity, _NO_TRAITS).handles:
            self.handling[entity] = tuple(
                kind for kind, of in self.traits.items() if of.get(entity, _NO_TRAITS).handles
            )
        else:
            self.handling.pop(entity, None)


def traits_of(zone: Zone, entity: Entity, kind: type[Machine] = MovementMachine) -> StateTraits:
    """Return the traits of the state that one of an entity's machines is in. They are blank if it has no machine."""
    return zone.cache(_TraitsIndex).traits[kind].get(entity, _NO_TRAITS)


def is_locked(zone: Zone, entity: Entity) -> bool:
    """Return whether either of an entity's machines is in a state that keeps it from acting."""
    return entity in zone.cache(_TraitsIndex).locked


def machines_that_handle(zone: Zone, entity: Entity) -> tuple[type[Machine], ...]:
    """Return those of an entity's machines whose state wants to be offered its commands, the movement machine first."""
    return zone.cache(_TraitsIndex).handling.get(entity, ())


def start_machine(zone: Zone, entity: Entity, kind: type[Machine], chart: str, state: str | None = None) -> None:
    """Start one of an entity's machines afresh, leaving whatever states it was in."""
    context = EntityContext(zone, entity, kind)
    machine_driver(zone).stop(context)
    zone.set(entity, kind(chart))
    machine_driver(zone).start(context, state or zone.catalog.get(MachineDefinition, chart).start)


def _start_machines(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        start_machine(zone, entity, MovementMachine, MACHINES.movement)
        start_machine(zone, entity, CombatMachine, MACHINES.fighting)


def _stop_machines(zone: Zone, entity: Entity) -> None:
    for kind in (CombatMachine, MovementMachine):
        if zone.has(entity, kind):
            machine_driver(zone).stop(EntityContext(zone, entity, kind))


def _report_cues(zone: Zone, change: StateChanged) -> None:
    """Report the cue of each state that a transition has entered."""
    machine = zone.get(change.entity, change.machine)
    if machine is None or change.how in ("start", "pop"):
        return
    definition = zone.catalog.get(MachineDefinition, machine.chart)
    already_in = definition.chart.paths.get(change.before, ())
    for state in definition.chart.paths.get(change.after, ()):
        cue = definition.states[state.name].cue
        if (cue.words or cue.sound or cue.animation) and state not in already_in:
            report(zone, StateCue(change.entity, state.name, cue.animation, cue.sound, cue.words))


def _time_out(kind: type[Machine], zone: Zone, entity: Entity) -> None:
    machine_driver(zone).time_out(EntityContext(zone, entity, kind))


def register(registry: Registry) -> None:
    registry.hook(INIT_ENTITY, _start_machines)
    registry.hook(BEFORE_DESTROY, _stop_machines)
    registry.on(StateChanged, _report_cues)
    for kind in (MovementMachine, CombatMachine):
        registry.timer(kind, Machine.due, partial(_time_out, kind), priority=10)
    registry.hook(REPAIR_ENTITY, leave_missing_states)
