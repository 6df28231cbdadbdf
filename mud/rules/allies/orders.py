"""The orders that a hero gives its followers. They take no turn, and are heard anywhere on the floor."""

from collections.abc import Sequence
from typing import Literal

from mud.content.catalog import Catalog
from mud.core.component import NOBODY, Entity, command
from mud.core.errors import Refusal
from mud.core.registry import Registry
from mud.rules.allies.band import Duty, release, think_soon
from mud.rules.allies.following import is_badly_hurt
from mud.rules.effects.base import Effect, Impact, Result
from mud.rules.followers import Follower, followers_of
from mud.rules.perception.phrases import definite_name
from mud.rules.perception.sight import look_of, sees
from mud.rules.reports import tell
from mud.rules.sides import hostile
from mud.rules.space import cell_of
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone

Instruction = Literal["follow", "stay", "attack", "dismiss"]


@command(name="instruct")
class Instruct(FreeCommand):
    """The command to give an order to one follower or, with NOBODY, to all."""

    what: Instruction
    follower: Entity = NOBODY
    target: Entity = NOBODY  # For "attack".


def instruct(zone: Zone, hero: Entity, order: Instruct) -> None:
    band = followers_of(zone, hero)
    if not in_play(zone, hero):
        raise Refusal("Your run is over.")
    if not band or (order.follower and order.follower not in band):
        raise Refusal("That one does not follow you." if band else "Nobody follows you.")
    told = [order.follower] if order.follower else band
    if order.what == "dismiss":
        if len(told) > 1:
            raise Refusal("Say which one is to go.")
        release(zone, told[0])
        return
    if order.what == "attack":
        if zone.place.safe:
            raise Refusal("There is no fighting here.")
        if not sees(zone, hero, order.target) or not hostile(zone, hero, order.target):
            raise Refusal("You see no such foe.")
    whom = look_of(zone, hero, told[0]).name if len(told) == 1 else "your followers"
    if order.what == "attack":
        _assign(zone, told, quarry=order.target)
        tell(zone, hero, f"You set {whom} on {definite_name(look_of(zone, hero, order.target))}.")
    else:
        _assign(zone, told, stay=order.what == "stay")
        tell(zone, hero, f"You tell {whom} to {order.what}.")


def _assign(zone: Zone, followers: Sequence[Entity], *, stay: bool = False, quarry: Entity = NOBODY) -> None:
    for follower in followers:
        zone.set(follower, Duty(None, cell_of(zone, follower) if stay else None, quarry, quarry))
        think_soon(zone, follower)


def describe_duty(zone: Zone, follower: Entity) -> str:
    """Return what a follower is doing, in a word or two, after "turned" if it will turn back."""
    duty = zone.need(follower, Duty)
    if duty.quarry:
        doing = "attacking"
    elif duty.post:
        doing = "staying"
    elif duty.target:
        doing = "hanging back" if is_badly_hurt(zone, follower) else "fighting"
    else:
        doing = "following"
    return f"turned, {doing}" if zone.need(follower, Follower).side else doing


class SetFollowersOn(Effect):
    """Orders all the followers of whoever caused it to attack its target."""

    key = "set_followers_on"

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        band = followers_of(zone, impact.maker.entity)
        if not band or not hostile(zone, impact.maker.entity, impact.target):
            return Result.NO_EFFECT
        _assign(zone, band, quarry=impact.target)
        return None

    def describe(self, catalog: Catalog) -> str:
        return "sets your followers on it"


def register(registry: Registry) -> None:
    registry.command(Instruct, instruct)
    registry.strategy(Effect, SetFollowersOn)
