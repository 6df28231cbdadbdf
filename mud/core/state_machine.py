"""Hierarchical pushdown state machines.

A `Machine` is a component, so it is saved like any other. A `StateChart` says which states there are, and a
`MachineDriver` moves machines through their charts. The rules:

- A frame names a leaf state; its parents are entered before it and left after it. Each enter has exactly one exit.
- `go` replaces the top frame, and only along the chart's legal transitions. `push` interrupts it, and `pop` tells it
  that it is resuming.
- A transition asked for during another waits until that one is over.
"""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Generic, Literal, Protocol, TypeVar

from pydantic import Field

from mud.core.component import Command, Ref, Word, component
from mud.core.ticks import Tick

MAX_LEVELS = 3
MAX_STACK = 6
HISTORY = 8
MAX_DEFERRED = 64  # States that send each other back and forth on entry are a fault in the chart.

TransitionKind = Literal["start", "go", "push", "pop"]


@component
class StackFrame:
    """One state on a machine's stack, with the tick at which it began and the tick at which it times out."""

    state: Word
    since: Tick
    until: Tick | None = None


@component
class Transition:
    """One past change of state, which is kept for debugging."""

    at: Tick
    how: TransitionKind
    state: Word


@component
class Machine:
    """The saved part of a state machine: its chart's id, its stack of states and its latest transitions."""

    chart: Annotated[str, Ref("machine")]
    stack: Annotated[tuple[StackFrame, ...], Field(max_length=MAX_STACK)] = ()
    history: Annotated[tuple[Transition, ...], Field(max_length=HISTORY)] = ()

    @property
    def state(self) -> str:
        return self.stack[-1].state

    def due(self) -> int | None:
        """Return the tick at which the top state times out. The states beneath it wait until they are resumed."""
        return self.stack[-1].until if self.stack else None


class StateContext(Protocol):
    """What the driver needs of a machine's owner: the time, and a place where the machine is kept."""

    @property
    def now(self) -> int: ...
    def read(self) -> Machine | None: ...
    def write(self, machine: Machine) -> None: ...
    def changed(self, how: TransitionKind, before: str, after: str) -> None: ...


C = TypeVar("C", bound=StateContext)


class StateBehaviour(Generic[C]):
    """The code that runs as a state is entered, left, ticked or given a command. Every method is optional."""

    def enter(self, context: C) -> None: ...
    def exit(self, context: C) -> None: ...
    def pause(self, context: C) -> None: ...
    def resume(self, context: C) -> None: ...

    def tick(self, context: C) -> bool:
        """Act for one turn. Return True to keep the turn from this state's child."""
        return False

    def handle(self, context: C, command: Command) -> bool:
        """React to a command. Return True to keep the command from this state's child."""
        return False


@dataclass(frozen=True)
class State:
    """One state of a chart: its behaviour, its place in the hierarchy and the states that it may go to."""

    name: str
    behaviour: StateBehaviour[Any]
    parent: str | None = None
    first: str | None = None  # The child that is entered when this state is asked for.
    to: tuple[str, ...] = ()  # Where it and its children may go. Naming a parent allows all of its children.
    lasts: int | None = None
    then: str | None = None  # Where it goes when its time is up; with none, it is popped.


class IllegalTransition(Exception):
    """A transition that the chart does not allow, or an endless run of transitions."""


class StateChart:
    """The states of one kind of machine. `paths` holds each state's ancestors and then itself."""

    def __init__(self, states: Mapping[str, State]) -> None:
        self.states = states
        self.paths = {name: self._path(name) for name in states}
        self.allows = cache(self._allows)

    def _path(self, name: str) -> tuple[State, ...]:
        path = [self.states[name]]
        while (parent := path[0].parent) is not None:
            if len(path) == MAX_LEVELS:
                raise ValueError(f'state "{name}" is nested more than {MAX_LEVELS} levels deep')
            path.insert(0, self.states[parent])
        return tuple(path)

    def leaf(self, name: str) -> State:
        """Return the state that is entered when `name` is asked for: itself, or its first descendant."""
        state = self.states[name]
        return self.leaf(state.first) if state.first else state

    def _allows(self, source: str, target: str) -> bool:
        targets = {state.name for state in self.paths[self.leaf(target).name]}
        return any(name in targets for state in self.paths[source] for name in state.to)


