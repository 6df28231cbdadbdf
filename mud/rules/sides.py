"""Sides: who fights whom, who is spared, and who gets the credit for harm."""

from typing import Literal

from mud.core.component import NOBODY, Entity, Word, component, interned
from mud.core.registry import Registry
from mud.rules.factions import rival_kinds
from mud.rules.followers import Follower, leader_of
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import INIT_ENTITY, Identity, Kind, KindPart, ValuePart, kind_of
from mud.rules.save_hooks import REQUIRED_OF_HEROES
from mud.rules.zone import Zone

HEROES, MONSTERS = "heroes", "monsters"

Hits = Literal["foes", "allies", "all"]


@component(name="side")
class Side:
    """The team that a creature fights for. Creatures of different sides are hostile to each other."""

    name: Word


@component
class Maker:
    """The entity that is responsible for a blow, a status or a hazard, as a record that outlasts that entity."""

    entity: Entity = NOBODY
    name: Word = "something"  # As in "killed by NAME".
    side: Word = ""
    provoker: Entity = NOBODY  # The hero who set off the monster or trap that is responsible, if any.
    leader: Entity = NOBODY  # The hero whom the entity follows, if any.

    @property
    def culprit(self) -> Entity:
        """The hero, or ally of heroes, who caused or provoked the harm, or else NOBODY."""
        return (self.leader or self.entity) if self.side == HEROES else self.provoker


_cached_maker = interned(Maker)


class SidePart(ValuePart):
    """The side that it fights for. By default, classes are "heroes" and monsters are "monsters"."""

    key = "side"
    value: Word

    def attach(self, zone: Zone, entity: Entity) -> None:
        zone.set(entity, Side(self.value))


def side_of(zone: Zone, entity: Entity) -> str:
    """Return the name of an entity's side, or "" if it has none."""
    side = zone.get(entity, Side)
    return side.name if side else ""


def hostile(zone: Zone, a: Entity, b: Entity) -> bool:
    """Return whether two entities are on different sides, or are rivals. A thing with no side is hostile to nobody."""
    first, second = zone.get(a, Side), zone.get(b, Side)
    if first is None or second is None:
        return False
    return first.name != second.name or (first.name == MONSTERS and are_rivals(zone, a, b))


def are_rivals(zone: Zone, a: Entity, b: Entity) -> bool:
    """Return whether two monsters are of factions that are at war."""
    first, second = zone.get(a, Identity), zone.get(b, Identity)
    if first is None or second is None or second.kind not in rival_kinds(zone.catalog).get(first.kind, ()):
        return False
    return side_of(zone, a) == side_of(zone, b) == MONSTERS


def indefinite(name: str) -> str:
    """Put "a" or "an" before a name."""
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def maker_of(zone: Zone, entity: Entity) -> Maker:
    """Return the Maker that credits an entity with what it does."""
    kind = kind_of(zone, entity)
    if kind is None:
        return Maker(entity, side=side_of(zone, entity))
    name = zone.need(entity, Identity).name or (kind.name if kind.proper else indefinite(kind.name))
    return _cached_maker(entity, name, side_of(zone, entity), NOBODY, leader_of(zone, entity))


def spared(zone: Zone, maker: Maker, target: Entity) -> bool:
    """Return whether `target` is a hero or a follower whom this harm must skip, because of who is behind it.

    Players can't harm one another or one another's followers, even through what they leave behind or set off. A
    follower harms no hero and no other follower.
    """
    if maker.side != HEROES and maker.provoker == NOBODY:
        return False
    player = target if zone.has(target, PlayerHero) else leader_of(zone, target)
    return player != NOBODY and (target != maker.entity if maker.leader else player != maker.culprit)


def lets_bolts_by(zone: Zone, shooter: Entity, body: Entity) -> bool:
    """Return whether a bolt flies past a body: followers and heroes keep out of each other's line of fire."""
    led = zone.has(shooter, Follower) or zone.has(body, Follower)
    return led and side_of(zone, shooter) == side_of(zone, body)


def may_hit(zone: Zone, maker: Maker, target: Entity, hits: Hits) -> bool:
    """Return whether an attack or a blessing that is meant for `hits` reaches `target`.

    Things with no side, such as crates, count as foes. Only what is meant for allies reaches its own maker.
    """
    same_side = maker.side != "" and maker.side == side_of(zone, target)
    allied = target == maker.entity or (same_side and not are_rivals(zone, maker.entity, target))
    if hits == "allies":
        return allied
    return target != maker.entity and not spared(zone, maker, target) and (hits == "all" or not allied)


def _give_default_side(zone: Zone, entity: Entity, kind: Kind) -> None:
    if kind.section in ("class", "monster"):
        zone.set(entity, Side(HEROES if kind.section == "class" else MONSTERS))


def register(registry: Registry) -> None:
    registry.component(Side)
    registry.strategy(KindPart, SidePart)
    registry.hook(INIT_ENTITY, _give_default_side)
    registry.hook(REQUIRED_OF_HEROES, Side)
