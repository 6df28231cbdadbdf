"""An example plugin: fuses. One is lit by an effect, burns down, and goes off unless a neighbour snuffs it.

It shows what a plugin can add to the rules: a component, a key for kinds, an effect, a condition, a system, a command,
the word that a player types for it, and a line of `examine`. Like all rules, it keeps its state in components, so it is
saved and replayed.
"""

from collections.abc import Iterator

from mud.plugin import (
    EXAMINE,
    VERBS,
    Command,
    Condition,
    Duration,
    Effect,
    Entity,
    Impact,
    KindPart,
    Narrated,
    Refusal,
    Registry,
    Tick,
    Verb,
    View,
    Zone,
    affect,
    cell_of,
    command,
    component,
    maker_of,
    near,
    part_of,
    perceive,
    report,
    spend,
)


@component
class BurningFuse:
    """The time at which an entity's lit fuse burns down."""

    until: Tick


class Fuse(KindPart):
    """The part that gives a kind a fuse, which the effect "light_fuse" lights."""

    key = "fuse"
    lasts: Duration
    effects: tuple[Effect, ...]
    """Applied to it when the fuse has burnt down."""


class LightFuse(Effect):
    """An effect that lights its target's fuse, if it has one that is not yet lit."""

    key = "light_fuse"

    def apply(self, zone: Zone, impact: Impact) -> None:
        fuse = part_of(zone, impact.target, Fuse)
        if fuse and not zone.has(impact.target, BurningFuse):
            zone.set(impact.target, BurningFuse(zone.now + fuse.lasts))
            report(zone, Narrated(impact.target, impact.target, "$actor's fuse begins to spit.", "warning"))


class FuseLit(Condition):
    """A condition: the subject's fuse is burning."""

    key = "fuse_lit"

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        return zone.has(subject, BurningFuse)


@command
class Snuff(Command):
    """A command to put out a burning fuse within reach."""


def _go_off(zone: Zone, entity: Entity) -> None:
    zone.remove(entity, BurningFuse)
    if fuse := part_of(zone, entity, Fuse):
        affect(zone, fuse.effects, maker_of(zone, entity), entity)


def _snuff(zone: Zone, actor: Entity, _: Snuff) -> None:
    cell = cell_of(zone, actor)
    burning = [other for other in near(zone, cell, 1) if zone.has(other, BurningFuse)] if cell else []
    if not burning:
        raise Refusal("No fuse is burning within reach.")
    zone.remove(burning[0], BurningFuse)
    report(zone, Narrated(actor, burning[0], "$actor [pinch|pinches] out $target's fuse.", "good"))
    spend(zone, actor)


def _describe(view: View, entity: Entity) -> Iterator[str]:
    if perceive(view, entity, BurningFuse):
        yield "Its fuse is burning. You could snuff it."
    elif perceive(view, entity, Fuse):
        yield "It has a fuse."


def register(registry: Registry) -> None:
    """Add the plugin to a game. The entry point in pyproject.toml names this function."""
    registry.component(BurningFuse)
    registry.strategy(KindPart, Fuse)
    registry.strategy(Effect, LightFuse)
    registry.strategy(Condition, FuseLit)
    # A system that runs only when one of its deadlines comes, so an unlit fuse costs nothing.
    registry.timer(BurningFuse, lambda fuse: fuse.until, _go_off, priority=50)
    registry.command(Snuff, _snuff)
    registry.hook(VERBS, lambda: [Verb("snuff", "", "Pinch out a fuse beside you.", lambda view, rest: Snuff())])
    registry.hook(EXAMINE, _describe)
