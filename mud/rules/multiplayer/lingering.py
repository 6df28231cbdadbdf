"""Disconnecting from a live game, and coming back. Neither may be a way to win a fight, or to lose one unfairly.

A hero whose player leaves a fight lingers in it for a few seconds. One who returns is sheltered for a few.
"""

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
    """The mark of a hero whose player has left during a fight, and who stays in it until this tick."""

    until: Tick


@component(name="returning")
class Returning:
    """The mark of a hero whose player has logged in again, and who is not yet back in its zone."""


@component(name="fell_alone")
class DiedWhileAway:
    """The death of a lingering hero, kept until its player can be told of it."""

    cause: Word
    depth: Count


@component(name="sheltered")
class Sheltered:
    """The mark of a hero who has just returned, and is invulnerable until this tick or until it acts."""

    until: Tick


@event(name="gone")
class LingerExpired:
    """A message to the Simulation: the hero has lingered long enough."""

    key: Word


def in_live_fight(zone: Zone, hero: Entity) -> bool:
    return zone.place.live and in_play(zone, hero) and not is_calm(zone, hero)


def linger(zone: Zone, hero: Entity) -> None:
    """Keep a hero in its zone for a few seconds after its player has left."""
    _end_shelter(zone, hero)
    if not zone.has(hero, Lingering):
        zone.set(hero, Lingering(zone.now + LINGER_TICKS))


def _stop_lingering(zone: Zone, hero: Entity) -> None:
    zone.remove(hero, Lingering)
    zone.outbox.append(LingerExpired(zone.need(hero, PlayerHero).key))


def _note_death(zone: Zone, ended: RunEnded) -> None:
    if zone.has(ended.hero, Lingering) and ended.ending.outcome == "died":
        zone.set(ended.hero, DiedWhileAway(ended.ending.cause, ended.ending.depth))


def _tell_of_death(zone: Zone, hero: Entity) -> None:
    if (died := zone.get(hero, DiedWhileAway)) and not zone.has(hero, Lingering):
        zone.remove(hero, DiedWhileAway)
        death = f"After you left the fight, you were {died.cause} at depth {died.depth}."
        tell(zone, hero, f"{death} Whatever you were not wearing lies there in your pack.", "warning")


def _on_return(zone: Zone, arrived: Arrived) -> None:
    hero = arrived.entity
    if zone.has(hero, Returning):
        zone.remove(hero, Returning)
        zone.remove(hero, Lingering)
        _tell_of_death(zone, hero)
        if zone.place.live and not zone.place.safe:
            zone.set(hero, Sheltered(zone.now + SHELTER_TICKS))
            protect(zone, hero, SHELTER_TICKS)
            seconds = SHELTER_TICKS // TICKS_PER_SECOND
            tell(zone, hero, f"No blow can land on you for {seconds} seconds, or until you act.")


def _end_shelter(zone: Zone, hero: Entity) -> None:
    if zone.has(hero, Sheltered):
        zone.remove(hero, Sheltered)
        protect(zone, hero, 0)


def _on_act(zone: Zone, act: Acted) -> None:
    if not isinstance(act.command, FreeCommand):
        _tell_of_death(zone, act.entity)  # To a player who came back before the hero had left.
        _end_shelter(zone, act.entity)


def register(registry: Registry) -> None:
    registry.component(Lingering, Returning, DiedWhileAway, Sheltered)
    registry.timer(Lingering, lambda stay: stay.until, _stop_lingering, priority=90)
    registry.timer(Sheltered, lambda shelter: shelter.until, _end_shelter, priority=90)
    registry.on(Arrived, _on_return)
    registry.on(RunEnded, _note_death)
    registry.on(Acted, _on_act)
