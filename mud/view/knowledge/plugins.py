"""What plugins may read through a View, and what they add to `examine`."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from mud.core.component import Entity
from mud.core.registry import Hook
from mud.rules.belongings import with_contents
from mud.rules.kinds import KindPart, part_of
from mud.rules.space import cell_of
from mud.view.messages import Message
from mud.view.view import View

T = TypeVar("T")

EXAMINE: Hook[Callable[[View, Entity], Iterable[str | Message]]] = Hook("the lines to add when something is examined")


def perceive(view: View, entity: Entity, kind: type[T]) -> T | None:
    """Return a plugin's component or kind part of the hero, of what it carries, or of what it sees. Otherwise None."""
    zone = view._zone
    if kind not in zone.registry.owners:
        raise TypeError(f"{kind.__qualname__} is no component or part that a plugin has registered")
    if not _is_perceived(view, entity):
        return None
    return part_of(zone, entity, kind) if issubclass(kind, KindPart) else zone.get(entity, kind)


def _is_perceived(view: View, entity: Entity) -> bool:
    if entity in view.creature_ids or entity in with_contents(view._zone, view.hero):
        return True
    cell = cell_of(view._zone, entity)
    return cell is not None and any(thing.id == entity and thing.in_sight for thing in view.things_at(cell))


def ask_plugin(view: View, plugin: str, work: Callable[[], T]) -> T | None:
    """Call a plugin's code. On a server, a fault in it is logged, and gives None."""
    return view._zone.registry.guard.call(plugin, work)


def answers(view: View, hook: Hook[T]) -> list[tuple[str, T]]:
    """Return what has been added to a hook, each with the name of its plugin."""
    registry = view._zone.registry
    return [(registry.plugin_of(answer), answer) for answer in registry.answers(hook)]


def added_facts(view: View, entity: Entity) -> list[Message]:
    """Return what plugins have to say of a creature, a thing or an item."""

    def facts_from(describe: Callable[[View, Entity], Iterable[str | Message]]) -> list[Message]:
        lines = describe(view, entity) or ()
        listed = [lines] if isinstance(lines, str | Message) else lines
        return [line if isinstance(line, Message) else Message(line) for line in listed]

    return [
        fact
        for plugin, describe in answers(view, EXAMINE)
        for fact in ask_plugin(view, plugin, partial(facts_from, describe)) or ()
    ]
