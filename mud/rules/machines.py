"""The two state machines that every creature runs side by side: one for movement, and one for combat."""

from functools import partial

from mud.core.component import Entity
from mud.core.events import event
from mud.core.machine import Driver, Machine
from mud.core.registry import Registry
from mud.rules.belongings import ENDING
from mud.rules.charts import Combat, MachineTable, Movement, StateChanged, Subject, Traits
from mud.rules.kinds import OUTFIT, Kind
from mud.rules.reports import Deed, report
from mud.rules.zone import Zone


@event(name="cued")
class Cued(Deed):
    actor: Entity
    state: str
    animation: str | None
    sound: str
    template: str

    def wording(self) -> str:
        return self.template


_NONE = Traits()


def _make_driver(zone: Zone) -> Driver:
    return Driver(lambda id: zone.catalog.get(MachineTable, id).chart)


def driver(zone: Zone) -> Driver:
    return zone.cache(_make_driver)


class _Known:
    """The traits of each machine's top state. Every turn asks for them, and they seldom change."""

    def __init__(self, zone: Zone) -> None:
        self.traits: dict[type[Machine], dict[Entity, Traits]] = {Movement: {}, Combat: {}}
        self.locked: set[Entity] = set()
        self._catalog = zone.catalog
        for kind, known in self.traits.items():
            zone.entities.watch(kind, partial(self._changed, known))

    def _changed(self, known: dict[Entity, Traits], entity: Entity, old: Machine | None, new: Machine | None) -> None:
        if new and new.stack:
            known[entity] = self._catalog.get(MachineTable, new.chart).traits[new.state]
        else:
            known.pop(entity, None)
        if self.traits[Movement].get(entity, _NONE).locks or self.traits[Combat].get(entity, _NONE).locks:
            self.locked.add(entity)
        else:
            self.locked.discard(entity)


def traits_of(zone: Zone, entity: Entity, kind: type[Machine] = Movement) -> Traits:
    return zone.cache(_Known).traits[kind].get(entity, _NONE)


def locked(zone: Zone, entity: Entity) -> bool:
    return entity in zone.cache(_Known).locked


def start_machine(zone: Zone, entity: Entity, kind: type[Machine], chart: str, state: str | None = None) -> None:
    """Starts a machine afresh, leaving whatever states it was in."""
    subject = Subject(zone, entity, kind)
    driver(zone).stop(subject)
    zone.set(entity, kind(chart))
    driver(zone).start(subject, state or zone.catalog.get(MachineTable, chart).start)


def _outfit(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        start_machine(zone, entity, Movement, "body")
        start_machine(zone, entity, Combat, "combat")


def _stop(zone: Zone, entity: Entity) -> None:
    for kind in (Combat, Movement):
        if zone.has(entity, kind):
            driver(zone).stop(Subject(zone, entity, kind))


def _give_cues(zone: Zone, change: StateChanged) -> None:
    machine = zone.get(change.entity, change.machine)
    if machine is None or change.how in ("start", "pop"):
        return
    table = zone.catalog.get(MachineTable, machine.chart)
    stayed = table.chart.paths.get(change.before, ())
    for state in table.chart.paths.get(change.after, ()):
        cue = table.states[state.name].cue
        if (cue.words or cue.sound or cue.animation) and state not in stayed:
            report(zone, Cued(change.entity, state.name, cue.animation, cue.sound, cue.words))


def register(registry: Registry) -> None:
    registry.hook(OUTFIT, _outfit)
    registry.hook(ENDING, _stop)
    registry.on(StateChanged, _give_cues)
    registry.timer(Movement, Machine.due, lambda zone, e: driver(zone).time_out(Subject(zone, e, Movement)), 10)
    registry.timer(Combat, Machine.due, lambda zone, e: driver(zone).time_out(Subject(zone, e, Combat)), 10)
