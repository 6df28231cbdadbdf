"""The verbs that attack, and that use and list abilities."""

from contextlib import suppress

from mud.core.errors import Refusal
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.view.messages import Message
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import find_target, pick_by_name
from mud.view.seen import AbilitySlot
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

_BEFORE_TARGET = ("at", "on")


def _attack(view: View, rest: str) -> VerbResult:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    target = find_target(view, rest, reach=view.attack.shape.reach) if rest else choose_target(view, view.attack, "")
    return Attack(target.entity) if target.entity else Strike(target.cell)


def _hit(view: View, rest: str) -> VerbResult:
    return Strike(choose_target(view, view.attack, rest).cell)


def _ability_and_target(view: View, rest: str) -> tuple[AbilitySlot, str]:
    """Split "shield bash at rat" into the ability and the words for its target.

    The "at" may be left out, so the longest run of words that names an ability is taken as its name.
    """
    words = rest.casefold().split()
    longest = next((index for index in range(1, len(words)) if words[index] in _BEFORE_TARGET), len(words))
    for length in range(longest, 1, -1):
        with suppress(Refusal):
            return _find_ability(view, " ".join(words[:length])), _target_words(words[length:])
    return _find_ability(view, words[0]), _target_words(words[1:])


def _find_ability(view: View, name: str) -> AbilitySlot:
    """Return the hero's ability that has this name or number."""
    by_number = {str(number): slot for number, slot in enumerate(view.abilities, 1)}
    return by_number.get(name) or pick_by_name(
        name, view.abilities, lambda slot: slot.ability.name, "You have no ability"
    )


def _target_words(words: list[str]) -> str:
    return " ".join(words[1:] if words and words[0] in _BEFORE_TARGET else words)


def _cast(view: View, rest: str) -> VerbResult:
    if not rest:
        names = ", ".join(slot.ability.name for slot in view.abilities)
        raise Refusal(f"Cast what? You have {names or 'no abilities'}.")
    slot, words = _ability_and_target(view, rest)
    ability = slot.ability
    # A hero who must wait for its turn may be able to use it by then.
    if slot.refusal and (view.ready or view.place.safe):
        raise Refusal(slot.refusal)
    if not ability.shape.reach:
        return Cast(ability.id)
    target = choose_target(view, ability, words)
    return Cast(ability.id, target.cell, target.entity)


def _abilities(view: View, rest: str) -> list[Message]:
    lines = []
    for number, slot in enumerate(view.abilities, 1):
        ability = slot.ability
        facts = [
            ability.shape.describe(),
            f"{ability.cost} {view.energy.name}" if ability.cost and view.energy else "",
            f"{slot.charges} of {ability.charges} charges" if ability.charges > 1 else "",
        ]
        state = slot.refusal or "Ready."
        lines.append(Message(f"{number}. {ability.name}: {', '.join(filter(None, facts))}. {state}"))
    return lines or [Message("You have no abilities.")]


VERBS = (
    Verb(
        "attack",
        "[TARGET]",
        "Close in on a foe, and fight until it ends or you must choose.",
        _attack,
        ("a", "k", "kill"),
        "fighting",
    ),
    Verb("hit", "[TARGET]", "Strike one blow, from where you stand.", _hit, topic="fighting"),
    Verb(
        "fight", "", "Take one turn against the nearest foe.", lambda view, rest: AutoFight(), ("f",), topic="fighting"
    ),
    Verb(
        "cast",
        "ABILITY [at TARGET]",
        "Use an ability, by name or number, on the nearest foe unless told.",
        _cast,
        ("c",),
        "fighting",
    ),
    Verb("abilities", "", "List your abilities, and say which are ready.", _abilities, topic="fighting"),
)
