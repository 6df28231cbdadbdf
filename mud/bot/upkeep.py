"""What to do in peace, before going on: grow, sort the pack, and look into whatever has been found."""

from collections.abc import Iterator

from mud.bot.appraisal import has_any_effect, has_any_tag, upgrade_value
from mud.core.component import Command, Entity
from mud.rules.items.equipment import Equip, Improve
from mud.rules.items.handling import Drop, Get
from mud.rules.items.using import Use
from mud.rules.movement.interact import Interact
from mud.rules.progression.skills import Learn
from mud.view.knowledge.character import progress, skill_tree
from mud.view.knowledge.items import inventory_of, items_on_map
from mud.view.menus.items import container_contents
from mud.view.seen import KnownThing
from mud.view.view import View

WORTH_CHANGING = 1.0
FIT_TO_EXPERIMENT = 70  # Per cent of health.
USEFUL = ("healing", "boon", "harmful", "blast", "escape", "missile", "key")


def learn_skills(view: View) -> Iterator[Command]:
    if progress(view).skill_points:
        open_to_it = [branch for branch in skill_tree(view) if not branch.refusal]
        # It likes finishers, and otherwise takes turns between what it has least of.
        open_to_it.sort(key=lambda branch: branch.rank - branch.skill.level / 8 - branch.skill.ranks / 2)
        yield from (Learn(branch.skill.id) for branch in open_to_it)


def sort_pack(view: View) -> Iterator[Command]:
    carried = inventory_of(view)
    items = carried.items
    yield from (Equip(item.id) for item in items if upgrade_value(view, item) > WORTH_CHANGING)
    if carried.improvements:
        worn = [item for item in items if item.worn and item.improvable and not has_any_tag(item, "ring")]
        yield from (Improve(item.id) for item in sorted(worn, key=lambda item: item.plus))
    unknown = [item for item in items if item.kind is None and item.verb]
    yield from (
        Use(item.id)
        for item in items
        if has_any_effect(item, "improve", "map") or (unknown and has_any_effect(item, "identify"))
    )
    if view.health.percent >= FIT_TO_EXPERIMENT and not view.me.statuses:
        yield from (Use(item.id) for item in unknown)
    if len(items) >= carried.capacity - 1:
        junk = [item for item in items if not item.worn and item.kind and not has_any_tag(item, *USEFUL)]
        yield from (
            Drop(item.id) for item in junk or [item for item in items if has_any_tag(item, "harmful", "missile")]
        )


def things_to_visit(view: View, tried: set[Entity]) -> Iterator[tuple[KnownThing, Command, bool]]:
    """Things to go to, each with what to do there, and whether to do it from beside the thing."""
    for thing, item in items_on_map(view):
        if thing.id not in tried and upgrade_value(view, item) > WORTH_CHANGING:
            yield thing, Get(item.id), False
    for thing in view.things:
        if thing.prompt and thing.section == "fixture" and thing.id not in tried:
            yield thing, Interact(thing.id), True


def loot_container(view: View, container: Entity) -> Iterator[Command]:
    return (
        Get(item.id)
        for item in container_contents(view, container)
        if not item.gear or upgrade_value(view, item) > WORTH_CHANGING
    )
