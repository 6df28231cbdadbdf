"""State machines as packs write them, and the faults that one can have."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from mud.content.catalog import Catalog
from mud.content.model import Definition, Duration, Fault, Glyph, Model, Strategy, Text
from mud.core.component import Entity, Ref, Word, component
from mud.core.errors import suggest
from mud.core.events import event
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.state_machine import Machine, State, StateBehaviour, StateChart, TransitionKind
from mud.rules.reports import Wording
from mud.rules.zone import Zone

MachineId = Annotated[str, Ref("machine")]


@component(name="movement")
class MovementMachine(Machine):
    """Where a creature is going and why. Stun, fear and sleep interrupt it."""


@component(name="combat")
class CombatMachine(Machine):
    """What a creature's hands are doing."""


@dataclass(slots=True)
class EntityContext:
    """One machine of one entity: the context that a state is given."""

    zone: Zone
    entity: Entity
    machine: type[Machine] = MovementMachine

    @property
    def now(self) -> int:
        return self.zone.now

    def read(self) -> Machine | None:
        return self.zone.get(self.entity, self.machine)

    def write(self, machine: Machine) -> None:
        self.zone.set(self.entity, machine)

    def changed(self, how: TransitionKind, before: str, after: str) -> None:
        self.zone.emit(StateChanged(self.entity, self.machine, how, before, after))


@event(name="state_changed")
class StateChanged:
    entity: Entity
    machine: type[Machine]
    how: TransitionKind
    before: str
    after: str


@known_as("behaviour")
class Behaviour(Strategy, StateBehaviour[EntityContext]):
    """What a state does: `does = "patrol"`."""

    chosen_by: ClassVar[str] = "do"


class Cue(Model):
    """How a state shows. States never draw or ring anything themselves."""

    label: Text = ""
    """What the creature is said to be doing. The nearest parent's is used if this is empty."""
    glyph: Glyph | None = None
    """Shown with the creature while it is in this state."""
    animation: Literal["gather", "reel", "blur"] | None = None
    """Drawn as it enters the state: light closes in on it, sparks circle it, or it pales."""
    sound: Word = ""
    """The name of a sound cue for those who see it enter the state: sent over GMCP, and rung for `bell on`."""
    words: Wording = ""
    """Told to those who see it enter this state, such as "$actor [notice|notices] something."."""


class StateDefinition(Model):
    parent: Word | None = None
    """The state that it nests in. States nest three deep at most."""
    first: Word | None = None
    """For a parent: the child that is entered when the parent is asked for."""
    to: tuple[Word, ...] = ()
    """Where it and its children may go. Naming a parent allows all of its children."""
    lasts: Duration | None = None
    """With any, it ends by itself after this long."""
    then: Word | None = None
    """Where it goes when its time is up. With none, the state beneath it resumes."""
    does: Behaviour | None = None
    """What it does with the creature's turns and commands."""
    pushed: bool = False
    """It interrupts another state, instead of being gone to."""
    locks: bool = False
    """The creature can't act."""
    unaware: bool = False
    """The creature is open to a sneak attack."""
    cue: Cue = Cue()
    """How it shows."""


@known_as("machine_table")
class MachineDefinition(Definition):
    start: Word
    """The state that it begins in."""
    states: dict[Word, StateDefinition]
    """By name."""

    @cached_property
    def chart(self) -> StateChart:
        return StateChart(
            {
                name: State(name, s.does or StateBehaviour(), s.parent, s.first, s.to, s.lasts, s.then)
                for name, s in self.states.items()
            }
        )

    @cached_property
    def traits(self) -> dict[str, "StateTraits"]:
        """For each state, what it has of its own or from its parents."""
        traits = {}
        for name, path in self.chart.paths.items():
            tables = [self.states[state.name] for state in reversed(path)]
            label = next((table.cue.label for table in tables if table.cue.label), "")
            glyph = next((table.cue.glyph for table in tables if table.cue.glyph), None)
            locks, unaware = any(table.locks for table in tables), any(table.unaware for table in tables)
            handles = any(type(state.behaviour).handle is not StateBehaviour.handle for state in path)
            traits[name] = StateTraits(name, locks, unaware, label, glyph, handles)
        return traits

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if unknown := list(self._unknown_names()):
            yield from unknown
            return
        try:
            chart = self.chart
        except ValueError as error:
            yield ("states",), str(error)
            return
        parents = {state.parent for state in self.states.values()}
        if lost := [n for n, s in self.states.items() if n in parents and self._parent_of(s.first) != n]:
            yield from ((("states", n), f'state "{n}" has children, so `first` must name one of them') for n in lost)
        elif childless := [n for n, s in self.states.items() if n not in parents and s.first]:
            yield from ((("states", n, "first"), f'state "{n}" has no children') for n in childless)
        else:
            yield from self._dead_states(chart, [name for name in self.states if name not in parents])

    def _parent_of(self, name: str | None) -> str | None:
        return self.states[name].parent if name else None

    def _unknown_names(self) -> Iterator[Fault]:
        named: list[tuple[tuple[str, ...], str | None]] = [(("start",), self.start)]
        for name, state in self.states.items():
            named += [(("states", name, key), getattr(state, key)) for key in ("parent", "first", "then")]
            named += [(("states", name, "to"), target) for target in state.to]
        for keys, target in named:
            if target is not None and target not in self.states:
                yield keys, f'unknown state "{target}".{suggest(target, self.states)}'

    def _dead_states(self, chart: StateChart, leaves: list[str]) -> Iterator[Fault]:
        def exits(name: str) -> list[str]:
            then = self.states[name].then
            timed = [chart.leaf(then).name] if then else []
            return [other for other in leaves if other != name and chart.allows(name, other)] + timed

        pushed = [name for name in leaves if any(self.states[state.name].pushed for state in chart.paths[name])]
        reached = [chart.leaf(self.start).name, *pushed]
        for name in reached:
            reached += [other for other in dict.fromkeys(exits(name)) if other not in reached]
        for name in leaves:
            if name not in reached:
                yield ("states", name), f"state \"{name}\" can't be reached; name it in another state's `to`"
            elif name not in pushed and not exits(name) and len(leaves) - len(pushed) > 1:
                yield ("states", name), f'state "{name}" can\'t be left; give it a `to` or a `then`'


@dataclass(frozen=True, slots=True)
class StateTraits:
    state: str = ""
    locks: bool = False
    unaware: bool = False
    label: str = ""
    glyph: str | None = None
    handles: bool = False  # It has a say in commands. Few states do, and the rest are not asked.


def register(registry: Registry) -> None:
    registry.component(MovementMachine, CombatMachine)
    registry.section("machine", MachineDefinition)
