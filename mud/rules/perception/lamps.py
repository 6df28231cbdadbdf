"""The lamp that every hero carries in a game that has one, and how far it shines. `rules.light` works it."""

from typing import Literal, NamedTuple, get_args

from mud.core.component import Count, Entity, component
from mud.core.entities import Watcher
from mud.grid.sight import MAX_SIGHT
from mud.rules.areas import Lighting, floor_at
from mud.rules.campaign import LampRules, campaign
from mud.rules.heroes import PlayerHero
from mud.rules.kinds import Identity
from mud.rules.roles import STATS
from mud.rules.stats import Modifiers, stat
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


class _Beam(NamedTuple):
    """How one entity's lamp shines."""

    shutter: Shutter
    reach: int


_NO_BEAM = _Beam("shut", 0)


class _LampWatchers:
    """The watchers of how lamps shine. Every step burns oil, and few change the light."""

    def __init__(self, zone: Zone) -> None:
        self.watchers: list[Watcher] = []
        self._holds = rules.holds if (rules := lamp_rules(zone)) else 0
        zone.entities.watch(Lamp, self._on_lamp)

    def _on_lamp(self, hero: Entity, old: Lamp | None, new: Lamp | None) -> None:
        if not (old and new and old.shutter == new.shutter and (old.burnt < self._holds) == (new.burnt < self._holds)):
            for watcher in self.watchers:
                watcher(hero, old, new)


def watch_lamps(zone: Zone, watcher: Watcher) -> None:
    """Call `watcher` when a lamp's shutter is set, it goes out or it is lit again, but not when it only burns oil."""
    zone.cache(_LampWatchers).watchers.append(watcher)
    for hero, lamp in zone.table(Lamp).items():
        watcher(hero, None, lamp)


class _Beams:
    """A cache of how each hero's lamp shines. Sight, light and every frame ask."""

    def __init__(self, zone: Zone) -> None:
        self.of: dict[Entity, _Beam] = {}
        watch_lamps(zone, self._forget)
        for kind in (Modifiers, Identity, PlayerHero):
            zone.entities.watch(kind, self._forget)

    def _forget(self, entity: Entity, old: object, new: object) -> None:
        self.of.pop(entity, None)


def _shutter_in_effect(zone: Zone, hero: Entity) -> Shutter:
    return lamp_of(zone, hero).shutter if oil_left(zone, hero) else "shut"


def _beam_of(zone: Zone, entity: Entity) -> _Beam:
    beams = zone.cache(_Beams).of
    if entity in beams:
        return beams[entity]
    if not zone.has(entity, PlayerHero):
        return _NO_BEAM
    shutter = _shutter_in_effect(zone, entity)
    return beams.setdefault(entity, _Beam(shutter, _reach(zone, entity, shutter)))


def _reach(zone: Zone, hero: Entity, shutter: Shutter) -> int:
    rules = lamp_rules(zone)
    if rules is None or shutter == "shut":
        return 0
    reach = rules.dim_reach if shutter == "dim" else max(rules.bright_reach, stat(zone, hero, STATS.sight))
    if lighting_of(zone) == "gloom":
        reach = (reach + 1) // 2
    return max(1, min(MAX_SIGHT, reach + stat(zone, hero, STATS.lamp_reach)))


def shining(zone: Zone, entity: Entity) -> Shutter:
    """Return how an entity's lamp shines now. One with no oil, or no lamp, counts as shut."""
    return _beam_of(zone, entity).shutter


def lamp_reach(zone: Zone, entity: Entity) -> int:
    """Return how many cells an entity's lamp lights. A bright one lights all that its bearer could see."""
    return _beam_of(zone, entity).reach
