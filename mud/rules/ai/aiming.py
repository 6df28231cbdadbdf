"""How a monster judges whether an ability is worth using now, and on whom. It goes by the ability's first effect."""

from mud.core.component import Entity
from mud.grid.geometry import Cell, steps_between, within
from mud.rules.abilities.caster import why_unusable
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.abilities.shapes import Self, SingleTarget
from mud.rules.ai.mind import Thought
from mud.rules.ai.perception import allies_near
from mud.rules.combat.health import Health
from mud.rules.effects.base import Effect, Impact, all_hold
from mud.rules.effects.damage import Heal
from mud.rules.effects.motion import Leap, Push, Summon, Summoned
from mud.rules.effects.statuses import GiveStatus, active_status, is_immune
from mud.rules.sides import maker_of
from mud.rules.space import Position, touching

WORTH_HEALING = 70  # Per cent of health.


def useful_cast(thought: Thought, ability: Ability) -> Cast | None:
    """Return the command that would put an ability to good use now, or None."""
    zone, me, foe, shape = thought.zone, thought.entity, thought.foe, ability.shape
    if foe is None or not thought.visible:
        return None
    if ability.hits == "allies" or shape.key == Self.key:
        return _aim_help(thought, ability) if why_unusable(zone, me, ability.id) is None else None
    if (reach := shape.reach) and not within(thought.here, foe, reach):
        return None
    if why_unusable(zone, me, ability.id, foe):
        return None
    if not _would_have_effect(thought, ability.effects[0], thought.target, foe):
        return None
    # A bolt that an ally would stop is not thrown.
    if not isinstance(shape, SingleTarget) and foe not in shape.cells(zone, thought.here, foe):
        return None
    return Cast(ability.id, foe)


def _aim_help(thought: Thought, ability: Ability) -> Cast | None:
    """Aim a helpful ability at the worst hurt ally who needs it. One with a range or a radius is never for its user."""
    zone, me, shape = thought.zone, thought.entity, ability.shape
    radius = shape.reach or int(getattr(shape, "radius", 0))
    friends = allies_near(zone, me, thought.here, radius) if radius else [me]
    for friend in sorted(friends, key=lambda e: health.percent if (health := zone.get(e, Health)) else 100):
        cell = zone.need(friend, Position).cell
        reached = why_unusable(zone, me, ability.id, cell) is None and cell in shape.cells(zone, thought.here, cell)
        if reached and _would_have_effect(thought, ability.effects[0], friend, cell):
            return Cast(ability.id, cell)
    return None


def _would_have_effect(thought: Thought, effect: Effect, target: Entity, cell: Cell) -> bool:
    zone = thought.zone
    if effect.on == "self" or effect.reach != "bodies":
        target = thought.entity
    if not all_hold(zone, effect.when, target):
        return False
    match effect:
        case Heal():
            return (health := zone.get(target, Health)) is not None and health.percent < WORTH_HEALING
        case GiveStatus():
            return not active_status(zone, target, effect.status) and not is_immune(zone, target, effect.status)
        case Summon():
            return sum(each.by == thought.entity for each in zone.table(Summoned).values()) < effect.limit
        case Leap(away=True):
            return steps_between(thought.here, cell) <= 2
        case Leap():
            return effect.destination(zone, Impact(maker_of(zone, thought.entity), target, cell)) != thought.here
        case Push(pull=True):
            return not touching(zone, thought.here, cell)
    return True
