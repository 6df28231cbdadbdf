"""Who fights whom, and who gets the credit."""

from typing import Literal

from mud.core.component import NOBODY, Entity, Word, component, interned
from mud.core.registry import Registry
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import INIT_ENTITY, Identity, Kind, KindPart, ValuePart, kind_of
from mud.rules.zone import Zone

HEROES, MONSTERS = "heroes", "monsters"

Hits = Literal["foes", "allies", "all"]


@component(name="side")
class Side:
    name: Word


@component
class Maker:
    """Whoever is behind a blow, a status or a hazard. It is a value, so it outlasts them."""

    entity: Entity = NOBODY
    name: Word = "something"  # As in "killed by NAME".
    side: Word = ""
    provoker: Entity = NOBODY  # For what a monster or a trap lets loose: the hero who set it off.

    @property
    def culprit(self) -> Entity:
        """Whoever of the heroes' side had a hand in it, or NOBODY."""
        return self.entity if self.side == HEROES else self.provoker


_maker = interned(Maker)


class SidePart(ValuePart):
    """Creatures of different sides fight. Classes are "heroes", and monsters "monsters", unless told."""

    key = "side"
    value: Word

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Side(self.value))


def side_of(zone: Zone, entity: Entity) -> str:
    side = zone.get(entity, Side)
    return side.name if side else ""


def hostile(zone: Zone, a: Entity, b: Entity) -> bool:
    first, second = zone.get(a, Side), zone.get(b, Side)
    return first is not None and second is not None and first.name != second.name


def indefinite(name: str) -> str:
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def maker_of(zone: Zone, entity: Entity) -> Maker:
    kind = kind_of(zone, entity)
    if kind is None:
        return Maker(entity, side=side_of(zone, entity))
    name = zone.need(entity, Identity).name or (kind.name if kind.proper else indefinite(kind.name))
    return _maker(entity, name, side_of(zone, entity))


def spared(zone: Zone, maker: Maker, target: Entity) -> bool:
    """Players can't harm one another, even through what they leave behind or set off."""
    by_a_player = maker.side == HEROES or maker.provoker != NOBODY
    return by_a_player and maker.culprit != target and zone.has(target, PlayerHero)


def may_hit(zone: Zone, maker: Maker, target: Entity, hits: Hits) -> bool:
    """Things with no side, such as crates, count as foes. Only a help for allies reaches its own maker."""
    allied = target == maker.entity or (maker.side != "" and maker.side == side_of(zone, target))
    if hits == "allies":
        return allied
    return target != maker.entity and not spared(zone, maker, target) and (hits == "all" or not allied)


def _outfit(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.acts:
        zone.set(entity, Side(HEROES if kind.section == "class" else MONSTERS))


def register(registry: Registry) -> None:
    registry.component(Side)
    registry.strategy(KindPart, SidePart)
    registry.hook(INIT_ENTITY, _outfit)
