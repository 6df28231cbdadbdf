"""A short account of the hero's fighting stats, belongings and quests, for a side panel with room to spare."""

from dataclasses import dataclass

from mud.rules.items.equipment import Worn
from mud.rules.items.stacks import InventoryLetter, Marked, Stack, items_in
from mud.rules.kinds import Kind
from mud.rules.stats import Modifiers, Stat, stat
from mud.rules.town.quests import Journal
from mud.view.knowledge import stamps
from mud.view.knowledge.character import ALWAYS_SHOWN
from mud.view.knowledge.items import Inventory, inventory_of
from mud.view.knowledge.town import QuestProgress, quests_taken
from mud.view.view import View


@dataclass(frozen=True, slots=True)
class Overview:
    """The hero's fighting stats, belongings and open quests."""

    stats: tuple[tuple[str, int], ...]  # Each with its name.
    inventory: Inventory
    tasks: tuple[tuple[str, bool], ...]  # The next thing to do for each quest, and whether that is to claim its reward.


def overview(view: View) -> Overview:
    zone, hero, catalog = view._zone, view.hero, view.catalog
    stats = tuple((catalog.get(Stat, id).name, stat(zone, hero, id)) for id in ALWAYS_SHOWN)
    tasks = tuple((_task(view, taken), taken.reward_waiting) for taken in quests_taken(view) if not taken.done)
    return Overview(stats, inventory_of(view), tasks)


def _task(view: View, taken: QuestProgress) -> str:
    if taken.reward_waiting:
        return f"Return to {view.catalog.get(Kind, taken.quest.giver).name}"
    return taken.quest.goal.task(view.catalog) + (f" ({taken.have} so far)" if taken.need > 1 else "")


def overview_stamp(view: View) -> stamps.Stamp:
    """Return the stamp of `overview(view)`."""
    zone, hero = view._zone, view.hero
    stack, worn, letter, marked = (zone.entities.table(kind).get for kind in (Stack, Worn, InventoryLetter, Marked))
    return (
        [(item, stack(item), worn(item), letter(item), marked(item)) for item in items_in(zone, hero)],
        zone.get(hero, Journal),
        view.place,
        stamps.item_names_stamp(view),
        stamps.growth_stamp(view),
        zone.get(hero, Modifiers),
    )
