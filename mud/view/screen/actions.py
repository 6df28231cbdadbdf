"""All that a key can be bound to. Help, the key map and the command palette are made from this table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell, heading, steps_between
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.activities.exploring import Explore
from mud.rules.activities.fighting import AutoFight
from mud.rules.activities.resting import Rest
from mud.rules.activities.running import Run
from mud.rules.activities.travelling import Travel, approach
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.turns import Wait
from mud.view.descriptions.examine import describe_ability
from mud.view.knowledge.character import character_menu, skills_menu
from mud.view.menus.items import inventory_menu, known_items_menu
from mud.view.menus.menu import AimRequest, Choice, Menu, ShowMenu
from mud.view.menus.search import search_menu
from mud.view.messages import capital
from mud.view.screen.modes.cursors import ExamineCursor
from mud.view.screen.modes.floor_map import FloorMap
from mud.view.screen.modes.help import HelpPage, keys_menu
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import TypedLine
from mud.view.screen.modes.prompts import CommandLine
from mud.view.view import View

if TYPE_CHECKING:
    from mud.view.screen.screen import Screen

Do = Callable[["Screen", View], object]  # Like a `Meaning`, it changes nothing.

ABILITY_KEYS = 9


@dataclass(frozen=True)
class KeyAction:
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


def _moves(name: str, letter: str, pad: str) -> tuple[KeyAction, KeyAction]:
    step = DIRECTIONS[name]
    return (
        KeyAction(name, (pad, letter), f"Step {name}", "Steps", _always(Move(step)), step),
        KeyAction(
            f"run_{name}", (f"shift+{pad}", letter.upper()), f"Run {name}", "Runs", _always(Run(step)), step, True
        ),
    )


def _aimed(ability: Ability) -> object:
    if not ability.shape.reach:
        return Cast(ability.id)
    return AimRequest(ability.name, ability, lambda cell, target: Cast(ability.id, cell, target))


def _shoot(screen: "Screen", view: View) -> object:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    return _aimed(view.attack)


def _interact(screen: "Screen", view: View) -> object:
    if not (thing := next((thing for thing in view.things if thing.prompt and thing.in_sight), None)):
        raise Refusal("There is nothing in sight to use.")
    return approach(view.zone, view.hero, thing.cell, Interact(thing.id))


def click_outcome(cell: Cell, view: View) -> object:
    """What a click on the map means."""
    if thing := next((thing for thing in view.things if thing.cell == cell and thing.prompt), None):
        return approach(view.zone, view.hero, cell, Interact(thing.id))
    if cell == view.cell:
        tile = view.tile(cell)
        return TypedLine(tile.stairs if tile and tile.stairs else "get")
    return Move(heading(view.cell, cell)) if steps_between(view.cell, cell) == 1 else Travel(cell)


def _abilities(view: View) -> Menu:
    choices = (
        Choice(
            capital(slot.ability.name),
            _aimed(slot.ability),
            str(n) * (n <= ABILITY_KEYS),
            detail=tuple(describe_ability(view, replace(slot, refusal=None))[1:]),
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


def _ability(index: int) -> KeyAction:
    number = str(index + 1)
    return KeyAction(
        f"ability_{number}", (number,), f"Ability {number}", "Abilities", lambda _, view: use_slot(view, index)
    )


def _history(screen: "Screen", view: View) -> MenuMode:
    return MenuMode(screen, ShowMenu(lambda view: Menu("Messages", text=screen.log.history())), from_end=True)


_PAD = ("up", "right", "down", "left", "pageup", "pagedown", "end", "home")
_STEPS, _RUNS = zip(*map(_moves, DIRECTIONS, "kljhunby", _PAD), strict=True)

ACTIONS: tuple[KeyAction, ...] = (
    KeyAction("explore", ("o",), "Explore", "Moving", _always(Explore())),
    KeyAction("down", (">",), "Go downstairs", "Moving", _verb("down")),
    KeyAction("up", ("<",), "Go upstairs", "Moving", _verb("up")),
    KeyAction("wait", (".", "kp_begin"), "Wait a turn", "Moving", _always(Wait())),
    KeyAction("rest", ("r",), "Rest", "Moving", _always(Rest())),
    KeyAction("interact", (" ",), "Use or talk to", "Moving", _interact),
    KeyAction("close", ("c",), "Close a door", "Moving", _verb("close")),
    KeyAction("fight", ("tab",), "Fight nearest foe", "Fighting", _always(AutoFight())),
    KeyAction("shoot", ("f",), "Aim your weapon", "Fighting", _shoot),
    KeyAction("again", ("z",), "Repeat ability", "Fighting", _always(TypedLine("recast"))),
    KeyAction("abilities", ("a",), "List abilities", "Fighting", _always(ShowMenu(_abilities))),
    KeyAction("get", ("g", ","), "Pick up", "Items", _verb("get")),
    KeyAction("inventory", ("i",), "Inventory", "Items", _always(ShowMenu(inventory_menu))),
    KeyAction("use", ("q",), "Drink or read", "Items", _verb("use")),
    KeyAction("equip", ("w",), "Wield or wear", "Items", _verb("equip")),
    KeyAction("throw", ("t",), "Throw", "Items", _verb("throw")),
    KeyAction("drop", ("d",), "Drop", "Items", _verb("drop")),
    KeyAction("known", ("\\",), "Known items", "Items", _always(ShowMenu(known_items_menu))),
    KeyAction("examine", ("x",), "Examine", "Knowing", ExamineCursor),
    KeyAction("map", ("m", "X"), "Map of the floor", "Knowing", FloorMap),
    KeyAction("seen", ("/",), "Items seen", "Knowing", _always(ShowMenu(search_menu))),
    KeyAction("search", ("ctrl+f",), "Search by name", "Knowing", lambda screen, view: CommandLine(screen, "find ")),
    KeyAction("character", ("@",), "Character", "Knowing", _always(ShowMenu(character_menu))),
    KeyAction("skills", ("s",), "Skills", "Knowing", _always(ShowMenu(skills_menu))),
    KeyAction("quests", ("Q",), "Quests", "Knowing", _verb("quests")),
    KeyAction("messages", ("p",), "Past messages", "Knowing", _history),
    KeyAction("command", ("enter", ":"), "Type a command", "Game", lambda screen, view: CommandLine(screen)),
    KeyAction("say", ("'", '"'), "Say something", "Game", lambda screen, view: CommandLine(screen, "say ")),
    KeyAction("help", ("?", "f1"), "Help", "Game", lambda screen, view: HelpPage(screen)),
    KeyAction("keys", ("=",), "Change keys", "Game", lambda screen, view: ShowMenu(lambda view: keys_menu(screen))),
    KeyAction("quit", ("S", "ctrl+c"), "Save and quit", "Game", _always(TypedLine("quit"))),
    *map(_ability, range(ABILITY_KEYS)),
    *_STEPS,
    *_RUNS,
)
