"""The choices that make the bot's build: its skills, its gear, what it takes from a treasury, and what it improves."""

from collections.abc import Iterator

from mud.bot.worth import item_worth
from mud.core.component import Command, Entity
from mud.core.rng import Rng
from mud.rules.items.equipment import Equip, Kit
from mud.rules.items.improving import Improve
from mud.rules.items.treasuries import ChooseTreasure
from mud.rules.progression.skills import Learn
from mud.view.knowledge.character import SkillNode, has_skill_points, progress, skill_tree
from mud.view.knowledge.items import KnownItem, displaced_items, inventory_of, treasures_on_show
from mud.view.view import View

WORTH_CHANGING = 1.0  # The `upgrade_value` above which it changes gear.
TOOLS_KEPT = 3
LOYALTY = 0.15  # What each improvement already in an item adds to the appeal of putting the next there.
SAVES_UNTIL_DEPTH = 3  # Above this depth it keeps its improvements for something better than what it set out with.


def upgrade_value(view: View, item: KnownItem) -> float:
    """Return how much better a piece of gear is than what it would replace."""
    if item.gear is None or item.worn:
        return 0.0
    return item_worth(view, item) - sum(item_worth(view, old) for old in displaced_items(view, item.gear))


def tools_to_keep(view: View) -> list[KnownItem]:
    """List the few tools that are worth their places in a full pack."""
    tools = [item for item in inventory_of(view).items if item.tool and item_worth(view, item)]
    return sorted(tools, key=lambda item: (-item.plus, item.id))[:TOOLS_KEPT]


def build_of(view: View) -> tuple[str, ...]:
    """Return the ids of the hero's worn gear and tools, and of anything else that it has improved.

    The one into which it put most improvements is first. Among equals, the one that the bot thinks best is.
    """
    items = [item for item in inventory_of(view).items if item.worn or item.tool or item.invested]
    items.sort(key=lambda item: (-item.invested, -item_worth(view, item), item.id))
    return tuple(dict.fromkeys(item.kind.id for item in items if item.kind))


class Taste:
    """One bot's leanings, which follow from a seed, so that its games do not all come to the same build."""

    def __init__(self, seed: str) -> None:
        self._seed = seed

    def _liking(self, id: str) -> float:
        """Return how much it likes a skill or a kind of item, from 0.5 to 1.5."""
        return Rng.of(self._seed, "liking", id).between(50, 150) / 100

    def learn_skills(self, view: View) -> Iterator[Command]:
        """Yield skills to learn. Its likings aside, it prefers a high level, many ranks, and a low rank so far."""

        def appeal(node: SkillNode) -> float:
            return node.skill.level / 8 + node.skill.ranks / 2 - node.rank * 0.7 + 2 * self._liking(node.skill.id)

        if has_skill_points(view):
            learnable = sorted((node for node in skill_tree(view) if not node.refusal), key=appeal, reverse=True)
            yield from (Learn(node.skill.id) for node in learnable)

    def choose_treasure(self, view: View, treasury: Entity) -> Iterator[Command]:
        """Yield the things that a treasury shows, the greatest gain first."""

        def gain(item: KnownItem) -> float:
            if item.gear:
                return upgrade_value(view, item) * self._liking_of(item)
            return item_worth(view, item) * self._liking_of(item) / (1 + len(tools_to_keep(view)))

        on_show = sorted(treasures_on_show(view, treasury) or (), key=gain, reverse=True)
        yield from (ChooseTreasure(treasury, item.id) for item in on_show)

    def outfit(self, view: View) -> Iterator[Command]:
        """Yield commands to wear what is better, and then to improve what gains most by it."""

        def appeal(item: KnownItem) -> float:
            gain = item_worth(view, item, item.plus + 1) - item_worth(view, item)
            return gain * self._liking_of(item) * (1 + LOYALTY * item.invested) / (2 if _is_kit(view, item) else 1)

        carried = inventory_of(view)
        yield from (Equip(item.id) for item in carried.items if upgrade_value(view, item) > WORTH_CHANGING)
        if carried.improvements:
            in_use = [item for item in carried.items if item.worn] + tools_to_keep(view)
            is_early = progress(view).deepest < SAVES_UNTIL_DEPTH
            options = [item for item in in_use if item.improvable and not (is_early and _is_kit(view, item))]
            yield from (Improve(item.id) for item in sorted(options, key=appeal, reverse=True))

    def _liking_of(self, item: KnownItem) -> float:
        return self._liking(item.kind.id) if item.kind else 1.0


def _is_kit(view: View, item: KnownItem) -> bool:
    """Return whether an item is no better than one that the hero's class sets out with."""
    kit = view.kind.part(Kit)
    return bool(kit and item.kind and not item.marked and any(entry.item == item.kind.id for entry in kit.value))
