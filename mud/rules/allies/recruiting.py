"""How packs give a hero followers: by turning a monster, by making one, or with its class."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Duration, Fault
from mud.core.component import NOBODY, Entity, Ref, component
from mud.core.registry import Registry
from mud.core.ticks import format_turns
from mud.grid.geometry import Cell
from mud.rules.allies.band import MAX_TEMPORARY, join, kind_level, why_no_room
from mud.rules.combat.health import Died, Health, heal
from mud.rules.effects.base import Condition, Effect, Impact, Result
from mud.rules.followers import Follower, lasting_followers
from mud.rules.habitat import Boss
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Kind, KindPart, ValuePart, kind_of, part_of
from mud.rules.movement.travel import Arrived, is_bound_to_floor
from mud.rules.progression.experience import Experience, experience_for_kill, gain_experience
from mud.rules.reports import tell
from mud.rules.roles import STATS
from mud.rules.sides import hostile, side_of
from mud.rules.space import Position, cells_outward, danger, entities_at, is_free, spawn
from mud.rules.stats import stat
from mud.rules.zone import Zone

_MonsterId = Annotated[str, Ref("monster")]
_Time = Annotated[Duration, Field(ge=1)]


def _hero_behind(zone: Zone, impact: Impact) -> Entity:
    hero = impact.maker.culprit
    return hero if zone.has(hero, PlayerHero) else NOBODY


def _until(zone: Zone, lasts: int | None, impact: Impact) -> int | None:
    return None if lasts is None else zone.now + lasts * impact.power // 100


def _how_long(lasts: int | None) -> str:
    return "for good" if lasts is None else f"for {format_turns(lasts)}"


class Turn(Effect):
    """Makes a monster follow the hero who caused it. A boss or a quest's target is never turned."""

    key = "turn"
    lasts: _Time | None = None
    """How long before it turns back. With none it never does, and the hero has the experience that it was worth."""
    below: Annotated[int, Field(ge=1, le=100)] = 100
    """It works only on one that has at most this share of its health, per cent."""

    def why_wasted(self, zone: Zone, impact: Impact) -> str | None:
        hero, monster = _hero_behind(zone, impact), impact.target
        kind, health = kind_of(zone, monster), zone.get(monster, Health)
        if kind is None or kind.section != "monster" or not hostile(zone, hero, monster):
            return "Only a foe can be turned."
        if is_bound_to_floor(zone, monster):
            return "That one will not be turned."
        if self.lasts is None and not stat(zone, monster, STATS.move_speed):
            return "It can't walk, so it could not follow you."
        if reason := why_no_room(zone, hero, lasting=self.lasts is None):
            return reason
        if health and health.percent > self.below:
            return f"It will not listen until it is down to {self.below}% of its health."
        return None

    def apply(self, zone: Zone, impact: Impact) -> Result | None:
        hero, monster = _hero_behind(zone, impact), impact.target
        if self.why_wasted(zone, impact):
            return Result.FOILED
        side = "" if self.lasts is None else side_of(zone, monster)
        earned = experience_for_kill(zone, monster, hero) if self.lasts is None else 0
        join(zone, monster, Follower(hero, zone.need(hero, Experience).level, _until(zone, self.lasts, impact), side))
        gain_experience(zone, hero, earned)
        return None

    def describe(self, catalog: Catalog) -> str:
        whom = "a foe" if self.below == 100 else f"a foe that is down to {self.below}% health"
        return f"turns {whom} to your side {_how_long(self.lasts)}"


def enlist(zone: Zone, hero: Entity, kind: str, near: Cell, until: int | None = None) -> None:
    """Make a new follower near a cell, grown to its hero's level. Tell the hero if it has no room for one."""
    if reason := why_no_room(zone, hero, lasting=until is None):
        tell(zone, hero, reason, "faint")
        return
    here = zone.need(hero, Position).cell
    free = (each for each in cells_outward(zone, near) if each != here and is_free(zone, each))
    if cell := next((each for each in free if not danger(zone, NOBODY, each)), None):
        follower = spawn(zone, kind, cell)
        since_level = min(kind_level(zone, follower), zone.need(hero, Experience).level)
        join(zone, follower, Follower(hero, since_level, until))
        if zone.has(follower, Health):
            heal(zone, follower, 1_000_000)


class Enlist(Effect):
    """Makes new followers for the hero who caused it, of that hero's level: a freed captive, or help that is called."""

    key = "enlist"
    reach = "once"
    kind: _MonsterId
    """What it makes."""
    count: Annotated[int, Field(ge=1, le=MAX_TEMPORARY)] = 1
    """How many."""
    lasts: _Time | None = None
    """How long before they vanish. With none, they follow for good."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        hero = _hero_behind(zone, impact)
        if not hero and not impact.maker.side:  # The ground or a builder caused it, for whoever stands there.
            hero = next((each for each in entities_at(zone, impact.cell) if zone.has(each, PlayerHero)), NOBODY)
        for _ in range(self.count if hero else 0):
            enlist(zone, hero, self.kind, impact.cell, _until(zone, self.lasts, impact))

    def describe(self, catalog: Catalog) -> str:
        several = f"{self.count} of the " if self.count > 1 else "one of the "
        return f"brings {several}{catalog.get(Kind, self.kind).name} kind to follow you {_how_long(self.lasts)}"

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if catalog.get(Kind, self.kind).part(Boss):
            yield ("kind",), f'"{self.kind}" is a boss, and a boss follows nobody'


@component(name="mud.retinue_due")
class RetinueDue:
    """The mark of a hero whose retinue is to be made when it next arrives on a map."""


class Retinue(ValuePart):
    """The monsters that follow a new hero of this class, as far as its `max_followers` allows."""

    key = "retinue"
    value: Annotated[tuple[_MonsterId, ...], Field(max_length=4)]

    def attach(self, zone: Zone, entity: Entity) -> None:
        if zone.has(entity, PlayerHero):
            zone.set(entity, RetinueDue())


def _muster_retinue(zone: Zone, arrived: Arrived) -> None:
    hero = arrived.entity
    if zone.has(hero, RetinueDue):
        zone.remove(hero, RetinueDue)
        for kind in retinue.value if (retinue := part_of(zone, hero, Retinue)) else ():
            enlist(zone, hero, kind, zone.need(hero, Position).cell)


def _renew_retinue(zone: Zone, death: Died) -> None:
    """Have a hero who outlives its death wake with a new retinue, if it has nobody left.

    Otherwise a class that fights through followers could be left with only cleared floors, and a boss.
    """
    hero, outlives = death.actor, zone.place.shared or zone.place.casual
    if outlives and zone.has(hero, PlayerHero) and part_of(zone, hero, Retinue) and not lasting_followers(zone, hero):
        zone.set(hero, RetinueDue())


class IsFollower(Condition):
    """It follows a hero."""

    key = "follower"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, Follower)


class CanLead(Condition):
    """It is a hero who has room for another lasting follower."""

    key = "can_lead"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, PlayerHero) and not why_no_room(zone, subject, lasting=True)


def register(registry: Registry) -> None:
    registry.component(RetinueDue)
    registry.strategy(Effect, Turn, Enlist)
    registry.strategy(Condition, IsFollower, CanLead)
    registry.strategy(KindPart, Retinue)
    registry.on(Died, _renew_retinue)
    registry.on(Arrived, _muster_retinue, 50)
