"""State machines as packs define them, with their checks, and the components that hold a creature's two machines."""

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
    """The machine for where a creature is going, and why. Stun, fear and sleep interrupt it."""


@component(name="combat")
class CombatMachine(Machine):
    """The machine for whether a creature is ready, casting, winding up or dodging."""


@dataclass(slots=True)
class EntityContext:
    """The context that a state's behaviour is given: one machine of one entity."""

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
    """One of an entity's machines has gone from one state to another."""

    entity: Entity
    machine: type[Machine]
    how: TransitionKind
    before: str
    after: str


@known_as("behaviour")
class Behaviour(Strategy, StateBehaviour[EntityContext]):
    """The code that a state runs, which a pack picks by name: `does = "patrol"`."""

    chosen_by: ClassVar[str] = "do"
    attack_refusal: ClassVar[str] = ""  # If set, why a creature in this state can't attack.
    keeps_off: ClassVar[bool] = False  # A creature in this state comes no nearer to its foe, however long that waits.
    sleeps: ClassVar[bool] = False  # A creature in this state does nothing until it is woken.


class Cue(Model):
    """How a state is shown to players. A state never draws anything or makes a sound itself."""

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
    """One state of a machine."""

    parent: Word | None = None
    """The state that it nests in. States nest three deep at most."""
    first: Word | None = None
    """For a parent: the child that is entered when the parent is asked for."""
    to: tuple[Word, ...] = ()
    """Where it and its children may go. Naming a parent allows all of its children."""
    lasts: Duration | None = None
    """If given, the state ends by itself after this long."""
    then: Word | None = None
    """Where it goes when its time is up. If not given, the state that it interrupted resumes."""
    does: Behaviour | None = None
    """What it does with the creature's turns and commands."""
    pushed: bool = False
    """Whether it is pushed over another state, as a stun is, instead of being reached by a transition."""
    locks: bool = False
    """The creature can't act."""
    unaware: bool = False
    """The creature is open to a sneak attack."""
    cue: Cue = Cue()
    """How it is shown to players."""


@known_as("machine_table")
class MachineDefinition(Definition):
    """A state machine: its states, and the transitions that are allowed between them."""

    start: Word
    """The state that it begins in."""
    states: dict[Word, StateDefinition]
    """Its states, by name."""

    @cached_property
    def chart(self) -> StateChart:
        """The form of this definition that `MachineDriver` runs."""
        return StateChart(
            {
                name: State(name, s.does or StateBehaviour(), s.parent, s.first, s.to, s.lasts, s.then)
                for name, s in self.states.items()
            }
        )

    @cached_property
    def traits(self) -> dict[str, "StateTraits"]:
        """The traits of each state, by its name, including those that it inherits from its parents."""
        traits = {}
        for name, path in self.chart.paths.items():
            lineage = [self.states[state.name] for state in reversed(path)]
            label = next((each.cue.label for each in lineage if each.cue.label), "")
            glyph = next((each.cue.glyph for each in lineage if each.cue.glyph), None)
            locks, unaware = any(each.locks for each in lineage), any(each.unaware for each in lineage)
            handles = any(type(state.behaviour).handle is not StateBehaviour.handle for state in path)
            refusal = next((each.does.attack_refusal for each in lineage if each.does and each.does.attack_refusal), "")
            keeps_off = any(each.does.keeps_off for each in lineage if each.does)
            sleeps = (locks and unaware) or any(each.does.sleeps for each in lineage if each.does)
            traits[name] = StateTraits(name, locks, unaware, label, glyph, handles, refusal, keeps_off, sleeps)
        return traits

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        return iter(self._faults)

    @cached_property
    def _faults(self) -> list[Fault]:
        """They are kept, since each brain that runs on this machine asks for them."""
        return list(self._find_faults())

    def _find_faults(self) -> Iterator[Fault]:
        if unknown := list(self._unknown_names()):
            yield from unknown
            return
        try:
            chart = self.chart
        except ValueError as error:
            yield ("states",), str(error)
            return
        parents = {state.parent for state in self.states.values()}
        if no_first := [n for n, s in self.states.items() if n in parents and self._parent_of(s.first) != n]:
            for name in no_first:
                yield ("states", name), f'state "{name}" has children, so `first` must name one of them'
        elif childless := [n for n, s in self.states.items() if n not in parents and s.first]:
            for name in childless:
                yield ("states", name, "first"), f'state "{name}" has no children'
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
        """Yield a fault for each state that can't be reached, or can't be left."""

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
    """What being in a state means for a creature, with what the state inherits from its parents."""

    state: str = ""
    locks: bool = False
    unaware: bool = False
    label: str = ""
    glyph: str | None = None
    handles: bool = False  # Its behaviour overrides `handle`. Few do, so the rest are never offered a command.
    attack_refusal: str = ""
    keeps_off: bool = False
    sleeps: bool = False


def register(registry: Registry) -> None:
    registry.component(MovementMachine, CombatMachine)
    registry.section("machine", MachineDefinition)