class MachineDriver:
    """The runner of one zone's machines. It carries out their transitions, one at a time."""

    def __init__(self, chart: Callable[[str], StateChart]) -> None:
        self._chart = cache(chart)
        self._pending: deque[tuple[Callable[..., None], StateContext, tuple[Any, ...]]] = deque()

    def start(self, context: StateContext, state: str) -> None:
        self._request(self._push, context, state, None, "start")

    def go(self, context: StateContext, state: str) -> None:
        self._request(self._go, context, state)

    def push(self, context: StateContext, state: str, lasts: int | None = None) -> None:
        """Interrupt the top state. Do nothing if `state` is on the stack already, or the stack is full."""
        self._request(self._push, context, state, lasts, "push")

    def pop(self, context: StateContext, state: str) -> None:
        """End an interruption, even one that has since been interrupted itself. The bottom frame always stays."""
        self._request(self._pop, context, state)

    def stop(self, context: StateContext) -> None:
        """Exit every state, top first, before the machine's owner is destroyed."""
        self._request(self._stop, context)

    def time_out(self, context: StateContext) -> None:
        """End the top state, whose time is up: go to its `then`, or pop it."""
        if machine := context.read():
            then = self._chart(machine.chart).states[machine.state].then
            if then:
                self._request(self._go, context, then, False)
            else:
                self.pop(context, machine.state)

    def tick(self, context: StateContext) -> bool:
        """Offer a turn to the active states, outermost first. Return whether one took it."""
        for state in self._active(context):  # noqa: SIM110 (a generator would double the cost of every turn)
            if state.behaviour.tick(context):
                return True
        return False

    def handle(self, context: StateContext, command: Command) -> bool:
        """Offer a command to the active states, outermost first. Return whether one took it."""
        for state in self._active(context):  # noqa: SIM110
            if state.behaviour.handle(context, command):
                return True
        return False

    def _active(self, context: StateContext) -> tuple[State, ...]:
        machine = context.read()
        return self._chart(machine.chart).paths[machine.stack[-1].state] if machine and machine.stack else ()

    def _request(self, transition: Callable[..., None], context: StateContext, *arguments: object) -> None:
        """Run a transition now or, if one is under way, after it."""
        self._pending.append((transition, context, arguments))
        if len(self._pending) > 1:
            return
        try:
            for _ in range(MAX_DEFERRED):
                transition, context, arguments = self._pending[0]
                if machine := context.read():
                    transition(context, machine, self._chart(machine.chart), *arguments)
                self._pending.popleft()
                if not self._pending:
                    return
            raise IllegalTransition(f"more than {MAX_DEFERRED} transitions in a row, each asked for by the last")
        finally:
            self._pending.clear()

    def _go(self, context: StateContext, machine: Machine, chart: StateChart, name: str, guarded: bool = True) -> None:
        leaf = chart.leaf(name)
        if guarded and leaf.name == machine.state:
            return
        if guarded and not chart.allows(machine.state, name):
            raise IllegalTransition(f'machine "{machine.chart}" may not go from "{machine.state}" to "{name}"')
        old, new = chart.paths[machine.state], chart.paths[leaf.name]
        shared = sum(a is b for a, b in zip(old[:-1], new[:-1], strict=False))
        for state in reversed(old[shared:]):
            state.behaviour.exit(context)
        _record(context, machine, (*machine.stack[:-1], _frame(context, leaf, None)), "go", leaf.name)
        for state in new[shared:]:
            state.behaviour.enter(context)

    def _push(
        self,
        context: StateContext,
        machine: Machine,
        chart: StateChart,
        name: str,
        lasts: int | None,
        how: TransitionKind,
    ) -> None:
        leaf = chart.leaf(name)
        if len(machine.stack) == MAX_STACK or any(frame.state == leaf.name for frame in machine.stack[1:]):
            return
        for state in reversed(self._active(context)):
            state.behaviour.pause(context)
        _record(context, machine, (*machine.stack, _frame(context, leaf, lasts)), how, leaf.name)
        for state in chart.paths[leaf.name]:
            state.behaviour.enter(context)

    def _pop(self, context: StateContext, machine: Machine, chart: StateChart, name: str) -> None:
        leaf = chart.leaf(name).name
        kept = (*machine.stack[:1], *(frame for frame in machine.stack[1:] if frame.state != leaf))
        if len(kept) == len(machine.stack):
            return
        for state in reversed(chart.paths[leaf]):
            state.behaviour.exit(context)
        _record(context, machine, kept, "pop", leaf)
        if machine.state == leaf:
            for state in chart.paths[kept[-1].state]:
                state.behaviour.resume(context)

    def _stop(self, context: StateContext, machine: Machine, chart: StateChart) -> None:
        for frame in reversed(machine.stack):
            for state in reversed(chart.paths[frame.state]):
                state.behaviour.exit(context)
        if context.read():
            context.write(type(machine)(machine.chart, (), machine.history))


def _frame(context: StateContext, state: State, lasts: int | None) -> StackFrame:
    lasts = state.lasts if lasts is None else lasts
    return StackFrame(state.name, context.now, None if lasts is None else context.now + lasts)


def _record(
    context: StateContext, machine: Machine, stack: tuple[StackFrame, ...], how: TransitionKind, state: str
) -> None:
    if context.read():
        history = (*machine.history, Transition(context.now, how, state))[-HISTORY:]
        context.write(type(machine)(machine.chart, stack, history))
        context.changed(how, machine.state if machine.stack else "", stack[-1].state)
