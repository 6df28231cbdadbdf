"""The lamp that every hero carries in a game that has one, and how far it shines. `rules.light` works it."""

from typing import Literal, get_args

from mud.core.component import Count, Entity, component
from mud.grid.sight import MAX_SIGHT
from mud.rules.areas import Lighting, floor_at
from mud.rules.campaign import LampRules, campaign
from mud.rules.heroes import PlayerHero
from mud.rules.roles import STATS
from mud.rules.stats import stat
from mud.rules.zone import Zone

Shutter = Literal["bright", "dim", "shut"]
SHUTTERS: tuple[Shutter, ...] = get_args(Shutter)


@component(name="mud.lamp")
class Lamp:
    """The state of a hero's lamp. A hero without this component has a full one, set bright."""

    shutter: Shutter = "bright"
    burnt: Count = 0  # How much oil it lacks.


_FULL = Lamp()


class _Surroundings:
    """What the packs say of one zone's light. Every look asks."""

    def __init__(self, zone: Zone) -> None:
        self.rules = campaign(zone.catalog).lamp
        floor = floor_at(zone.catalog, zone.place.address)
        self.lighting: Lighting = floor.light if floor and not zone.place.safe else "lit"
        if not zone.place.region and self.rules:  # A map that a test has drawn.
            self.lighting = "dark"


def lighting_of(zone: Zone) -> Lighting:
    return zone.cache(_Surroundings).lighting


def lamp_rules(zone: Zone) -> LampRules | None:
    return zone.cache(_Surroundings).rules


def lamp_of(zone: Zone, hero: Entity) -> Lamp:
    return zone.get(hero, Lamp) or _FULL


def oil_left(zone: Zone, hero: Entity) -> int:
    rules = lamp_rules(zone)
    return max(0, rules.holds - lamp_of(zone, hero).burnt) if rules else 0


def shining(zone: Zone, entity: Entity) -> Shutter:
    """Return how an entity's lamp shines now. One with no oil, or no lamp, counts as shut."""
    return lamp_of(zone, entity).shutter if zone.has(entity, PlayerHero) and oil_left(zone, entity) else "shut"


def lamp_reach(zone: Zone, entity: Entity) -> int:
    """Return how many cells an entity's lamp lights. A bright one lights all that its bearer could see."""
    rules, shutter = lamp_rules(zone), shining(zone, entity)
    if rules is None or shutter == "shut":
        return 0
    reach = rules.dim_reach if shutter == "dim" else max(rules.bright_reach, stat(zone, entity, STATS.sight))
    if lighting_of(zone) == "gloom":
        reach = (reach + 1) // 2
    return max(1, min(MAX_SIGHT, reach + stat(zone, entity, STATS.lamp_reach)))
