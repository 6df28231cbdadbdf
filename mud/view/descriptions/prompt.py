"""Line mode's prompt: the standard one, or one that a player has written with codes such as %h."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mud.core.errors import Refusal
from mud.view.descriptions.light import lamp_in_prompt
from mud.view.knowledge.character import progress
from mud.view.view import View

MAX_PROMPT = 80  # Characters, as it is written.
_CODE = re.compile(r"%(.?)")


class PromptCode(NamedTuple):
    """What one letter after a percent sign stands for."""

    meaning: str
    value: Callable[[View], object]


PROMPT_CODES = {
    "h": PromptCode("health", lambda view: view.health.current),
    "H": PromptCode("full health", lambda view: view.health.maximum),
    "e": PromptCode("energy", lambda view: view.energy.current if view.energy else 0),
    "E": PromptCode("full energy", lambda view: view.energy.maximum if view.energy else 0),
    "v": PromptCode("vigour", lambda view: view.vigour),
    "g": PromptCode("money", lambda view: view.gold),
    "L": PromptCode("level", lambda view: progress(view).level),
    "x": PromptCode("experience", lambda view: progress(view).experience.current),
    "X": PromptCode("experience for the next level", lambda view: progress(view).experience.maximum),
    "d": PromptCode("depth", lambda view: view.place.depth),
    "p": PromptCode("place", lambda view: view.place.name),
    "l": PromptCode("your light, in the dark", lambda view: "".join(lamp_in_prompt(view))),
    "s": PromptCode("statuses", lambda view: ", ".join(each.status.name for each in view.statuses)),
    "%": PromptCode("a percent sign", lambda view: "%"),
}


def check_prompt(template: str) -> None:
    """Refuse a prompt that is too long, or has a code that means nothing."""
    if len(template) > MAX_PROMPT:
        raise Refusal(f"A prompt has at most {MAX_PROMPT} characters.")
    if unknown := [code[0] for code in _CODE.finditer(template) if code[1] not in PROMPT_CODES]:
        raise Refusal(f'"{unknown[0]}" is not a code. {describe_codes()}')


def describe_codes() -> str:
    return f"The codes are: {'; '.join(f'%{letter} {code.meaning}' for letter, code in PROMPT_CODES.items())}."


def prompt_for(view: View, template: str = "") -> str:
    """Return the prompt, such as "30/30 hp, 10/10 mana, burning > ". Its ending never changes: clients look for it."""
    if template:
        filled = _CODE.sub(lambda code: str(each.value(view)) if (each := PROMPT_CODES.get(code[1])) else "", template)
        return " ".join([*filled.rstrip("> ").split(), "> "])
    return view.once(_standard_prompt)


def _standard_prompt(view: View) -> str:
    health, energy = view.health, view.energy
    parts = [f"{health.current}/{health.maximum} hp"]
    if energy:
        parts.append(f"{energy.current}/{energy.maximum} {energy.name}")
    parts += lamp_in_prompt(view)
    parts += [each.status.name for each in view.statuses]
    return ", ".join(parts) + " > "
