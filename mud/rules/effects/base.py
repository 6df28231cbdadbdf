"""The base classes of effects and conditions, and the functions that apply a list of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Literal

from mud.content.catalog import Catalog
from mud.content.model import Strategy
from mud.core.component import NOBODY, Entity, Percent
from mud.core.naming import known_as
from mud.grid.geometry import Cell
from mud.rules.combat.health import alive
from mud.rules.sides import Maker
from mud.rules.space import cell_of
from mud.rules.zone import Zone


@dataclass(frozen=True, slots=True)
class Impact:
    """One application of an effect: who caused it, and whom or which cell it lands on."""

    maker: Maker
    target: Entity  # NOBODY for an effect on the ground.
    cell: Cell
    power: int = 100  # Per cent. Ranks and stacks raise it.
    lingering: bool = False  # It comes from a status or a hazard, and not from a blow.
    thing: Entity = NOBODY  # The item or fixture that was used.


class Result(Enum):
    """The silent failures of `Effect.apply`. An attack that only fails in these ways is reported as `Unaffected`."""

    NO_EFFECT = auto()  # It did nothing, and the later effects go on.
    FOILED = auto()  # It did nothing, and the later effects skip this target.


@known_as("condition")
class Condition(Strategy):
    """A test that a pack picks by name, as in `{ is = "health_below", percent = 50 }`."""

    chosen_by: ClassVar[str] = "is"
    unless: bool = False
    """Negates the condition."""

    def test(self, zone: Zone, subject: Entity, thing: Entity) -> bool:
        """Return whether the condition holds for `subject`. `thing` is the item, fixture or person used, or NOBODY."""
        raise NotImplementedError


def all_hold(zone: Zone, conditions: Sequence[Condition], subject: Entity, thing: Entity = NOBODY) -> bool:
    """Return whether every condition holds for `subject`."""
    return not conditions or all(_holds(zone, condition, subject, thing) for condition in conditions)


def _holds(zone: Zone, condition: Condition, subject: Entity, thing: Entity) -> bool:
    """Return whether a condition holds. A plugin's that raises does not, even with `unless`, so it opens no lock."""
    return bool(zone.run_method(condition, lambda zone: condition.test(zone, subject, thing) != condition.unless))


@known_as("effect")
class Effect(Strategy):
    """A change to the world that a pack picks by name, as in `{ do = "heal", amount = 5 }`."""

    chosen_by: ClassVar[str] = "do"
    # Applied to each body that is caught, to each cell that is covered, or once, at the cell that was aimed at.
    reach: ClassVar[Literal["bodies", "cells", "once"]] = "bodies"

    on: Literal["target", "self"] = "target"
    """With "self" it is applied once, to whoever caused it."""
    chance: Percent = 100
    """How often it is applied, per cent."""
    when: tuple[Condition, ...] = ()
    """What must be true of whoever it is applied to."""

    def apply(self, zone: Zone, impact: Impact) -> Result | bool | None:
        """Apply the effect to `impact.target`, or to `impact.cell`, and return how that went.

        - None or True: it worked.
        - False: it failed and has reported why, as a miss does. The later effects of the list skip this target.
        - A `Result`: it did nothing, and has reported nothing.
        """
        raise NotImplementedError

    def why_wasted(self, zone: Zone, impact: Impact) -> str | None:
        """Return why the effect could do nothing to its target, if a hero can tell beforehand.

        An ability that begins with such an effect, and has one target, is then refused at no cost.
        """
        return None

    def destination(self, zone: Zone, impact: Impact) -> Cell | None:
        """Return where the effect would leave its maker, as far as the maker can tell, or None if it moves nobody.

        An effect that moves its maker overrides this, so that a hero is warned of harm there before using it.
        """
        return None

    def is_futile(self, zone: Zone, impact: Impact) -> bool:
        """Return whether the effect would plainly do nothing at its cell, so that a tool keeps its charge."""
        return False

    def describe(self, catalog: Catalog) -> str:
        """Return a phrase for players, such as "heals 10", or "" if it is not worth telling."""
        return ""


def apply_effects(
    zone: Zone,
    effects: Sequence[Effect],
    maker: Maker,
    targets: Sequence[Entity],
    cells: Sequence[Cell],
    aim: Cell,
    *,
    power: int = 100,
    lingering: bool = False,
    thing: Entity = NOBODY,
) -> list[Entity]:
    """Apply each effect in turn: to the `targets`, to the `cells`, or once at `aim`, as its `reach` says.

    Return the targets to which nothing happened, not even a reported miss.
    """
    missed: set[Entity] = set()
    touched: set[Entity] = set()
    for effect in effects:
        if effect.on == "self":
            receivers = [(maker.entity, cell_of(zone, maker.entity))]
        elif effect.reach == "bodies":
            receivers = [(target, cell_of(zone, target)) for target in targets if target not in missed]
        else:
            receivers = [(NOBODY, cell) for cell in (cells if effect.reach == "cells" else [aim])]
        for target, cell in receivers:
            if cell is None or (target and effect.reach == "bodies" and not alive(zone, target)):
                continue
            if not all_hold(zone, effect.when, target or maker.entity, thing) or not zone.rng.chance(effect.chance):
                continue
            result = zone.run_method(effect, effect.apply, Impact(maker, target, cell, power, lingering, thing))
            if result is False or result is Result.FOILED:
                missed.add(target)
            if not isinstance(result, Result):
                touched.add(target)
    return [target for target in targets if target not in touched]


def affect(
    zone: Zone,
    effects: Sequence[Effect],
    maker: Maker,
    target: Entity,
    *,
    power: int = 100,
    lingering: bool = False,
    thing: Entity = NOBODY,
) -> None:
    """Apply effects to one entity and the cell that it is in."""
    if cell := cell_of(zone, target):
        apply_effects(zone, effects, maker, [target], [cell], cell, power=power, lingering=lingering, thing=thing)


def describe_effects(catalog: Catalog, effects: Sequence[Effect]) -> str:
    """Return a list of effects as one phrase for players."""
    phrases = []
    for effect in effects:
        if phrase := effect.describe(catalog):
            on_self = " (self)" if effect.on == "self" else ""
            chance = f" ({effect.chance}%)" if effect.chance < 100 else ""
            phrases.append(phrase + on_self + chance)
    return ", ".join(phrases)


def format_span(span: tuple[int, int]) -> str:
    """Return a span as "3" or "3-5"."""
    return str(span[0]) if span[0] == span[1] else f"{span[0]}-{span[1]}"
