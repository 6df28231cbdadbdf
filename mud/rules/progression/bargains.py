"""Bargains, and the altars that offer them. A bargain is a gain and a price, and a hero keeps both for good."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault, Name, Text
from mud.core.component import Command, Entity, Ref, Word, command, component
from mud.core.errors import Refusal
from mud.core.naming import known_as
from mud.core.registry import Registry
from mud.core.rng import Rng
from mud.rules.abilities.triggers import GAINED_TRIGGERS, Trigger, TriggerSource
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Kind, KindPart, part_of
from mud.rules.movement.interact import Interacted, UsePart, why_not_interact
from mud.rules.progression.traits import Term, Trait, set_traits
from mud.rules.reports import MenuRequested, report, tell
from mud.rules.save_hooks import IS_DISPOSABLE, REPAIR_HERO, LostValue, SavedEntity
from mud.rules.space import Position, cell_of, touching
from mud.rules.stats import Modifier
from mud.rules.turns import spend
from mud.rules.zone import Zone

MAX_BARGAINS = 3  # For one hero, so that the first that is offered is not always worth taking.
SOURCE = "bargained"  # Of modifiers, as in "bargained:ID/gain".


@known_as("bargain")
class Bargain(Definition):
    """A gain and a price that an altar may offer. A hero who agrees keeps both for good."""

    name: Name
    """As in "You strike NAME"."""
    description: Text = ""
    """Shown with its terms."""
    gain: Term
    """What the hero gets."""
    price: Term
    """What it costs."""

    def terms(self, catalog: Catalog) -> str:
        return f"Gain: {self.gain.describe(catalog)}. Price: {self.price.describe(catalog)}."


class Altar(KindPart):
    """The part that makes a fixture offer bargains, of which each hero may strike one. It also needs `use`."""

    key = "altar"
    offers: Annotated[int, Field(ge=1, le=9)] = 2
    """How many it shows. The seed picks them from every bargain that there is."""

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        for kind in (kind for kind in catalog.all(Kind).values() if kind.part(Altar) is self):
            if not (use := kind.part(UsePart)) or use.times != "repeatedly":
                yield (), 'a hero must be free to look and come back; add use = { prompt = "kneel" }, with no `times`'


@component
class StruckBargain:
    """A bargain that a hero has agreed to, and the altar at which it did."""

    bargain: Annotated[str, Ref("bargain")]
    altar: Entity


@component(name="mud.bargains")
class Bargains:
    """A hero's bargains, in the order in which they were struck."""

    struck: tuple[StruckBargain, ...] = ()


@command(name="strike_bargain")
class StrikeBargain(Command):
    """The command to agree to a bargain that an altar offers."""

    altar: Entity
    bargain: Word


def _struck(zone: Zone, hero: Entity) -> tuple[StruckBargain, ...]:
    bargains = zone.get(hero, Bargains)
    return bargains.struck if bargains else ()


def bargains_of(zone: Zone, hero: Entity) -> list[Bargain]:
    return [zone.catalog.get(Bargain, each.bargain) for each in _struck(zone, hero)]


def offers_at(zone: Zone, hero: Entity, altar: Entity) -> list[Bargain]:
    """Return what an altar shows a hero: nothing unless the hero is beside it, and nothing that the hero has."""
    part, cell, address = part_of(zone, altar, Altar), cell_of(zone, altar), zone.place.address
    if part is None or cell is None or not touching(zone, zone.need(hero, Position).cell, cell):
        return []
    rng = Rng.of(zone.place.seed, "altar", address.area, address.floor, *cell)
    held = {each.bargain for each in _struck(zone, hero)}
    return [each for each in rng.shuffled(zone.catalog.all(Bargain).values()) if each.id not in held][: part.offers]


def why_no_bargain(zone: Zone, hero: Entity, altar: Entity) -> str | None:
    """Return why a hero may strike no bargain at an altar, or None if it may."""
    struck = _struck(zone, hero)
    if any(each.altar == altar for each in struck):
        return "You have made your bargain here."
    if len(struck) >= MAX_BARGAINS:
        return f"No one can keep more than {MAX_BARGAINS} bargains."
    return why_not_interact(zone, hero, altar)


def _show_offers(zone: Zone, used: Interacted) -> None:
    hero, altar = used.actor, used.thing
    if not zone.has(hero, PlayerHero) or not part_of(zone, altar, Altar):
        return
    if reason := why_no_bargain(zone, hero, altar):
        tell(zone, hero, reason)
    elif offers_at(zone, hero, altar):
        report(zone, MenuRequested(hero, "altar", altar))
    else:
        tell(zone, hero, "It has nothing to offer you.")


def _strike(zone: Zone, hero: Entity, order: StrikeBargain) -> None:
    bargain = next((each for each in offers_at(zone, hero, order.altar) if each.id == order.bargain), None)
    if bargain is None:
        raise Refusal("That bargain is not on offer here.")
    if reason := why_no_bargain(zone, hero, order.altar):
        raise Refusal(reason)
    spend(zone, hero)
    zone.set(hero, Bargains((*_struck(zone, hero), StruckBargain(bargain.id, order.altar))))
    _apply(zone, hero)
    tell(zone, hero, f"You strike {bargain.name}. {bargain.terms(zone.catalog)}", "good")


def _traits(zone: Zone, hero: Entity) -> dict[str, Trait]:
    sides = ((each.id, {"gain": each.gain, "price": each.price}) for each in bargains_of(zone, hero))
    return {f"{id}/{side}": term for id, terms in sides for side, term in terms.items()}


def _apply(zone: Zone, hero: Entity) -> None:
    set_traits(zone, hero, SOURCE, _traits(zone, hero))


def _triggers(zone: Zone, entity: Entity) -> list[Trigger]:
    return [trigger for trait in _traits(zone, entity).values() for trigger in trait.triggers]


def _is_own_modifier(owner: SavedEntity, component: object, loss: LostValue) -> bool:
    return isinstance(loss.value, Modifier) and loss.value.source.startswith(f"{SOURCE}:")


def register(registry: Registry) -> None:
    registry.section("bargain", Bargain)
    registry.component(Bargains)
    registry.strategy(KindPart, Altar)
    registry.command(StrikeBargain, _strike)
    registry.on(Interacted, _show_offers)
    registry.hook(GAINED_TRIGGERS, TriggerSource(Bargains, _triggers))
    registry.hook(REPAIR_HERO, _apply)
    registry.hook(IS_DISPOSABLE, _is_own_modifier)
