"""Reactions: what a hero's skills and gear do by themselves when it lands a blow, takes one, or kills.

They are to a hero what triggers are to a monster, but they come and go with what it wears, and grow with ranks and
improvements. Their harm lingers, as a burn does, so it is no blow and sets off no further reaction but a kill's.
"""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Model, Text
from mud.core.component import Entity, Percent
from mud.core.registry import Hook, Registry
from mud.grid.geometry import Cell
from mud.rules.abilities.shapes import blast_cells
from mud.rules.combat.health import Died, alive
from mud.rules.combat.hitbox import targets_in
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.base import Condition, Effect, all_hold, apply_effects, describe_effects
from mud.rules.effects.chains import spend_reaction
from mud.rules.effects.motion import Summoned
from mud.rules.heroes import PlayerHero
from mud.rules.sides import hostile, maker_of
from mud.rules.space import cell_of, touching
from mud.rules.zone import Zone

Moment = Literal["hit", "hurt", "kill"]

_OCCASIONS = {"hit": "when you hit", "hurt": "when you are hit", "kill": "when you kill"}


class Reaction(Model):
    """Something that a skill, a piece of gear or a mark does by itself in a fight."""

    on: Moment
    """When: the hero hurts a foe with any attack, is hurt by a foe, or kills one that was not summoned."""
    effects: Annotated[tuple[Effect, ...], Field(min_length=1)]
    """Applied to that foe and its cell."""
    radius: Annotated[int, Field(ge=0, le=6)] = 0
    """Above 0, they also fall on the other foes and the ground this near to it."""
    close: bool = False
    """The foe must be beside the hero."""
    when: tuple[Condition, ...] = ()
    """What must be true of the hero."""
    proviso: Text = ""
    """Its conditions as players read them, such as "in the dark"."""
    chance: Percent = 100
    """How often it happens, per cent."""
    more_often: Percent = 0
    """What each improvement, or each rank after the first, adds to the chance."""
    stronger: Annotated[int, Field(ge=0, le=200)] = 0
    """What each adds to the power of its effects, per cent."""

    def chance_at(self, steps: int) -> int:
        """Return its chance after this many improvements or further ranks."""
        return min(100, self.chance + self.more_often * steps)

    def power_at(self, steps: int) -> int:
        return 100 + self.stronger * steps

    def describe(self, catalog: Catalog, steps: int = 0) -> str:
        """Return a phrase for players, such as "when you hit (25%): slowed for 3 turns"."""
        occasion = [_OCCASIONS[self.on], "hand to hand" if self.close else "", self.proviso]
        chance = f" ({self.chance_at(steps)}%)" if self.chance_at(steps) < 100 else ""
        around = f", within {self.radius} of the foe" if self.radius else ""
        power = f", at {self.power_at(steps)}% strength" if self.power_at(steps) > 100 else ""
        return f"{' '.join(filter(None, occasion))}{chance}: {describe_effects(catalog, self.effects)}{around}{power}"

    def describe_growth(self) -> str:
        """Return what one more improvement or rank adds, as a phrase, or nothing."""
        gains = [self.more_often and f"+{self.more_often}% chance", self.stronger and f"+{self.stronger}% strength"]
        return ", ".join(gain for gain in gains if gain)


Reactions = Annotated[tuple[Reaction, ...], Field(max_length=4)]

# Each answer gives reactions, each with the number of improvements or further ranks that it has had.
REACTIONS: Hook[Callable[[Zone, Entity], Iterable[tuple[Reaction, int]]]] = Hook("which reactions this hero has")


def _react(zone: Zone, hero: Entity, moment: Moment, foe: Entity) -> None:
    here, there = cell_of(zone, hero), cell_of(zone, foe)
    if not here or not there or not alive(zone, hero) or not hostile(zone, hero, foe):
        return
    for reaction, steps in [each for source in zone.registry.answers(REACTIONS) for each in source(zone, hero)]:
        if reaction.on != moment or (reaction.close and not touching(zone, here, there)):
            continue
        due = all_hold(zone, reaction.when, hero) and zone.rng.chance(reaction.chance_at(steps))
        if due and spend_reaction(zone, hero):
            _apply(zone, hero, reaction, steps, foe, there)


def _apply(zone: Zone, hero: Entity, reaction: Reaction, steps: int, foe: Entity, at: Cell) -> None:
    maker, cells = maker_of(zone, hero), blast_cells(zone, at, reaction.radius)
    targets = targets_in(zone, maker, cells, "foes") if reaction.radius else [foe]
    apply_effects(zone, reaction.effects, maker, targets, cells, at, power=reaction.power_at(steps), lingering=True)


def _on_hurt(zone: Zone, hurt: Hurt) -> None:
    if hurt.amount and hurt.actor and not hurt.carried:
        if zone.has(hurt.actor, PlayerHero):
            _react(zone, hurt.actor, "hit", hurt.target)
        elif zone.has(hurt.target, PlayerHero):
            _react(zone, hurt.target, "hurt", hurt.actor)


def _on_death(zone: Zone, death: Died) -> None:
    if zone.has(death.killer.entity, PlayerHero) and not zone.has(death.actor, Summoned):
        _react(zone, death.killer.entity, "kill", death.actor)


def register(registry: Registry) -> None:
    registry.on(Hurt, _on_hurt)
    registry.on(Died, _on_death)
