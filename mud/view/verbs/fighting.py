"""The verbs that attack, and that use and list abilities."""

from contextlib import suppress

from mud.core.errors import Refusal
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.rules.perception.phrases import definite_name
from mud.view.messages import Message, capital
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import NamedTarget, find_target, pick_by_name, without_leading
from mud.view.seen import AbilitySlot
from mud.view.verb import Verb, VerbResult
from mud.view.view import View

_BEFORE_TARGET = ("at", "on")


def _attack(view: View, rest: str) -> VerbResult:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    target = _find_victim(view, rest)
    if target.category == "me":
        raise Refusal("You can't attack yourself.")
    return Attack(target.entity) if target.entity else Strike(target.cell)


def _hit(view: View, rest: str) -> VerbResult:
    return Strike(_find_victim(view, rest).cell)


def _find_victim(view: View, words: str) -> NamedTarget:
    """Return what a plain attack is aimed at. It may be any cell, but by name it is never an item or a door."""
    if not words:
        return choose_target(view, view.attack, "")
    words, reach = without_leading(words, "at"), view.attack.shape.reach
    with suppress(Refusal):
        if (target := find_target(view, words, ("foe",), reach)).category == "foe":
            return target
    return find_target(view, words, ("foe", "friend", "fixture", "person"), reach, "You see no foe called")


def _fight(view: View, rest: str) -> VerbResult:
    if rest and view.foes and _find_victim(view, rest).entity != view.foes[0].id:
        raise Refusal(
            f"Fight takes on the nearest foe, {definite_name(view.foes[0].look)}. To choose, use attack or hit."
        )
    return AutoFight()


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
    if not rest or rest.casefold().split()[0] in _BEFORE_TARGET:
        names = ", ".join(slot.ability.name for slot in view.abilities)
        raise Refusal(f"Cast what? You have {names or 'no abilities'}.")
    slot, words = _ability_and_target(view, rest)
    ability = slot.ability
    # A hero who must wait for its turn may be able to use it by then.
    if slot.refusal and (view.ready or view.place.safe):
        raise Refusal(slot.refusal)
    if not ability.shape.reach:
        if words and choose_target(view, ability, words).cell not in (
            view.cell,
            *view.covered_cells(ability, view.cell),
        ):
            raise Refusal(f"{capital(ability.name)} can't be aimed, and would not reach there. Leave out the target.")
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
    Verb("fight", "", "Take one turn against the nearest foe.", _fight, ("f",), topic="fighting"),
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
