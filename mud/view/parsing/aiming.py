"""The choice of what an ability is aimed at, from a player's words or, with none, from who is in sight."""

from contextlib import suppress

from mud.core.errors import Refusal
from mud.rules.abilities.definition import Ability
from mud.view.knowledge.creatures import would_interrupt
from mud.view.parsing.targets import NamedTarget, find_target, without_leading
from mud.view.seen import SeenCreature
from mud.view.view import View


def choose_target(view: View, ability: Ability, words: str) -> NamedTarget:
    """Return the target that the words name. With none, it is the likeliest foe in reach or, for a boon, the hero."""
    if words:
        return _named_target(view, ability, without_leading(words, "at", "on"))
    if ability.hits == "allies":
        return find_target(view, "me")
    if not view.foes:
        raise Refusal("There is no foe in sight. Name a target or a direction.")
    in_reach = (foe for foe in likeliest_foes(view, ability) if view.reaches(ability, foe.cell))
    foe = next(in_reach, view.foes[0])
    return NamedTarget(foe.look.name, foe.cell, "foe", foe.id)


def _named_target(view: View, ability: Ability, words: str) -> NamedTarget:
    """Look for a name first among those whom the ability is meant for, so that `rat` is never the ration."""
    meant_for = "friend" if ability.hits == "allies" else "foe"
    with suppress(Refusal):
        if (target := find_target(view, words, (meant_for,), ability.shape.reach)).category == meant_for:
            return target
    return find_target(view, words, reach=ability.shape.reach)


def likeliest_foes(view: View, ability: Ability) -> list[SeenCreature]:
    """List the foes in sight: those whose wind-up the ability would break, most urgent first, then the nearest."""
    blows = sorted(view.wind_ups, key=lambda blow: (not (blow.threatens and view.cell in blow.cells), blow.ticks_left))
    winding_up = [foe for blow in blows for foe in view.foes if foe.id == blow.attacker]
    first = [foe for foe in winding_up if view.reaches(ability, foe.cell) and would_interrupt(view, ability, foe)]
    return first + [foe for foe in view.foes if foe not in first]
