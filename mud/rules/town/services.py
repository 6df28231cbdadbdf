"""The town's services as effects and conditions: the stash, restoring vigour, and the way to the town and back."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Fault
from mud.core.component import NOBODY, Entity, component
from mud.rules.areas import Depth, find_floor, floor_name_faults
from mud.rules.belongings import Held, contents
from mud.rules.campaign import AreaId, game_words
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.items.handling import Stash
from mud.rules.items.stacks import Container
from mud.rules.movement.travel import Destination, depart, home
from mud.rules.progression.endings import Feats, has_reached
from mud.rules.progression.recovery import MAX_VIGOUR, Recovery, start_recovery
from mud.rules.reports import MenuRequested, report
from mud.rules.zone import Zone

STASH_SIZE = 40


@component(name="waymark")
class Waymark:
    """The place that a hero left on last going home, to which the effect "back" returns."""

    place: Destination


def stash_of(zone: Zone, hero: Entity) -> Entity:
    return next((held for held in contents(zone, hero) if zone.has(held, Stash)), NOBODY)


def ensure_stash(zone: Zone, hero: Entity) -> None:
    """Give a hero a stash, on first arriving in the town."""
    if zone.place.safe and zone.has(hero, PlayerHero) and not stash_of(zone, hero):
        zone.entities.create(Stash(), Container(STASH_SIZE), Held(hero))


class OpenStash(Effect):
    """An effect that shows a hero its own stash. The fixture must have the tag "stash"."""

    key = "stash"

    def apply(self, zone: Zone, impact: Impact) -> None:
        report(zone, MenuRequested(impact.target, "container", stash_of(zone, impact.target)))


class RestoreVigour(Effect):
    """An effect that gives a hero all the vigour that it can hold."""

    key = "vigour"

    def apply(self, zone: Zone, impact: Impact) -> None:
        start_recovery(zone, impact.target, MAX_VIGOUR)

    def describe(self, catalog: Catalog) -> str:
        return "restores all vigour"


class GoHome(Effect):
    """An effect that takes a hero to the game's start, and marks the place that it left."""

    key = "home"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if zone.has(hero := impact.target, PlayerHero) and not zone.place.safe:
            zone.set(hero, Waymark(Destination(zone.place.address, impact.cell)))
            depart(zone, hero, home(zone.catalog))

    def describe(self, catalog: Catalog) -> str:
        return game_words(catalog).going_home


class GoBack(Effect):
    """An effect that takes a hero back to the place marked by "home", and clears the mark."""

    key = "back"

    def apply(self, zone: Zone, impact: Impact) -> None:
        if mark := zone.get(impact.target, Waymark):
            zone.remove(impact.target, Waymark)
            depart(zone, impact.target, mark.place)


class HasWaymark(Condition):
    """A condition: the hero has a place to go "back" to."""

    key = "marked"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, Waymark)


class IsWeary(Condition):
    """A condition: the subject has used up at least half of the vigour that it can hold."""

    key = "weary"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        recovery = zone.get(subject, Recovery)
        return recovery is not None and recovery.vigour <= MAX_VIGOUR // 2


class IsInTown(Condition):
    """A condition: the subject is in a safe place."""

    key = "in_town"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.place.safe


class HasReachedDepth(Condition):
    """A condition: the hero has been at least this deep."""

    key = "reached"
    depth: Annotated[Depth, Field(ge=1)] | None = None
    """Which floor. By default it is the first of the area."""
    area: AreaId | None = None
    """Which area, if not the main descent."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        if self.area is None:
            return (feats := zone.get(subject, Feats)) is not None and feats.deepest >= (self.depth or 0)
        return has_reached(zone, subject, find_floor(zone.catalog, self.area, self.depth))

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if self.area or self.depth is None:
            yield from floor_name_faults(catalog, self.area, self.depth)
