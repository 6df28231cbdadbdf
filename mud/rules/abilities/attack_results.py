"""Landing an attack on some cells, so that none ever fails without a word."""

from collections.abc import Sequence

from mud.core.component import NOBODY, Entity
from mud.core.events import event
from mud.grid.geometry import Cell
from mud.rules.combat.hitbox import targets_hit, targets_in
from mud.rules.effects.base import Effect, apply_effects
from mud.rules.reports import ObservableEvent, Tone, report
from mud.rules.roles import STATES
from mud.rules.sides import Hits, Maker
from mud.rules.space import body_at
from mud.rules.states.definition import CombatMachine
from mud.rules.states.machines import traits_of
from mud.rules.zone import Zone


@event(name="hit_nothing")
class HitNothing(ObservableEvent):
    """An attack found no target in its cells. `target` is a body that was in the way, such as a friend, or NOBODY."""

    actor: Entity
    target: Entity
    name: str
    at: Cell

    def wording(self) -> str:
        return "$actor's $name is stopped by $target." if self.target else "$actor's $name misses."

    def tone(self, hero: Entity) -> Tone:
        return "faint"


@event(name="unaffected")
class Unaffected(ObservableEvent):
    """An attack reached a target and did nothing to it, as a stun does to one who is steady."""

    words = "$target [are|is] unaffected."
    target: Entity

    def tone(self, hero: Entity) -> Tone:
        return "faint"


def land_attack(
    zone: Zone,
    maker: Maker,
    name: str,
    effects: Sequence[Effect],
    hits: Hits,
    cells: Sequence[Cell],
    at: Cell,
    power: int = 100,
) -> list[Entity]:
    """Apply effects to `cells` and whoever is caught in them, and return those. Report it if nobody is affected.

    `name` is what the attack is called, and `at` is the cell where it was aimed or came down.
    """
    needs_a_target = any(effect.reach == "bodies" and effect.on == "target" for effect in effects)
    if needs_a_target and not targets_in(zone, maker, cells, hits):
        in_the_way = body_at(zone, at)
        is_clear = in_the_way == maker.entity or traits_of(zone, in_the_way, CombatMachine).state == STATES.duck
        report(zone, HitNothing(maker.entity, NOBODY if is_clear else in_the_way, name, at))
    targets = targets_hit(zone, maker, cells, hits)
    untouched = apply_effects(zone, effects, maker, targets, cells, at, power=power)
    if needs_a_target:
        for target in untouched:
            report(zone, Unaffected(target))
    return targets
