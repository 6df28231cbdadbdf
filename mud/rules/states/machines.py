"""The two state machines that every creature runs side by side: one for movement, and one for combat."""

from functools import partial

from mud.core.component import Entity
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.state_machine import Machine, MachineDriver
from mud.rules.belongings import BEFORE_DESTROY
from mud.rules.kinds import INIT_ENTITY, Kind
from mud.rules.reports import ObservableEvent, report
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
    actor: Entity
    state: str
    animation: str | None
    sound: str
    template: str

    def wording(self) -> str:
        return self.template


_NONE = StateTraits()


def _make_driver(zone: Zone) -> MachineDriver:
    return MachineDriver(lambda id: zone.catalog.get(MachineDefinition, id).chart)


def machine_driver(zone: Zone) -> MachineDriver:
    return zone.cache(_make_driver)


class _TraitsIndex:
    """The traits of each machine's top state. Every turn asks for them, and they seldom change."""

    def __init__(self, zone: Zone) -> None:
        self.traits: dict[type[Machine], dict[Entity, StateTraits]] = {MovementMachine: {}, CombatMachine: {}}
        self.locked: set[Entity] = set()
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
        if self.traits[MovementMachine].get(entity, _NONE).locks or self.traits[CombatMachine].get(entity, _NONE).locks:
            self.locked.add(entity)
        else:
            self.locked.discard(entity)


def traits_of(zone: Zone, entity: Entity, kind: type[Machine] = MovementMachine) -> StateTraits:
    return zone.cache(_TraitsIndex).traits[kind].get(entity, _NONE)


def is_locked(zone: Zone, entity: Entity) -> bool:
    return entity in zone.cache(_TraitsIndex).locked


def start_machine(zone: Zone, entity: Entity, kind: type[Machine], chart: str, state: str | None = None) -> None:
    """Starts a machine afresh, leaving whatever states it was in."""
    subject = EntityContext(zone, entity, kind)
    machine_driver(zone).stop(subject)
    zone.set(entity, kind(chart))
    machine_driver(zone).start(subject, state or zone.catalog.get(MachineDefinition, chart).start)


def _outfit(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        start_machine(zone, entity, MovementMachine, "body")
        start_machine(zone, entity, CombatMachine, "combat")


def _stop(zone: Zone, entity: Entity) -> None:
    for kind in (CombatMachine, MovementMachine):
        if zone.has(entity, kind):
            machine_driver(zone).stop(EntityContext(zone, entity, kind))


def _give_cues(zone: Zone, change: StateChanged) -> None:
    machine = zone.get(change.entity, change.machine)
    if machine is None or change.how in ("start", "pop"):
        return
    table = zone.catalog.get(MachineDefinition, machine.chart)
    stayed = table.chart.paths.get(change.before, ())
    for state in table.chart.paths.get(change.after, ()):
        cue = table.states[state.name].cue
        if (cue.words or cue.sound or cue.animation) and state not in stayed:
            report(zone, StateCue(change.entity, state.name, cue.animation, cue.sound, cue.words))


def register(registry: Registry) -> None:
    registry.hook(INIT_ENTITY, _outfit)
    registry.hook(BEFORE_DESTROY, _stop)
    registry.on(StateChanged, _give_cues)
    registry.timer(
        MovementMachine,
        Machine.due,
        lambda zone, e: machine_driver(zone).time_out(EntityContext(zone, e, MovementMachine)),
        10,
    )
    registry.timer(
        CombatMachine,
        Machine.due,
        lambda zone, e: machine_driver(zone).time_out(EntityContext(zone, e, CombatMachine)),
        10,
    )
    registry.hook(REPAIR_ENTITY, leave_missing_states)
