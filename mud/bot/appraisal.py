"""The bot's estimates of attacks and abilities, made from what `examine` would tell a person."""

from mud.rules.abilities.definition import Ability
from mud.rules.effects.damage import DamageEffect, Protect, StrikeEffect
from mud.rules.effects.motion import Leap
from mud.rules.effects.statuses import GiveStatus, Status
from mud.rules.items.using import Consumable
from mud.view.knowledge.character import progress
from mud.view.knowledge.items import KnownItem
from mud.view.seen import SeenCreature
from mud.view.view import View

POWER_PER_LEVEL = 0.08  # Roughly what levels and gear add to abilities.


def mean_damage(view: View, attacker: SeenCreature, target: SeenCreature) -> float:
    """Return the mean damage of one plain attack, allowing for misses."""
    odds = view.odds(attacker.id, target.id)
    return odds.chance * (odds.least + odds.most) / 200 if odds else 0.0


def expected_health_loss(view: View, foes: list[SeenCreature]) -> float:
    """Return the share of its health that the hero may lose by trading blows with each foe in turn."""
    turns = lost = 0.0
    for foe in foes:
        turns += (foe.health.current if foe.health else 0) / max(1.0, mean_damage(view, view.me, foe))
        lost += turns * max(2.0, mean_damage(view, foe, view.me))
    return lost / view.health.current


def ability_damage(view: View, ability: Ability, rank: int, foe: SeenCreature) -> float:
    """Estimate what an ability would do to one foe, in points of damage."""
    plain_damage, total = mean_damage(view, view.me, foe), 0.0
    present = {seen.status.id for seen in foe.statuses}
    blocked = {id for seen in foe.statuses for id in seen.status.blocks}
    for effect in ability.effects:
        if isinstance(effect, StrikeEffect):
            total += plain_damage * effect.percent / 100 * (2 if foe.unaware else 1)
        elif isinstance(effect, DamageEffect):
            total += sum(effect.amount) / 2 * (1 + POWER_PER_LEVEL * progress(view).level)
        elif isinstance(effect, GiveStatus) and effect.status not in present | blocked and not foe.unaware:
            total += _status_value(view, effect, foe, plain_damage)
    return min(total * (0.75 + rank / 4), 1.5 * foe.health.current) if foe.health else 0.0


def _status_value(view: View, effect: GiveStatus, foe: SeenCreature, plain_damage: float) -> float:
    """Estimate a status in points of damage. It is wasted on a foe that two plain attacks would kill."""
    if foe.health is None or foe.health.current <= 2 * plain_damage:
        return 0.0
    value = 3 * max(2.0, mean_damage(view, foe, view.me)) if _disables(view, effect) else plain_damage / 2
    return value * effect.chance / 100


def _disables(view: View, effect: GiveStatus) -> bool:
    """Return whether the effect's status takes control of its victim, as a stun does."""
    return view.catalog.get(Status, effect.status).state is not None


def interrupts(view: View, ability: Ability) -> bool:
    """Return whether the ability would break a foe's wind-up."""
    return any(isinstance(effect, GiveStatus) and _disables(view, effect) for effect in ability.effects)


def dodges(ability: Ability) -> bool:
    """Return whether the ability makes its user invulnerable for a moment."""
    return any(isinstance(effect, Protect) for effect in ability.effects)


def leaps(ability: Ability) -> bool:
    return any(isinstance(effect, Leap) for effect in ability.effects)


def has_any_tag(item: KnownItem, *tags: str) -> bool:
    return item.kind is not None and any(tag in item.kind.tags for tag in tags)


def has_any_effect(item: KnownItem, *effects: str) -> bool:
    use = item.kind.part(Consumable) if item.kind else None
    return use is not None and any(effect.key in effects for effect in use.effects)
