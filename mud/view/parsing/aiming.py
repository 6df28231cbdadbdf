"""Choosing what an ability is aimed at, from a player's words or from none."""

from mud.core.errors import Refusal
from mud.rules.abilities.definition import Ability
from mud.rules.effects.base import Effect
from mud.rules.effects.motion import Push
from mud.rules.effects.statuses import GiveStatus, Immune, Status
from mud.rules.kinds import part_of
from mud.rules.stats import stat
from mud.view.parsing.targets import NamedTarget, find_target
from mud.view.seen import SeenCreature
from mud.view.view import View


def choose_target(view: View, ability: Ability, words: str) -> NamedTarget:
    """With no words: the likeliest foe that it can reach or, for a help, the hero."""
    if words:
        return find_target(view, words, reach=ability.shape.reach)
    if ability.hits == "allies":
        return find_target(view, "me")
    if not view.foes:
        raise Refusal("There is no foe in sight. Name a target or a direction.")
    reached = (foe for foe in likeliest_foes(view, ability) if view.reaches(ability, foe.cell))
    foe = next(reached, view.foes[0])
    return NamedTarget(foe.look.name, foe.cell, "foe", foe.id)


def likeliest_foes(view: View, ability: Ability) -> list[SeenCreature]:
    """The foes in sight. First come those whose wind-up it would break, the most pressing first; then the nearest."""
    blows = sorted(view.wind_ups, key=lambda blow: (not (blow.threatens and view.cell in blow.cells), blow.ticks_left))
    winding = [
        foe for blow in blows for foe in view.foes if foe.id == blow.attacker and view.reaches(ability, foe.cell)
    ]
    first = [foe for foe in winding if any(_interrupts(view, effect, foe) for effect in ability.effects)]
    return first + [foe for foe in view.foes if foe not in first]


def _interrupts(view: View, effect: Effect, foe: SeenCreature) -> bool:
    if isinstance(effect, GiveStatus):
        immune = part_of(view.zone, foe.id, Immune)
        holds = view.zone.catalog.get(Status, effect.status).state is not None
        return holds and not (immune and effect.status in immune.value)
    return isinstance(effect, Push) and not stat(view.zone, foe.id, "footing")
