"""Dropping out of a live game, and coming back. Neither may be a way to win a fight, or to lose one unfairly."""

from mud.core.component import Count, Entity, Word, component
from mud.core.events import event
from mud.core.registry import Registry
from mud.core.ticks import TICKS_PER_SECOND, Tick
from mud.rules.combat.hurtbox import protect
from mud.rules.heroes import PlayerHero
from mud.rules.movement.travel import Arrived
from mud.rules.progression.endings import RunEnded
from mud.rules.reports import tell
from mud.rules.turns import Acted, FreeCommand, in_play, is_calm
from mud.rules.zone import Zone

LINGER_TICKS = 5 * TICKS_PER_SECOND
SHELTER_TICKS = 5 * TICKS_PER_SECOND


@component(name="lingering")
class Lingering:
    until: Tick


@component(name="returning")
class Returning:
    """Logged in again, and not yet back in its zone."""


@component(name="fell_alone")
class DiedWhileAway:
    """It died while it lingered, so its player has yet to hear of it."""

    cause: Word
    depth: Count


@component(name="sheltered")
class Sheltered:
    until: Tick


@event(name="gone")
class LingerExpired:
    """A message to the Simulation: the hero has lingered long enough."""

    key: Word


def in_live_fight(zone: Zone, hero: Entity) -> bool:
    return zone.place.live and in_play(zone, hero) and not is_calm(zone, hero)


def linger(zone: Zone, hero: Entity) -> None:
    _expose(zone, hero)
    if not zone.has(hero, Lingering):
        zone.set(hero, Lingering(zone.now + LINGER_TICKS))


def _go(zone: Zone, hero: Entity) -> None:
    zone.remove(hero, Lingering)
    zone.outbox.append(LingerExpired(zone.need(hero, PlayerHero).key))


def _note_death(zone: Zone, ended: RunEnded) -> None:
    if zone.has(ended.hero, Lingering) and ended.ending.outcome == "died":
        zone.set(ended.hero, DiedWhileAway(ended.ending.cause, ended.ending.depth))


def _break_the_news(zone: Zone, hero: Entity) -> None:
    if (fell := zone.get(hero, DiedWhileAway)) and not zone.has(hero, Lingering):
        zone.remove(hero, DiedWhileAway)
        death = f"After you left the fight, you were {fell.cause} at depth {fell.depth}."
        tell(zone, hero, f"{death} Whatever you were not wearing lies there in your pack.", "warning")


def _shelter(zone: Zone, arrived: Arrived) -> None:
    hero = arrived.entity
    if zone.has(hero, Returning):
        zone.remove(hero, Returning)
        zone.remove(hero, Lingering)
        _break_the_news(zone, hero)
        if zone.place.live and not zone.place.safe:
            zone.set(hero, Sheltered(zone.now + SHELTER_TICKS))
            protect(zone, hero, SHELTER_TICKS)
            tell(
                zone,
                hero,
                f"No blow can land on you for {SHELTER_TICKS // TICKS_PER_SECOND} seconds, or until you act.",
            )


def _expose(zone: Zone, hero: Entity) -> None:
    if zone.has(hero, Sheltered):
        zone.remove(hero, Sheltered)
        protect(zone, hero, 0)


def _on_act(zone: Zone, act: Acted) -> None:
    if not isinstance(act.command, FreeCommand):
        _break_the_news(zone, act.entity)  # To a player who came back before the hero had left.
        _expose(zone, act.entity)


def register(registry: Registry) -> None:
    registry.component(Lingering, Returning, DiedWhileAway, Sheltered)
    registry.timer(Lingering, lambda stay: stay.until, _go, 90)
    registry.timer(Sheltered, lambda shelter: shelter.until, _expose, 90)
    registry.on(Arrived, _shelter)
    registry.on(RunEnded, _note_death)
    registry.on(Acted, _on_act)
