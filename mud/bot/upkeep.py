"""What the bot does between fights: sort its pack and pick the things worth visiting."""

from collections.abc import Iterator

from mud.bot.appraisal import has_any_effect, has_any_tag
from mud.bot.build import WORTH_CHANGING, tools_to_keep, upgrade_value
from mud.bot.lamp import is_oil
from mud.core.component import Command, Entity
from mud.rules.items.handling import Drop, Get
from mud.rules.items.using import Use
from mud.rules.movement.interact import InteractAnyway
from mud.rules.roles import TAGS
from mud.view.knowledge.items import KnownItem, container_contents, inventory_of, items_on_map
from mud.view.seen import KnownThing
from mud.view.view import View

FIT_TO_EXPERIMENT = 70  # The percentage of health at which it will try an unidentified item.
USEFUL_TAGS = (TAGS.healing, TAGS.boon, TAGS.harmful, TAGS.blast, TAGS.escape, TAGS.missile, TAGS.key)


def sort_pack(view: View) -> Iterator[Command]:
    """Yield commands to identify what is unknown, and to drop junk from a full pack."""
    carried = inventory_of(view)
    items = carried.items
    unknown = [item for item in items if item.kind is None and item.verb]
    yield from (
        Use(item.id)
        for item in items
        if has_any_effect(item, "improve", "map") or (unknown and has_any_effect(item, "identify"))
    )
    if view.health.percent >= FIT_TO_EXPERIMENT and not view.me.statuses:
        yield from (Use(item.id) for item in unknown)
    if len(items) >= carried.capacity - 1:
        junk = [item for item in items if not item.worn and item.kind and not has_any_tag(item, *USEFUL_TAGS)]
        tools = tools_to_keep(view)
        junk = [item for item in junk if not is_oil(item) and item not in tools]
        weapons = [item for item in items if has_any_tag(item, TAGS.harmful, TAGS.missile)]
        spare = [item for item in junk if not _may_be_key(item)] or weapons or junk
        yield from (Drop(item.id) for item in spare)


def _may_be_key(item: KnownItem) -> bool:
    """Return whether an item is tagged as a key, or has no other use."""
    return has_any_tag(item, TAGS.key) or not (item.gear or item.tool or item.verb or item.throwable or item.is_bag)


def possible_keys(view: View) -> set[str]:
    """Return the names of the carried items that might open a way."""
    return {item.kind.name for item in inventory_of(view).items if item.kind and _may_be_key(item)}


def things_to_visit(view: View, tried: set[Entity]) -> Iterator[tuple[KnownThing, Command, bool]]:
    """Yield each thing worth going to, the command to use there, and whether to use it from beside the thing."""
    for thing, item in items_on_map(view):
        if thing.id not in tried and upgrade_value(view, item) > WORTH_CHANGING:
            yield thing, Get(item.id), False
    for thing in view.things:
        if thing.prompt and thing.section == "fixture" and thing.id not in tried:
            yield thing, InteractAnyway(thing.id), True


def loot_container(view: View, container: Entity) -> Iterator[Command]:
    return (
        Get(item.id)
        for item in container_contents(view, container)
        if not item.gear or upgrade_value(view, item) > WORTH_CHANGING
    )
