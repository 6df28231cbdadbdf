"""All that a key can be bound to. Help, the key map and the command palette are made from this table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell
from mud.rules.abilities.casting import Cast
from mud.rules.turns import Wait
from mud.rules.walking import Move
from mud.view.character import character_menu, skills_menu
from mud.view.menu import Aim, Menu, Show
from mud.view.screen.asking import CommandLine
from mud.view.screen.cursors import Looking
from mud.view.screen.menus import OpenMenu
from mud.view.screen.mode import Typed
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

Do = Callable[["Screen", View], object]  # Like a `Meaning`, it changes nothing.

BAR_SLOTS = 9


@dataclass(frozen=True)
class Action:
    name: str  # As it is written in a key map's file.
    keys: tuple[str, ...]
    help: str
    topic: str
    do: Do
    step: Cell | None = None  # A cursor moves by the same keys as the hero.
    runs: bool = False


def _line(line: str) -> Do:
    return lambda screen, view: Typed(line)


def _moves(name: str, letter: str, pad: str) -> tuple[Action, Action]:
    step = DIRECTIONS[name]
    return (
        Action(name, (pad, letter), f"Step {name}", "Steps", lambda screen, view: Move(step), step),
        Action(
            f"run_{name}", (f"shift+{pad}", letter.upper()), f"Run {name}", "Runs", _line(f"run {name}"), step, True
        ),
    )


def use_slot(view: View, index: int) -> object:
    if index >= len(view.abilities):
        raise Refusal("You have no ability there yet.")
    slot = view.abilities[index]
    ability = slot.ability
    # In live time the last act may still be running its course, and will have by the time that this one's turn comes.
    if slot.refusal and (view.ready or slot.wait):
        raise Refusal(slot.refusal)
    if not ability.shape.reach:
        return Cast(ability.id)
    return Aim(f"{ability.name}:", ability, lambda cell, target: Cast(ability.id, cell, target))


def _ability(index: int) -> Action:
    number = str(index + 1)
    return Action(
        f"ability_{number}", (number,), f"Ability {number}", "Abilities", lambda _, view: use_slot(view, index)
    )


def _history(screen: "Screen", view: View) -> OpenMenu:
    return OpenMenu(screen, Show(lambda view: Menu("Messages", text=screen.log.history())), from_end=True)


_PAD = ("up", "right", "down", "left", "pageup", "pagedown", "end", "home")
_STEPS, _RUNS = zip(*map(_moves, DIRECTIONS, "kljhunby", _PAD), strict=True)

ACTIONS: tuple[Action, ...] = (
    Action("explore", ("o",), "Explore", "Moving", _line("explore")),
    Action("down", (">",), "Go down the stairs", "Moving", _line("down")),
    Action("up", ("<",), "Go up the stairs", "Moving", _line("up")),
    Action("wait", (".", "kp_begin"), "Wait a turn", "Moving", lambda screen, view: Wait()),
    Action("rest", ("r",), "Rest", "Moving", _line("rest")),
    Action("fight", ("tab",), "Fight the nearest", "Acting", _line("attack")),
    Action("get", ("g", ","), "Pick up", "Acting", _line("get")),
    Action("inventory", ("i",), "Inventory", "Acting", _line("inventory")),
    Action("examine", ("x",), "Examine", "Knowing", Looking),
    Action("character", ("@",), "Character", "Knowing", lambda screen, view: Show(character_menu)),
    Action("skills", ("s",), "Skills", "Knowing", lambda screen, view: Show(skills_menu)),
    Action("messages", ("p",), "Past messages", "Knowing", _history),
    Action("command", ("enter", ":"), "Type a command", "Game", lambda screen, view: CommandLine(screen)),
    Action("say", ("'", '"'), "Say something", "Game", lambda screen, view: CommandLine(screen, "say ")),
    Action("quit", ("S", "ctrl+c"), "Save and quit", "Game", _line("quit")),
    *map(_ability, range(BAR_SLOTS)),
    *_STEPS,
    *_RUNS,
)
