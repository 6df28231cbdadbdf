"""The Registry, to which features and plugins add their components, commands, systems and pack keys."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from mud.core.component import Entity
from mud.core.entities import Tags
from mud.core.errors import MudError
from mud.core.events import Handler
from mud.core.naming import stable_name
from mud.core.systems import System, Timer

T = TypeVar("T")
F = TypeVar("F")


@dataclass(frozen=True, eq=False)
class Hook(Generic[F]):
    """An extension point, by which one feature calls on others that it may not import.

    The others each add an answer of type `F`, mostly a function, with `Registry.hook`. The feature that declares the
    hook gets them from `Registry.answers`.
    """

    description: str  # For the reader alone. A hook is told from others by its identity.


class Registry:
    """All that the features and plugins of one game have registered. Games in one process each have their own."""

    def __init__(self) -> None:
        self.components: dict[str, type] = {}
        self.commands: dict[str, type] = {}
        self.names: dict[type, str] = {}  # Of components and commands, as saves and recordings spell them.
        self.performers: dict[type, Callable[[Any, Any, Any], None]] = {}  # The function that does each command.
        self.handlers: dict[type, list[Handler]] = {}
        self.systems: list[Timer | System] = []
        self.sections: dict[str, type] = {}
        self.strategies: dict[type, dict[str, type]] = {}
        self._ranked: dict[object, list[tuple[int, Any]]] = {}
        self._hooks: dict[Hook[Any], list[Any]] = {}
        self.component(Tags)

    def component(self, *kinds: type) -> None:
        """Let entities hold and save these components, each under its `stable_name`."""
        for kind in kinds:
            self.names[kind] = _claim(self.components, stable_name(kind), kind, "component")

    def command(self, kind: type[T], perform: Callable[[Any, Any, T], None]) -> None:
        """Add a command. `perform(zone, actor, command)` does it, or raises `Refusal` before changing anything."""
        self.names[kind] = _claim(self.commands, stable_name(kind), kind, "command")
        self.performers[kind] = perform

    def on(self, kind: type[T], handler: Callable[[Any, T], object], priority: int = 0) -> None:
        """Call `handler(zone, event)` for each event of exactly this class, lowest priority first."""
        self.handlers[kind] = self._rank(kind, priority, handler)

    def timer(
        self,
        kind: type[T],
        due: Callable[[T], int | None],
        fire: Callable[[Any, Entity], None],
        priority: int,
        cap: int | None = None,
    ) -> None:
        """Add a timer on a component class: `fire(zone, entity)` is called once the tick `due(component)` has come.

        `fire` must remove the component or move its tick, or it is called again at each tick. Timers that are due
        together run lowest `priority` first. `cap` is the most entities for which this one fires in a tick.
        """
        self.systems.append(Timer(kind, due, fire, priority, cap))

    def system(self, system: System) -> None:
        """Add a system that runs at a fixed period, or as a zone is loaded and unloaded."""
        self.systems.append(system)

    def section(self, name: str, model: type) -> None:
        """Let packs write `[name.ID]` tables. Sections that share a model share one set of ids."""
        _claim(self.sections, name, model, "section")

    def strategy(self, family: type, *members: type) -> None:
        """Let packs name these members of a family (effects, conditions, parts and so on) by their `key`."""
        for member in members:
            _claim(self.strategies.setdefault(family, {}), member.key, member, stable_name(family))  # type: ignore[attr-defined]

    def hook(self, hook: Hook[F], answer: F, priority: int = 0) -> None:
        """Add an answer to a hook. Its answers are listed lowest priority first."""
        self._hooks[hook] = self._rank(hook, priority, answer)

    def answers(self, hook: Hook[F]) -> list[F]:
        """Return the answers that were added to a hook, for its owner to use."""
        return self._hooks.get(hook, [])

    def _rank(self, key: object, priority: int, value: object) -> list[Any]:
        ranked = self._ranked.setdefault(key, [])
        ranked.append((priority, value))
        ranked.sort(key=lambda entry: entry[0])
        return [value for _, value in ranked]


def _claim(table: dict[str, type], name: str, kind: type, noun: str) -> str:
    """Enter a class in a table under `name`, and return that name. Raise `MudError` if another class has it."""
    if table.setdefault(name, kind) is not kind:
        first = table[name].__module__
        raise MudError(f'The {noun} "{name}" is registered by both {first} and {kind.__module__}. Rename one.')
    return name
