"""How the bot reads a foe's statuses: when to hold its blow, and what light to show."""

from mud.grid.geometry import steps_between
from mud.rules.effects.base import Effect
from mud.rules.effects.common import TagEffect
from mud.rules.effects.damage import Heal
from mud.rules.lighting.shutter import IsLit
from mud.rules.perception.lamps import Shutter
from mud.rules.roles import STATS
from mud.view.seen import SeenCreature
from mud.view.view import View

PARRYING = -75  # A status that takes this many per cent off all damage makes a blow a waste, or worse.


def is_parrying(foe: SeenCreature) -> bool:
    changes = (str(seen.status.modifiers.get(STATS.damage_taken, 0)).removesuffix("%") for seen in foe.statuses)
    return any(int(change) <= PARRYING for change in changes)


def shutter_against(view: View) -> Shutter | None:
    """Return the setting that a foe in sight calls for: dim to starve one, or a flash to dazzle one. Or return None."""
    for foe in view.foes:
        if _answers_to_light(foe, Heal):
            return "dim"
        if _answers_to_light(foe, TagEffect):
            is_steady = any(seen.status.blocks or seen.status.state for seen in foe.statuses)
            is_close = steps_between(view.cell, foe.cell) <= 2
            return "bright" if is_close and not is_steady else "dim"
    return None


def _answers_to_light(foe: SeenCreature, kind: type[Effect]) -> bool:
    """Return whether one of a foe's statuses has an effect of this class that depends on the foe's being lit."""
    effects = (effect for seen in foe.statuses for effect in seen.status.effects if isinstance(effect, kind))
    return any(isinstance(condition, IsLit) for effect in effects for condition in effect.when)
