"""The effects that narrate and tag, and the conditions that depend on no other feature."""

from mud.core.component import Entity, Percent, Word
from mud.rules.combat.health import Health
from mud.rules.effects.base import Condition, Effect, Impact
from mud.rules.heroes import PlayerHero
from mud.rules.reports import Narrated, Tone, Wording, report
from mud.rules.states.machines import traits_of
from mud.rules.zone import Zone


class Narrate(Effect):
    """Shows a message to those who see it, as in "$actor [pull|pulls] at $target."."""

    key = "narrate"
    words: Wording
    """The message. `$actor` is whoever caused it. Of `[a|b]`, the first is for "you"."""
    tone: Tone = "plain"
    """How the message is coloured."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        report(zone, Narrated(impact.maker.entity, impact.target, self.words, self.tone))


class TagEffect(Effect):
    """Gives a tag, or takes it away."""

    key = "tag"
    tag: Word
    """Any word."""
    remove: bool = False
    """Takes the tag away instead."""

    def apply(self, zone: Zone, impact: Impact) -> None:
        if self.remove:
            zone.entities.untag(impact.target, self.tag)
        else:
            zone.entities.tag(impact.target, self.tag)


class Tagged(Condition):
    """It has this tag."""

    key = "tagged"
    tag: Word
    """A tag from its kind's `tags`, or from the effect "tag"."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.entities.has_tag(subject, self.tag)


class HealthBelow(Condition):
    """Its health is below this share of its maximum."""

    key = "health_below"
    percent: Percent
    """The share, per cent."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        health = zone.get(subject, Health)
        return health is not None and health.percent < self.percent


class IsHero(Condition):
    """It is a player's hero."""

    key = "hero"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, PlayerHero)


class Helpless(Condition):
    """It is unaware, or can't act."""

    key = "helpless"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        traits = traits_of(zone, subject)
        return traits.unaware or traits.locks
