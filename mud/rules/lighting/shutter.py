"""A hero's lamp: setting its shutter, burning its oil, and filling it.

Oil burns with each step and attack, and not with time, so that nothing runs down while a player is idle or away.
"""

from bisect import bisect_left
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Entity, Percent, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.rules.abilities.casting import Released
from mud.rules.campaign import LampRules, campaign
from mud.rules.effects.base import Condition, Effect, Impact, Result
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived
from mud.rules.perception.lamps import Lamp, Shutter, lamp_of, lamp_rules, lighting_of, oil_left, shining
from mud.rules.perception.light import Brightness, light_on
from mud.rules.reports import tell
from mud.rules.roles import STATS
from mud.rules.space import Moved, cell_of
from mud.rules.stats import stat
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone

OPENING_DEEDS = 5  # Opening the shutter burns as much as this many steps, so that a glance by bright light is not free.
WARNINGS = (10, 25)  # Per cent of a full lamp, in order.


@command(name="mud.set_shutter")
class SetShutter(FreeCommand):
    """The command to set the shutter of the hero's lamp."""

    shutter: Shutter


def oil_percent(zone: Zone, hero: Entity) -> int:
    """Return how full a hero's lamp is, rounded up, so that 0 means empty."""
    rules = lamp_rules(zone)
    return _percent(rules, oil_left(zone, hero)) if rules else 0


def _percent(rules: LampRules, oil: int) -> int:
    return -(-100 * oil // rules.holds)


def change_oil(zone: Zone, hero: Entity, amount: int) -> int:
    """Add oil to a hero's lamp or take it, as far as there is room or oil. Return the change."""
    if not (rules := lamp_rules(zone)) or not zone.has(hero, PlayerHero):
        return 0
    lamp = lamp_of(zone, hero)
    old = max(0, rules.holds - lamp.burnt)
    new = max(0, min(rules.holds, old + amount))
    if new == old:
        return 0
    zone.set(hero, Lamp(lamp.shutter, rules.holds - new))
    if not new:
        tell(zone, hero, f"Your {rules.name} goes out. It has no {rules.fuel} left.", "warning")
    elif bisect_left(WARNINGS, _percent(rules, new)) < bisect_left(WARNINGS, _percent(rules, old)):
        tell(zone, hero, f"Your {rules.name} is low on {rules.fuel}: {oil_percent(zone, hero)}%.", "warning")
    return new - old


def _rate(rules: LampRules, shutter: Shutter) -> int:
    return rules.bright_burns if shutter == "bright" else rules.dim_burns if shutter == "dim" else 0


def _burn(zone: Zone, hero: Entity, deeds: int = 1) -> None:
    rules = lamp_rules(zone)
    if rules and lighting_of(zone) != "lit" and (rate := _rate(rules, shining(zone, hero))):
        whole, hundredths = divmod(deeds * rate * stat(zone, hero, STATS.oil_use), 100)
        change_oil(zone, hero, -whole - (hundredths > 0 and zone.rng.chance(hundredths)))


def _set_shutter(zone: Zone, hero: Entity, order: SetShutter) -> None:
    if not (rules := lamp_rules(zone)):
        raise Refusal("You carry no light.")
    if not in_play(zone, hero):
        raise Refusal("Your run is over.")
    lamp = lamp_of(zone, hero)
    if lamp.shutter == order.shutter:
        raise Refusal(f"Your {rules.name} is {order.shutter} already.")
    zone.set(hero, replace(lamp, shutter=order.shutter))
    empty = "" if oil_left(zone, hero) else f" It has no {rules.fuel}, and gives no light."
    tell(zone, hero, f"Your {rules.name} is now {order.shutter}.{empty}")
    if _rate(rules, order.shutter) > _rate(rules, lamp.shutter):
        _burn(zone, hero, OPENING_DEEDS)


def _on_step(zone: Zone, moved: Moved) -> None:
    if moved.origin:
        _burn(zone, moved.entity)


def _top_up(zone: Zone, arrived: Arrived) -> None:
    rules, hero = lamp_rules(zone), arrived.entity
    if rules and zone.place.safe and change_oil(zone, hero, max(0, rules.topped_up_to - oil_left(zone, hero))):
        tell(zone, hero, f"Somebody tops up your {rules.name}, to {oil_percent(zone, hero)}%.", "good")


class ChangeOil(Effect):
    """An effect that fills a hero's lamp, or drains it. On anything else it does nothing."""

    key = "oil"
    amount: Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
    """How much to add. Below 0, how much to take."""

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        rules, hero = lamp_rules(zone), impact.target
        if not rules or not (change := change_oil(zone, hero, self.amount * impact.power // 100)):
            return Result.NO_EFFECT
        what = f"{'gains' if change > 0 else 'loses'} {rules.fuel}, and is at {oil_percent(zone, hero)}%"
        tell(zone, hero, f"Your {rules.name} {what}.", "good" if change > 0 else "bad")
        return None

    def describe(self, catalog: Catalog) -> str:
        if not (rules := campaign(catalog).lamp):
            return ""
        share = max(1, round(100 * abs(self.amount) / rules.holds))
        return f"{'fills' if self.amount > 0 else 'drains'} {share}% of a {rules.name}"


class OilBelow(Condition):
    """The hero's lamp is less full than this."""

    key = "oil_below"
    percent: Percent
    """Per cent of a full one."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, PlayerHero) and oil_percent(zone, subject) < self.percent


class IsLit(Condition):
    """It stands in light."""

    key = "lit"
    brightly: bool = False
    """A dim lamp is not enough."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        wanted = Brightness.BRIGHT if self.brightly else Brightness.DIM
        return cell_of(zone, subject) is not None and light_on(zone, subject) >= wanted


def register(registry: Registry) -> None:
    registry.command(SetShutter, _set_shutter)
    registry.strategy(Effect, ChangeOil)
    registry.strategy(Condition, OilBelow, IsLit)
    registry.on_entity_with(PlayerHero, Moved, _on_step)
    registry.on(Released, lambda zone, released: _burn(zone, released.actor))
    registry.on(Arrived, _top_up)
