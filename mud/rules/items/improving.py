"""Improvements: earning them, and spending one on a piece of gear or a tool."""

from dataclasses import replace

from mud.content.catalog import Catalog
from mud.core.component import Count, Entity, command, component
from mud.core.errors import Refusal
from mud.rules.effects.base import Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.items.equipment import Gear, apply_equipment, clinging, loosen, require_carried
from mud.rules.items.identification import item_name
from mud.rules.items.stacks import MAX_PLUS, Stack
from mud.rules.items.tools import SpentCharges, ToolPart
from mud.rules.kinds import part_of
from mud.rules.reports import MenuRequested, report, tell
from mud.rules.turns import FreeCommand
from mud.rules.zone import Zone


@component(name="improvements")
class Improvements:
    """The improvements that a hero has earned and not yet spent on an item."""

    count: Count


@component(name="mud.invested")
class Invested:
    """How many of an item's improvements heroes have put into it, as against those that it was found with."""

    count: Count


@command(name="improve")
class Improve(FreeCommand):
    """A command to spend one improvement on an item, which gains +1."""

    item: Entity


def unspent_improvements(zone: Zone, hero: Entity) -> int:
    return (zone.get(hero, Improvements) or Improvements(0)).count


def invested_in(zone: Zone, item: Entity) -> int:
    invested = zone.get(item, Invested)
    return invested.count if invested else 0


def is_improvable(zone: Zone, item: Entity) -> bool:
    gear = part_of(zone, item, Gear)
    can_grow = (gear and gear.improves) or part_of(zone, item, ToolPart) or clinging(zone, item)
    return bool(can_grow) and zone.need(item, Stack).plus < MAX_PLUS


def improve(zone: Zone, hero: Entity, command: Improve) -> None:
    """Add +1 to an item. That also fills a tool, and makes what clings let go."""
    require_carried(zone, hero, item := command.item)
    if not (unspent := unspent_improvements(zone, hero)):
        raise Refusal("You have nothing to improve it with.")
    if not is_improvable(zone, item):
        raise Refusal("That is as good as it will get.")
    stack = zone.need(item, Stack)
    zone.set(hero, Improvements(unspent - 1))
    zone.set(item, replace(stack, plus=stack.plus + 1))
    zone.set(item, Invested(invested_in(zone, item) + 1))
    zone.remove(item, SpentCharges)
    apply_equipment(zone, hero)
    tell(zone, hero, f"It takes a shine. You now have {item_name(zone, hero, item)}.", "good")
    loosen(zone, hero, item, clinging(zone, item))


class GrantImprovement(Effect):
    """An effect that lets a hero improve one item of the player's choice, now or later."""

    key = "improve"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(hero := impact.target, PlayerHero):
            zone.set(hero, Improvements(unspent_improvements(zone, hero) + 1))
            report(zone, MenuRequested(hero, "improve"))

    def describe(self, catalog: Catalog) -> str:
        return "improves one piece of gear or one tool for good"
