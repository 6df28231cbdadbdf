"""Attacks and abilities."""

from mud.core.errors import Refusal
from mud.rules.abilities.casting import Cast, Strike
from mud.rules.activities.fighting import Attack, AutoFight
from mud.view.messages import Message
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import find_target, pick_by_name
from mud.view.seen import AbilitySlot
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


def _attack(view: View, rest: str) -> VerbResult:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    target = find_target(view, rest, reach=view.attack.shape.reach) if rest else choose_target(view, view.attack, "")
    return Attack(target.entity) if target.entity else Strike(target.cell)


def _hit(view: View, rest: str) -> VerbResult:
    return Strike(choose_target(view, view.attack, rest).cell)


def _ability_and_target(view: View, rest: str) -> tuple[AbilitySlot, str]:
    """The "at" may be left out, so the longest run of words that names an ability is taken for it."""
    words = rest.casefold().split()
    end = next((i for i, word in enumerate(words) if i and word in ("at", "on")), len(words))
    bar = {str(number): slot for number, slot in enumerate(view.abilities, 1)}
    while True:
        try:
            name = " ".join(words[:end])
            slot = bar.get(name) or pick_by_name(
                name, view.abilities, lambda slot: slot.ability.name, "You have no ability"
            )
            return slot, " ".join(word for i, word in enumerate(words[end:]) if i or word not in ("at", "on"))
        except Refusal:
            if (end := end - 1) == 0:
                raise


def _cast(view: View, rest: str) -> VerbResult:
    if not rest:
        names = ", ".join(slot.ability.name for slot in view.abilities)
        raise Refusal(f"Cast what? You have {names or 'no abilities'}.")
    slot, words = _ability_and_target(view, rest)
    ability = slot.ability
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
