"""Choosing what an ability is aimed at, from a player's words or from none."""

from mud.core.errors import Refusal
from mud.rules.abilities.definition import Ability
from mud.view.targets import Target, find
from mud.view.view import View


def aim(view: View, ability: Ability, words: str) -> Target:
    """With no words: the nearest foe that it can reach or, for a help, the hero."""
    if words:
        return find(view, words, reach=ability.shape.reach)
    if ability.hits == "allies":
        return find(view, "me")
    if not view.foes:
        raise Refusal("There is no foe in sight. Name a target or a direction.")
    reached = (foe for foe in view.foes if ability.shape.reaches(view.zone, view.cell, foe.cell))
    foe = next(reached, view.foes[0])
    return Target(foe.look.name, foe.cell, "foe", foe.id)
