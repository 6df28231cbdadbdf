"""What the statuses that something gives would do, in prose."""

from collections.abc import Iterable

from mud.content.catalog import Catalog
from mud.rules.effects.base import Effect
from mud.rules.effects.statuses import GiveStatus, Status
from mud.view.messages import Message, capital


def explain_statuses(catalog: Catalog, effects: Iterable[Effect]) -> list[Message]:
    """Return a line for each status among some effects, such as "Slowed: -35% speed.", if it has figures to give."""
    ids = dict.fromkeys(effect.status for effect in effects if isinstance(effect, GiveStatus))
    statuses = (catalog.get(Status, id) for id in ids)
    lines = []
    for status in statuses:
        if not status.is_hold and (does := status.describe(catalog)):
            stacks = f", up to {status.cap} times over" if status.cap > 1 else ""
            lines.append(Message(f"{capital(status.name)}: {does}{stacks}.", "faint"))
    return lines
