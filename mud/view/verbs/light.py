"""The verbs for the hero's lamp, and for the lamps that stand around."""

from functools import partial

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.grid.geometry import STEPS, add, squared_distance, steps_between
from mud.rules.lighting.shutter import SetShutter
from mud.rules.lighting.standing_lamps import FixtureLamp, LampDeed, TendLamp, outcome_of
from mud.rules.perception.lamps import SHUTTERS
from mud.view.descriptions.light import LEVEL_WORDS, describe_lamp
from mud.view.knowledge.lamp import KnownLamp, is_dark, known_lamps, light_on_hero, own_lamp
from mud.view.parsing.targets import NamedTarget, find_among
from mud.view.verb import Verb, VerbResult
from mud.view.verbs.using import use_by_verb, verb_from_packs
from mud.view.view import View

_SYNONYMS = {"open": "bright", "on": "bright", "low": "dim", "close": "shut", "off": "shut"}


def _lamp(view: View, rest: str) -> VerbResult:
    if not (lamp := own_lamp(view)):
        raise Refusal("You carry no light.")
    if not (word := fold(rest)):
        here = (
            f"You are {LEVEL_WORDS[light_on_hero(view)]}."
            if is_dark(view)
            else "Here it is not needed, and burns none."
        )
        return f"{describe_lamp(view)} {here}"
    if not (fitting := [each for each in SHUTTERS if each.startswith(_SYNONYMS.get(word, word))]):
        raise Refusal(f"Your {lamp.name} can be bright, dim or shut.")
    return SetShutter(fitting[0])


def _tend(deed: LampDeed, view: View, rest: str) -> VerbResult:
    """Walk to the nearest standing lamp that the words name and the deed fits, and do it."""
    lamps = {lamp.cell: lamp for lamp in known_lamps(view) if outcome_of(lamp.part, deed)}
    if not lamps:
        raise Refusal(f"You know of nothing here to {deed}.")
    targets = [NamedTarget(lamp.name, lamp.cell, "ground") for lamp in lamps.values()]
    target = find_among(view, rest, targets, 1, "You know of no") if rest else targets[0]
    if target.cell not in lamps:
        raise Refusal(f"There is nothing there to {deed}.")
    return _walk_up_and(view, lamps[target.cell], TendLamp(target.cell, deed))


def _walk_up_and(view: View, lamp: KnownLamp, order: TendLamp) -> VerbResult:
    if steps_between(view.cell, lamp.cell) <= 1:
        return order
    if isinstance(lamp.part, FixtureLamp):
        return view.approach(lamp.cell, order)
    ground = [cell for step in STEPS if (tile := view.tile(cell := add(lamp.cell, step))) and tile.is_safe]
    if not ground:
        raise Refusal(f"You know of no way to the {lamp.name}.")
    nearest = min(ground, key=lambda cell: (cell not in view.sight, squared_distance(view.cell, cell)))
    return view.approach(nearest, order, beside=False)


def _deed(deed: LampDeed, view: View, rest: str) -> VerbResult:
    """Use whatever a pack has given this very word, such as a taper that is lit, or else tend a standing lamp."""
    if verb_from_packs(view, deed):
        try:
            return use_by_verb(deed, view, rest)
        except Refusal:
            if not any(outcome_of(lamp.part, deed) for lamp in known_lamps(view)):
                raise
    elif deed == "light" and not known_lamps(view):
        return use_by_verb(deed, view, rest)  # It says why not, and which verb would do.
    return _tend(deed, view, rest)


_verb = partial(Verb, topic="light", since=(0, 1, 1))

LAMP_VERB = _verb("lamp", "[bright | dim | shut]", "Set your lamp's shutter, which takes no time, or check it.", _lamp)

VERBS = (
    LAMP_VERB,
    _verb("light", "ITEM | THING", "Light something that you carry, or that stands here.", partial(_deed, "light")),
    _verb("snuff", "[THING]", "Put out a light that stands here, and take its fuel.", partial(_deed, "snuff")),
    _verb("break", "[THING]", "Break a light that stands here, and spill its fire.", partial(_deed, "break")),
)
