"""What a hero knows of its bargains, of an altar's offers, and of the rules of areas."""

from mud.core.component import Entity
from mud.rules.progression.area_rules import AreaRule, rules_of
from mud.rules.progression.bargains import Bargain, bargains_of, offers_at, why_no_bargain
from mud.view.view import View


def bargains_struck(view: View) -> list[Bargain]:
    return bargains_of(view._zone, view.hero)


def bargains_on_offer(view: View, altar: Entity) -> list[Bargain]:
    """List the bargains that the hero could strike now at an altar beside it."""
    zone, hero = view._zone, view.hero
    return [] if why_no_bargain(zone, hero, altar) else offers_at(zone, hero, altar)


def rules_here(view: View) -> list[AreaRule]:
    return rules_of(view.catalog, view.place.address.area)
