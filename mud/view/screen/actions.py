"""All that a key can be bound to. Help, the key map and the command palette are made from this table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell, heading, steps_between
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.activities.exploring import Explore
from mud.rules.activities.fighting import Fight
from mud.rules.activities.journeys import Travel, approach
from mud.rules.activities.resting import Rest
from mud.rules.activities.running import Run
from mud.rules.interact import Interact
from mud.rules.turns import Wait
from mud.rules.walking import Move
from mud.view.character import character_menu, skills_menu
from mud.view.examine import about_ability
from mud.view.finds import finds_menu
from mud.view.item_menus import inventory_menu, known_menu
from mud.view.menu import Aim, Choice, Menu, Show
from mud.view.prose import capital
from mud.view.screen.asking import CommandLine
from mud.view.screen.cursors import Looking
from mud.view.screen.help import Help, keys_menu
from mud.view.screen.menus import OpenMenu
from mud.view.screen.mode import Typed
from mud.view.screen.overview import Overview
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


def _verb(line: str) -> Do:
    return lambda screen, view: screen.hands.meaning_of(line, view)


def _always(outcome: object) -> Do:
    return lambda screen, view: outcome


def _moves(name: str, letter: str, pad: str) -> tuple[Action, Action]:
    step = DIRECTIONS[name]
    return (
        Action(name, (pad, letter), f"Step {name}", "Steps", _always(Move(step)), step),
        Action(f"run_{name}", (f"shift+{pad}", letter.upper()), f"Run {name}", "Runs", _always(Run(step)), step, True),
    )


def _aimed(ability: Ability) -> object:
    if not ability.shape.reach:
        return Cast(ability.id)
    return Aim(ability.name, ability, lambda cell, target: Cast(ability.id, cell, target))


def _shoot(screen: "Screen", view: View) -> object:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    return _aimed(view.attack)


def _interact(screen: "Screen", view: View) -> object:
    if not (thing := next((thing for thing in view.things if thing.prompt and thing.in_sight), None)):
        raise Refusal("There is nothing in sight to use.")
    return approach(view.zone, view.hero, thing.cell, Interact(thing.id))


def clicked(cell: Cell, view: View) -> object:
    """What a click on the map means."""
    if thing := next((thing for thing in view.things if thing.cell == cell and thing.prompt), None):
        return approach(view.zone, view.hero, cell, Interact(thing.id))
    if cell == view.cell:
        tile = view.tile(cell)
        return Typed(tile.stairs if tile and tile.stairs else "get")
    return Move(heading(view.cell, cell)) if steps_between(view.cell, cell) == 1 else Travel(cell)


def _abilities(view: View) -> Menu:
    choices = (
        Choice(
            capital(slot.ability.name),
            _aimed(slot.ability),
            str(n) * (n <= BAR_SLOTS),
            detail=tuple(about_ability(view, replace(slot, refusal=None))[1:]),
            refusal=slot.refusal,
        )
        for n, slot in enumerate(view.abilities, 1)
    )
    return Menu("Abilities", tuple(choices))


def use_slot(view: View, index: int) -> object:
    if index >= len(view.abilities):
        raise Refusal("You have no ability there yet.")
    slot = view.abilities[index]
    # In live time the last act may still be running its course, and will have by the time that this one's turn comes.
    if slot.refusal and (view.ready or slot.wait):
        raise Refusal(slot.refusal)
    if slot.ability.shape.reach == 1 and slot.ability.hits != "allies":
        beside = [foe for foe in view.foes if view.reaches(slot.ability, foe.cell)]
        if len(beside) == 1:  # There is nothing to choose.
            return Cast(slot.ability.id, beside[0].cell, beside[0].id)
    return _aimed(slot.ability)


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
    Action("explore", ("o",), "Explore", "Moving", _always(Explore())),
    Action("down", (">",), "Go downstairs", "Moving", _verb("down")),
    Action("up", ("<",), "Go upstairs", "Moving", _verb("up")),
    Action("wait", (".", "kp_begin"), "Wait a turn", "Moving", _always(Wait())),
    Action("rest", ("r",), "Rest", "Moving", _always(Rest())),
    Action("interact", (" ",), "Use or talk to", "Moving", _interact),
    Action("close", ("c",), "Close a door", "Moving", _verb("close")),
    Action("fight", ("tab",), "Fight nearest foe", "Fighting", _always(Fight())),
    Action("shoot", ("f",), "Aim your weapon", "Fighting", _shoot),
    Action("again", ("z",), "Repeat ability", "Fighting", _always(Typed("recast"))),
    Action("abilities", ("a",), "List abilities", "Fighting", _always(Show(_abilities))),
    Action("get", ("g", ","), "Pick up", "Items", _verb("get")),
    Action("inventory", ("i",), "Inventory", "Items", _always(Show(inventory_menu))),
    Action("use", ("q",), "Drink or read", "Items", _verb("use")),
    Action("equip", ("w",), "Wield or wear", "Items", _verb("equip")),
    Action("throw", ("t",), "Throw", "Items", _verb("throw")),
    Action("drop", ("d",), "Drop", "Items", _verb("drop")),
    Action("known", ("\\",), "Known items", "Items", _always(Show(known_menu))),
    Action("examine", ("x",), "Examine", "Knowing", Looking),
    Action("map", ("m", "X"), "Map of the floor", "Knowing", Overview),
    Action("seen", ("/",), "Items seen", "Knowing", _always(Show(finds_menu))),
    Action("search", ("ctrl+f",), "Search by name", "Knowing", lambda screen, view: CommandLine(screen, "find ")),
    Action("character", ("@",), "Character", "Knowing", _always(Show(character_menu))),
    Action("skills", ("s",), "Skills", "Knowing", _always(Show(skills_menu))),
    Action("quests", ("Q",), "Quests", "Knowing", _verb("quests")),
    Action("messages", ("p",), "Past messages", "Knowing", _history),
    Action("command", ("enter", ":"), "Type a command", "Game", lambda screen, view: CommandLine(screen)),
    Action("say", ("'", '"'), "Say something", "Game", lambda screen, view: CommandLine(screen, "say ")),
    Action("help", ("?", "f1"), "Help", "Game", lambda screen, view: Help(screen)),
    Action("keys", ("=",), "Change keys", "Game", lambda screen, view: Show(lambda view: keys_menu(screen))),
    Action("quit", ("S", "ctrl+c"), "Save and quit", "Game", _always(Typed("quit"))),
    *map(_ability, range(BAR_SLOTS)),
    *_STEPS,
    *_RUNS,
)
