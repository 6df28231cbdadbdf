"""The Registry, to which features and plugins add their components, commands, systems and pack keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from mud.core.component import Entity, field_annotations, is_checked
from mud.core.entities import Tags
from mud.core.errors import MudError
from mud.core.events import Audience, Handler, Listener
from mud.core.migrations import Migration, VersionedClass
from mud.core.naming import stable_name
from mud.core.plugin_guard import PluginGuard
from mud.core.reserved_names import GAME_PREFIX, is_reserved
from mud.core.systems import System, Timer

T = TypeVar("T")
F = TypeVar("F")

_PLUGIN_PREFIX = "plugin."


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
        self.listeners: dict[type, list[Listener]] = {}
        self.message_handlers: dict[type, list[Handler]] = {}
        self.systems: list[Timer | System] = []
        self.sections: dict[str, type] = {}
        self.strategies: dict[type, dict[str, type]] = {}
        self.announced: set[type] = set()  # The component classes whose coming and going are events.
        self.plugin = ""  # The plugin that is registering, if one is.
        self.guard = PluginGuard()
        self.owners: dict[object, str] = {}  # The plugin that added each class. The game's own are not here.
        self.plugin_components: dict[str, VersionedClass] = {}  # By `stable_name`.
        self.account_classes: dict[type, VersionedClass] = {}
        # The game's newer names that a plugin has taken, with their families (None for a section). See `_claim`.
        self.shadowed: list[tuple[type | None, str]] = []
        self._answer_owners: dict[int, str] = {}  # By the `id` of an answer, which need not be hashable.
        self._ranked: dict[object, list[tuple[int, Any]]] = {}
        self._hooks: dict[Hook[Any], list[Any]] = {}
        self.component(Tags)

    def component(self, *kinds: type, migrations: Sequence[Migration] = ()) -> None:
        """Let entities hold and save these components, each under its `stable_name`. `migrations` are for plugins."""
        if migrations and len(kinds) != 1:
            raise MudError("Register a component that has migrations in a call of its own.")
        for kind in kinds:
            name = stable_name(kind)
            if self.plugin:
                earlier = self.plugin_components.get(name)
                self._refuse_clash("component", name, kind, earlier.kind if earlier else self.components.get(name))
                name = self.plugin_components.setdefault(name, self._versioned(kind, migrations)).saved_name
            self._claim(self.components, "component", name, kind)
            self.names[kind] = name

    def account_data(self, kind: type, *, migrations: Sequence[Migration] = ()) -> None:
        """Let each account keep one value of this `@component` class. It is no part of the game's state."""
        name = stable_name(kind)
        earlier = next((other for other in self.account_classes if stable_name(other) == name), None)
        self._refuse_clash("account data", name, kind, earlier)
        self.account_classes[kind] = self._versioned(kind, migrations)

    def command(self, kind: type[T], perform: Callable[[Any, Any, T], None]) -> None:
        """Add a command. `perform(zone, actor, command)` does it, or raises `Refusal` before changing anything."""
        name = self.names[kind] = stable_name(kind)
        if displaced := self._claim(self.commands, "command", name, kind):
            self.names[displaced] = GAME_PREFIX + name
        self.performers[kind] = self.guard.as_command(self.plugin, perform) if self.plugin else perform

    def on(self, kind: type[T], handler: Callable[[Any, T], object], priority: int = 0) -> None:
        """Call `handler(zone, event)` for each event of exactly this class, lowest priority first."""
        if kind in self.message_handlers:
            raise MudError(f"{kind.__name__} is a zone's message to the Simulation, and no event of a zone.")
        self.listeners[kind] = self._rank(kind, priority, Listener(self._guarded(handler)))

    def on_only(
        self, audience: Audience, kind: type[T], handler: Callable[[Any, T], object], priority: int = 0
    ) -> None:
        """As `on`, but only for the events that `audience` admits."""
        self.listeners[kind] = self._rank(kind, priority, Listener(self._guarded(handler), audience))

    def on_entity_with(
        self, component: type, kind: type[T], handler: Callable[[Any, T], object], priority: int = 0
    ) -> None:
        """As `on`, but only if the event's `entity` has this component when the handler's turn comes."""
        self.on_only(Audience(lambda zone: zone.table(component), "entity"), kind, handler, priority)

    def announce(self, *kinds: type) -> None:
        """Have `ComponentAdded` and `ComponentRemoved` emitted for these component classes."""
        self.announced.update(kinds)

    def on_message(self, kind: type[T], handler: Callable[[Any, T], object]) -> None:
        """Call `handler(simulation, message)` for each message of this class that a zone puts in its outbox."""
        self.message_handlers.setdefault(kind, []).append(handler)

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
        if self.plugin:
            due = self.guard.as_deadline(self.plugin, due)
        self.systems.append(Timer(kind, due, self._guarded(fire), priority, cap))

    def system(self, system: System) -> None:
        """Add a system that runs at a fixed period, or as a zone is loaded and unloaded."""
        if not isinstance(system.every, int) or system.every < 1:
            raise MudError(f"A System's `every` must be a whole number of ticks from 1 up, not {system.every!r}.")
        run, start, stop = (rule and self._guarded(rule) for rule in (system.run, system.start, system.stop))
        self.systems.append(replace(system, run=run, start=start, stop=stop))

    def section(self, name: str, model: type) -> None:
        """Let packs write `[name.ID]` tables. Sections that share a model share one set of ids."""
        if self._claim(self.sections, "section", name, model):
            self.shadowed.append((None, name))

    def strategy(self, family: type, *members: Any) -> None:
        """Let packs name these members of a family (effects, conditions, parts and so on) by their `key`."""
        for member in members:
            name = member.key.removeprefix(_PLUGIN_PREFIX)
            if self._claim(self.strategies.setdefault(family, {}), stable_name(family), name, member):
                self.shadowed.append((family, name))
                if not hasattr(family, "chosen_by"):  # A definition holds its parts by their classes' keys.
                    member.key = _PLUGIN_PREFIX + name

    def hook(self, hook: Hook[F], answer: F, priority: int = 0) -> None:
        """Add an answer to a hook. Its answers are listed lowest priority first."""
        self._hooks[hook] = self._rank(hook, priority, answer)
        self._answer_owners[id(answer)] = self.plugin

    def answers(self, hook: Hook[F]) -> list[F]:
        """Return the answers that were added to a hook, for its owner to use."""
        return self._hooks.get(hook, [])

    def plugin_of(self, answer: object) -> str:
        """Name the plugin that added an answer to a hook."""
        return self._answer_owners[id(answer)]

    def models_by_ref(self) -> dict[str, list[type]]:
        """Return the models that each `Ref` may name. There are two if a plugin shares a section's name with us."""
        models: dict[str, list[type]] = {}
        for section, model in self.sections.items():
            for name in (section.removeprefix(GAME_PREFIX), stable_name(model)):
                if model not in models.setdefault(name, []):
                    models[name].append(model)
        return models

    def _guarded(self, rule: Callable[..., Any]) -> Callable[..., Any]:
        """Return a rule of the game's own as it is, and a plugin's behind the guard."""
        return self.guard.as_rule(self.plugin, rule) if self.plugin else rule

    def _claim(self, table: dict[str, type], noun: str, name: str, kind: type) -> type | None:
        """Enter a class in a table under `name`, or raise `MudError` if another class has a right to it.

        A plugin may take a name that the game has added since release 0.1.0. The game's class then moves to
        "mud.NAME", and is returned.
        """
        holder = table.get(name)
        gives_way = self.plugin and holder not in (None, kind, *self.owners) and not is_reserved(noun, name)
        self._refuse_clash(noun, name, kind, None if gives_way else holder)
        table[name] = kind
        if self.plugin and not kind.__module__.startswith("mud."):
            self.owners[kind] = self.plugin
        if not (gives_way and holder):
            return None
        table[GAME_PREFIX + name] = holder
        return holder

    def _refuse_clash(self, noun: str, name: str, kind: type, holder: type | None) -> None:
        what = f'The {noun.replace("_", " ")} "{name}"'
        if holder and holder is not kind:
            owner = f'the plugin "{self.owners[holder]}"' if holder in self.owners else "the game"
            classes = " and ".join(f"{each.__module__}.{each.__qualname__}" for each in (holder, kind))
            raise MudError(f"{what} is taken by {owner}: it is registered by both {classes}. Rename the second.")
        if self.plugin and not holder and is_reserved(noun, name):
            raise MudError(f"{what} has a name that is reserved for the game. Rename it.")

    def _versioned(self, kind: type, migrations: Sequence[Migration]) -> VersionedClass:
        """Check a class that a plugin wants saved, so that a mistake in it is found before any game is played."""
        if not is_checked(kind):
            raise MudError(f"{kind.__qualname__} must be declared with @component.")
        if "@" in (name := stable_name(kind)):
            raise MudError(f'The component "{name}" has "@" in its name, which saves use for versions. Rename it.')
        try:
            field_annotations(kind)
        except NameError as error:
            remedy = "Define or import each field's type at the top level of its module."
            raise MudError(f"The fields of {kind.__qualname__} can't be read: {error}. {remedy}") from None
        self.owners[kind] = self.plugin
        return VersionedClass(kind, tuple(migrations), self.plugin)

    def _rank(self, key: object, priority: int, value: object) -> list[Any]:
        ranked = self._ranked.setdefault(key, [])
        ranked.append((priority, value))
        ranked.sort(key=lambda entry: entry[0])
        return [value for _, value in ranked]
