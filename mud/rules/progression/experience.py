"""Experience points, what a kill is worth, and what a new level gives."""

from bisect import bisect_right
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.core.component import Count, Entity, component
from mud.core.events import event
from mud.rules.combat.health import Died, Health, heal
from mud.rules.effects.base import Effect, Impact
from mud.rules.habitat import Boss
from mud.rules.kinds import KindPart, ValuePart, part_of
from mud.rules.progression.credit import credited_heroes, is_rewarded
from mud.rules.reports import ObservableEvent, Tone, report, tell
from mud.rules.stats import Modifier, Modifiers, ModifierTable, set_modifiers
from mud.rules.zone import Zone

MAX_LEVEL = 20
BOSS_WORTH = 8  # In ordinary monsters of its level.
OUTGROWN_LEVELS = 5  # A monster this many levels below a hero gives no experience.


@component(name="experience")
class Experience:
    """A hero's experience points, from which its level follows."""

    points: Count = 0  # All that it has ever earned.

    @property
    def level(self) -> int:
        return bisect_right(_THRESHOLDS, self.points)


class Level(ValuePart):
    """How dangerous a monster is, on about the scale of depth. It sets the experience that it gives."""

    key = "level"
    value: Annotated[int, Field(ge=1, le=100)]


class Growth(KindPart):
    """What a class gains with its levels, or a monster with those of the hero whom it follows."""

    key = "growth"
    gains: ModifierTable
    """What is added to its stats."""
    over: Annotated[int, Field(ge=1, le=MAX_LEVEL)] = 1
    """The gains are spread evenly over each run of this many levels."""


@event(name="levelled")
class Levelled(ObservableEvent):
    """A hero reached a new level."""

    actor: Entity
    level: int

    def wording(self) -> str:
        return "$actor [reach|reaches] level $level!"

    def tone(self, hero: Entity) -> Tone:
        return "good"


def experience_for_level(level: int) -> int:
    """Return the total experience at which a level is reached. A cleared floor is worth about one level."""
    return 14 * (level - 1) * (level + 1)


_THRESHOLDS = [experience_for_level(level) for level in range(1, MAX_LEVEL + 1)]


def experience_for_kill(zone: Zone, monster: Entity, hero: Entity) -> int:
    """Return what a monster is worth to a hero. It falls by thirds to nothing as the hero outgrows it."""
    level = part_of(zone, monster, Level)
    if level is None or not is_rewarded(zone, monster, hero):
        return 0
    full = (2 + 2 * level.value) * (BOSS_WORTH if part_of(zone, monster, Boss) else 1)
    ahead = zone.need(hero, Experience).level - level.value
    return full * max(0, min(3, OUTGROWN_LEVELS - ahead)) // 3


def _grow(zone: Zone, hero: Entity, growth: Growth, percent: int) -> None:
    """Apply a class's growth. A hero who grew faster under earlier content keeps what it has gained."""
    earned = {each.stat: each.flat for each in _level_modifiers(zone, hero) if each.flat > 0}
    set_modifiers(zone, hero, "level", growth.gains, percent)
    due = {each.stat: f"{each.percent:+}%" if each.percent else each.flat for each in _level_modifiers(zone, hero)}
    kept = {stat: flat for stat, flat in earned.items() if isinstance(now := due.get(stat, 0), int) and now < flat}
    set_modifiers(zone, hero, "level", due | kept)


def _level_modifiers(zone: Zone, hero: Entity) -> list[Modifier]:
    return [each for each in (zone.get(hero, Modifiers) or Modifiers(())).entries if each.source == "level"]


def gain_experience(zone: Zone, hero: Entity, points: int) -> None:
    """Add experience. On a new level, apply the class's growth and heal a quarter of the hero's health."""
    if not (old := zone.get(hero, Experience)) or not points:
        return
    zone.set(hero, new := Experience(min(old.points + points, 1_000_000_000)))
    if new.level > old.level:
        if growth := part_of(zone, hero, Growth):
            percent = -(-100 * (new.level - 1) // growth.over)  # Rounded up.
            _grow(zone, hero, growth, percent)
        heal(zone, hero, max(1, zone.need(hero, Health).maximum // 4))
        report(zone, Levelled(hero, new.level))


def on_death(zone: Zone, death: Died) -> None:
    earners = credited_heroes(zone, death)
    for hero in earners:
        # A share is more than an even split, so that playing in a party pays.
        gain_experience(zone, hero, -(-2 * experience_for_kill(zone, death.actor, hero) // (len(earners) + 1)))


class Teach(Effect):
    """Gives experience."""

    key = "experience"
    amount: Count
    """In points."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        tell(zone, impact.target, f"You gain {self.amount} experience.", "good")
        gain_experience(zone, impact.target, self.amount)

    def describe(self, catalog: Catalog) -> str:
        return f"{self.amount} experience"
