"""A hero's followers in words, and the feuds of its foes."""

from mud.core.ticks import format_turns
from mud.rules.perception.phrases import bearing
from mud.view.descriptions.lists import condition_note, joined, listing, numbered_names
from mud.view.knowledge.followers import KnownFollower, enemies_of, own_followers
from mud.view.messages import Message
from mud.view.seen import SeenCreature
from mud.view.view import View


def describe_followers(view: View) -> list[Message]:
    """Return the line of `look` that says where the hero's followers are, and what each is doing."""
    if not (band := own_followers(view)):
        return []
    labels = numbered_names(each.name for each in band)
    return listing("Followers", [f"{label}, {_locate(view, each)}" for label, each in zip(labels, band, strict=True)])


def _locate(view: View, follower: KnownFollower) -> str:
    """Return a phrase such as "2 north (staying, 9/14)"."""
    if seen := follower.seen:
        return f"{bearing(view.cell, seen.cell)}{condition_note(seen)}"
    return f"out of sight ({follower.doing})"


def describe_service(follower: KnownFollower) -> str:
    """Say how strong a follower is, and how long it will follow."""
    term = "for good" if follower.ticks_left is None else f"for {format_turns(follower.ticks_left)} more"
    return f"Level {follower.level}, damage {follower.damage}. It follows you {term}."


def describe_loyalties(view: View, creature: SeenCreature) -> list[Message]:
    """Say whom a foe fights besides the hero, or on what terms a creature follows the hero."""
    if creature.hostile:
        enemies = enemies_of(view, creature)
        return [Message(f"It fights {joined(enemies)} on sight.")] if enemies else []
    return [Message(describe_service(each)) for each in own_followers(view) if each.id == creature.id]
