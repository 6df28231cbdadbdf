"""The table of all that a key can do. The key map, the help page and the command palette are made from it.

To add a menu with a key, write a function from a View to a Menu (`view/menus/search.py` is a short one), and add a row
to ACTIONS, at the end of this file:

    KeyAction("journal", ("J",), "Journal", "Knowing", _opens(journal_menu)),

Then add the key to the table in docs/playing.md, and renew the pictures of the help page and the keys menu with
`UPDATE_SNAPSHOTS=1 pytest tests/view/screen/test_snapshots.py`. Tests check both.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell, heading, steps_between
from mud.rules.abilities.casting import Cast
from mud.rules.abilities.definition import Ability
from mud.rules.activities.exploring import Explore
from mud.rules.activities.fighting import AutoFight
from mud.rules.activities.resting import Rest
from mud.rules.activities.running import Run
from mud.rules.activities.travelling import Travel
from mud.rules.lighting.shutter import SetShutter
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.movement.ways import GoThrough
from mud.rules.perception.lamps import SHUTTERS
from mud.rules.turns import Wait
from mud.view.descriptions.examine import describe_ability
from mud.view.knowledge.lamp import own_lamp
from mud.view.menus.character import character_menu, skills_menu
from mud.view.menus.followers import orders_menu
from mud.view.menus.items import inventory_menu, known_items_menu, tools_menu
from mud.view.menus.menu import AimRequest, Choice, Menu, ShowMenu
from mud.view.menus.search import search_menu
from mud.view.messages import capital
from mud.view.screen.keys.keymap import Bindable
from mud.view.screen.modes.cursors import ExamineCursor
from mud.view.screen.modes.floor_map import FloorMap
from mud.view.screen.modes.help import HelpPage, keys_menu
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import RunLine, ScreenContext
from mud.view.screen.modes.prompts import CommandLine
from mud.view.view import View

# What pressing a key would do now. Like a `Meaning`, it only returns the outcome, and changes nothing.
KeyHandler = Callable[[ScreenContext, View], object]

ABILITY_KEYS = 9


@dataclass(frozen=True)
class KeyAction(Bindable):
    """One row of ACTIONS: a name, default keys, a line of help, a topic, and what pressing the key does."""

    outcome: KeyHandler


def _always(outcome: object) -> KeyHandler:
    return lambda screen, view: outcome


def _opens(make_menu: Callable[[View], Menu | None]) -> KeyHandler:
    return _always(ShowMenu(make_menu))


def _verb(line: str) -> KeyHandler:
    """Return a handler that does what a line command does."""
    return lambda screen, view: screen.sink.meaning_of(line, view)


def _step_action(direction: str, arrow: str, letter: str) -> KeyAction:
    step = DIRECTIONS[direction]
    return KeyAction(direction, (arrow, letter), f"Step {direction}", "Steps", _always(Move(step)), step=step)


def _run_action(direction: str, arrow: str, letter: str) -> KeyAction:
    step, keys = DIRECTIONS[direction], (f"shift+{arrow}", letter.upper())
    return KeyAction(f"run_{direction}", keys, f"Run {direction}", "Runs", _always(Run(step)), step=step, runs=True)


def _cast_or_aim(ability: Ability) -> Cast | AimRequest:
    """Return the command that uses an ability or, if it needs a target, the request to aim it."""
    if not ability.shape.reach:
        return Cast(ability.id)
    return AimRequest(ability.name, ability, lambda cell, target: Cast(ability.id, cell, target))


def _shoot(screen: ScreenContext, view: View) -> object:
    if view.place.safe:
        raise Refusal("There is no fighting here.")
    return _cast_or_aim(view.attack)


def _next_shutter(screen: ScreenContext, view: View) -> SetShutter:
    if not (lamp := own_lamp(view)):
        raise Refusal("You carry no light.")
    return SetShutter(SHUTTERS[(SHUTTERS.index(lamp.shutter) + 1) % len(SHUTTERS)])


def _interact(screen: ScreenContext, view: View) -> object:
    if not (thing := next((thing for thing in view.things if thing.prompt and thing.in_sight), None)):
        raise Refusal("There is nothing in sight to use.")
    return view.approach(thing.cell, Interact(thing.id))


def click_outcome(cell: Cell, view: View) -> object:
    """Return what a click on a cell does: use what is there, take a way out, pick up, step or travel."""
    if thing := next((thing for thing in view.things if thing.cell == cell and thing.prompt), None):
        return view.approach(cell, Interact(thing.id))
    if cell == view.cell:
        tile = view.tile(cell)
        return RunLine(tile.stairs if tile and tile.stairs else "enter" if cell in view.ways else "get")
    if (way := view.ways.get(cell)) and way.walk_in:
        return view.approach(cell, GoThrough(), beside=False)
    return Move(heading(view.cell, cell)) if steps_between(view.cell, cell) == 1 else Travel(cell)


def _abilities_menu(view: View) -> Menu:
    choices = (
        Choice(
            capital(slot.ability.name),
            _cast_or_aim(slot.ability),
            str(n) if n <= ABILITY_KEYS else "",
            detail=tuple(describe_ability(view, replace(slot, refusal=None))[1:]),
            refusal=slot.refusal,
        )
        for n, slot in enumerate(view.abilities, 1)
    )
    return Menu("Abilities", tuple(choices))


def _use_ability(view: View, index: int) -> object:
    if index >= len(view.abilities):
        raise Refusal("You have no ability there yet.")
    slot = view.abilities[index]
    # In live time the hero may only be busy with its last act, which will be over by this one's turn.
    if slot.refusal and (view.ready or slot.wait):
        raise Refusal(slot.refusal)
    if slot.ability.shape.reach == 1 and slot.ability.hits != "allies":
        beside = [foe for foe in view.foes if view.reaches(slot.ability, foe.cell)]
        if len(beside) == 1:  # There is nothing to choose.
            return Cast(slot.ability.id, beside[0].cell, beside[0].id)
    return _cast_or_aim(slot.ability)


def _ability_action(index: int) -> KeyAction:
    number = str(index + 1)
    return KeyAction(
        f"ability_{number}", (number,), f"Ability {number}", "Abilities", lambda _, view: _use_ability(view, index)
    )


def _message_history(screen: ScreenContext, view: View) -> MenuMode:
    return MenuMode(screen, ShowMenu(lambda view: Menu("Messages", text=screen.log.history())), from_end=True)


# Each direction, with its arrow or numpad key and its letter.
_MOVEMENT_KEYS = (
    ("north", "up", "k"),
    ("east", "right", "l"),
    ("south", "down", "j"),
    ("west", "left", "h"),
    ("northeast", "pageup", "u"),
    ("southeast", "pagedown", "n"),
    ("southwest", "end", "b"),
    ("northwest", "home", "y"),
)

ACTIONS: tuple[KeyAction, ...] = (
    KeyAction("explore", ("o",), "Explore", "Moving", _always(Explore())),
    KeyAction("down", (">",), "Go downstairs", "Moving", _verb("down")),
    KeyAction("up", ("<",), "Go upstairs", "Moving", _verb("up")),
    KeyAction("wait", (".", "kp_begin"), "Wait a turn", "Moving", _always(Wait())),
    KeyAction("rest", ("r",), "Rest", "Moving", _always(Rest())),
    KeyAction("interact", (" ",), "Use or talk to", "Moving", _interact),
    KeyAction("close", ("c",), "Close a door", "Moving", _verb("close")),
    KeyAction("shutter", ("v",), "Set your shutter", "Moving", _next_shutter),
    KeyAction("fight", ("tab",), "Fight nearest foe", "Fighting", _always(AutoFight())),
    KeyAction("shoot", ("f",), "Aim your weapon", "Fighting", _shoot),
    KeyAction("again", ("z",), "Repeat ability", "Fighting", _always(RunLine("recast"))),
    KeyAction("abilities", ("a",), "List abilities", "Fighting", _opens(_abilities_menu)),
    KeyAction("order", ("F",), "Order followers", "Fighting", _opens(orders_menu)),
    KeyAction("get", ("g", ","), "Pick up", "Items", _verb("get")),
    KeyAction("inventory", ("i",), "Inventory", "Items", _opens(inventory_menu)),
    KeyAction("use", ("q",), "Use an item", "Items", _verb("use")),
    KeyAction("tools", ("e",), "Use a tool", "Items", _opens(tools_menu)),
    KeyAction("equip", ("w",), "Wield or wear", "Items", _verb("equip")),
    KeyAction("throw", ("t",), "Throw", "Items", _verb("throw")),
    KeyAction("drop", ("d",), "Drop", "Items", _verb("drop")),
    KeyAction("known", ("\\",), "Known items", "Items", _opens(known_items_menu)),
    KeyAction("examine", ("x",), "Examine", "Knowing", ExamineCursor),
    KeyAction("map", ("m", "X"), "Map of the floor", "Knowing", FloorMap),
    KeyAction("seen", ("/",), "Items seen", "Knowing", _opens(search_menu)),
    KeyAction("search", ("ctrl+f",), "Search by name", "Knowing", lambda screen, view: CommandLine(screen, "find ")),
    KeyAction("character", ("@",), "Character", "Knowing", _opens(character_menu)),
    KeyAction("skills", ("s",), "Skills", "Knowing", _opens(skills_menu)),
    KeyAction("quests", ("Q",), "Quests", "Knowing", _verb("quests")),
    KeyAction("messages", ("p",), "Past messages", "Knowing", _message_history),
    KeyAction("command", ("enter", ":"), "Type a command", "Game", lambda screen, view: CommandLine(screen)),
    KeyAction("say", ("'", '"'), "Say something", "Game", lambda screen, view: CommandLine(screen, "say ")),
    KeyAction("help", ("?", "f1"), "Help", "Game", lambda screen, view: HelpPage(screen)),
    KeyAction("keys", ("=",), "Change keys", "Game", lambda screen, view: ShowMenu(lambda view: keys_menu(screen))),
    KeyAction("quit", ("S", "ctrl+c"), "Save and quit", "Game", _always(RunLine("quit"))),
    *map(_ability_action, range(ABILITY_KEYS)),
    *(_step_action(*keys) for keys in _MOVEMENT_KEYS),
    *(_run_action(*keys) for keys in _MOVEMENT_KEYS),
)
ACTIONS_BY_NAME = {action.name: action for action in ACTIONS}
