"""What the bot thinks gear, marks and tools are worth. Ten is about a point of damage."""

from mud.bot.tools import has_use_for
from mud.rules.abilities.reactions import Reaction
from mud.rules.ai.noise import Alarm
from mud.rules.effects.base import Effect
from mud.rules.effects.damage import DamageEffect
from mud.rules.effects.statuses import GiveStatus, Status
from mud.rules.roles import STATS
from mud.view.knowledge.items import KnownItem, gear_bonuses
from mud.view.view import View

# What gear is worth for each point of a stat, for each per cent of one, and for either of any other stat.
STAT_WORTH = {
    STATS.damage: 10,
    STATS.armour: 6,
    STATS.evasion: 1,
    STATS.accuracy: 0.8,
    STATS.max_energy: 1.5,
    STATS.stealth: 1,
    STATS.power: 0.3,
    STATS.sight: 1,
    STATS.footing: 2,
    STATS.silence: -40,
    STATS.dark_sight: 1.5,
    STATS.lamp_reach: 2.5,
    STATS.oil_use: -0.25,
}
PERCENT_WORTH = {
    STATS.damage: 0.8,
    STATS.max_health: 0.8,
    STATS.damage_taken: -0.9,
    STATS.move_speed: 0.4,
    STATS.speed: 1,
}
OTHER_WORTH = 0.05
UNKNOWN_MARK_WORTH = 3  # Most marks are good, so it tries one on, if the gear itself is about as good as its own.
TOOL_WORTH, TOOL_IMPROVEMENT_WORTH = 16, 7
OCCASION_SHARE = {"hit": 1.0, "hurt": 0.7, "kill": 0.4}  # How often each comes up, against landing a blow.


def item_worth(view: View, item: KnownItem, plus: int | None = None) -> float:
    """Estimate what it is worth to wear some gear or carry a tool, as it is or with another number of improvements."""
    plus = item.plus if plus is None else plus
    if item.gear is None:
        return TOOL_WORTH + TOOL_IMPROVEMENT_WORTH * plus if has_use_for(view, item) else 0.0
    bonuses = gear_bonuses(item.gear, plus, item.mark).items()
    worth = sum((PERCENT_WORTH if percent else STAT_WORTH).get(stat, OTHER_WORTH) * n for (stat, percent), n in bonuses)
    reactions = (*item.gear.reactions, *(item.mark.reactions if item.mark else ()))
    worth += sum(_reaction_worth(view, reaction, plus) for reaction in reactions)
    return worth + (UNKNOWN_MARK_WORTH if item.marked and not item.mark else 0)


def _reaction_worth(view: View, reaction: Reaction, plus: int) -> float:
    how_often = OCCASION_SHARE[reaction.on] * reaction.chance_at(plus) / 100 * (0.5 if reaction.when else 1)
    strength = reaction.power_at(plus) / 100 * (1.5 if reaction.radius else 1)
    return how_often * strength * sum(_effect_worth(view, effect) for effect in reaction.effects)


def _effect_worth(view: View, effect: Effect) -> float:
    """Estimate what it would be worth if this came of every blow. What harms the hero or rouses the floor is a cost."""
    if isinstance(effect, DamageEffect):
        return 5 * sum(effect.amount) * (-1 if effect.on == "self" else 1)
    if isinstance(effect, GiveStatus):
        status = view.catalog.get(Status, effect.status)
        return (60 if status.state else 20) * (-1 if status.harmful == (effect.on == "self") else 1)
    return -15 if isinstance(effect, Alarm) else 15
