"""A page's buttons. Each stands for an action of the key map, and shows the player's own key for it."""

from mud.view.knowledge.character import progress
from mud.view.menus.menu import Choice, Menu, ShowMenu
from mud.view.messages import Message, capital
from mud.view.screen.actions import ABILITY_KEYS, ACTIONS_BY_NAME
from mud.view.screen.drawing.theme import Display
from mud.view.screen.keys.keymap import Bindable, Keymap
from mud.view.screen.modes.menus import MenuMode
from mud.view.screen.modes.mode import ScreenContext
from mud.view.screen.panes.ability_list import readiness
from mud.view.view import View

MORE = "more"  # Not an action, but the button that lists them all.
TYPING = {"command": "", "say": "say ", "search": "find "}  # The actions that begin a line, and how each begins it.
PAD = ("northwest", "north", "northeast", "west", "wait", "east", "southwest", "south", "southeast")

_ARROWS = dict(zip(PAD, "↖↑↗←·→↙↓↘", strict=True))
_FOR_TOUCH = ("explore", "fight", "down", "get", "interact", "rest", "inventory", "say", MORE)
_FOR_MOUSE = ("explore", "fight", "down", "get", "rest", "inventory", "skills", "map", "help", MORE)
_LABELS = {
    "fight": "Fight",
    "down": "Descend",
    "interact": "Use",
    "inventory": "Pack",
    "map": "Map",
    "say": "Say",
    "use": "Use item",
    "shutter": "Shutter",
    "abilities": "Abilities",
    "tools": "Tools",
}
_NEVER_TAKEN = ("ctrl+c",)  # In a browser it copies, and to quit by it would be a surprise.


def label_of(action: Bindable) -> str:
    return _LABELS.get(action.name, action.help)


def buttons(keymap: Keymap, view: View, touch: bool) -> dict[str, object]:
    """Return the buttons, and for touch the pad of directions. One that `stands_out` is the likeliest to be wanted."""
    names = _FOR_TOUCH if touch else _FOR_MOUSE
    wanted = {"fight" if view.foes else "down" if view.place.safe else "explore"}
    if progress(view).skill_points:
        wanted.add("skills")

    def button(name: str) -> dict[str, object]:
        if name == MORE:
            return {"action": name, "label": "More", "help": "Every action"}
        action = keymap.actions[name]
        shown = {"action": name, "label": label_of(action), "help": action.help, "stands_out": name in wanted}
        return shown | {"shown_key": "" if touch else keymap.main_key(name), "types": TYPING.get(name)}

    pad = [{"action": name, "label": _ARROWS[name], "help": keymap.actions[name].help} for name in PAD if touch]
    return {"buttons": list(map(button, names)), "pad": pad}


def ability_buttons(keymap: Keymap, view: View) -> list[dict[str, object]]:
    return [
        {
            "action": f"ability_{number}",
            "label": capital(slot.ability.name),
            "shown_key": keymap.main_key(f"ability_{number}"),
            "note": readiness(slot, view.energy, Display(), brief=False)[0],
            "help": slot.ability.description,
            "is_refused": bool(slot.refusal),
            "stands_out": slot.combo_ready and not slot.refusal,
        }
        for number, slot in enumerate(view.abilities[:ABILITY_KEYS], 1)
    ]


def taken_keys(keymap: Keymap) -> list[str]:
    """List the keys that the game has a use for, among those that a browser would otherwise keep for itself."""
    bound = (key for keys in keymap.keys.values() for key in keys)
    return [key for key in bound if len(key) > 1 and key not in _NEVER_TAKEN]


def typing_keys(keymap: Keymap) -> dict[str, str]:
    return {key: start for name, start in TYPING.items() for key in keymap.keys[name]}


def touch_help(view: View) -> Menu:
    """Return the page of help for a player who has no keys."""
    lines = (
        "Tap the map to walk there, or use the arrows. The dot between them waits a turn.",
        "Tap someone to talk, and tap your own hero to take the stairs or pick something up.",
        "Hold a finger on anything to examine it. Pinch the map to change its size.",
        "To aim an ability, tap its button and then the target.",
        "In a menu, one tap shows what a row is, and a second chooses it.",
        "An underlined creature has not noticed you. Step off a red cell, for a blow will land there.",
        'More lists every action. Command takes a typed line, and the line "help" lists those.',
    )
    return Menu("Help", text=tuple(map(Message, lines)))


class ActionList(MenuMode):
    """The menu of every action, for a player who has no keyboard or does not yet know the keys."""

    def __init__(self, screen: ScreenContext, touch: bool) -> None:
        left_out = {*TYPING, *(["keys"] if touch else [])}
        self._actions = [
            action
            for action in ACTIONS_BY_NAME.values()
            if not action.step and action.topic != "Abilities" and action.name not in left_out
        ]
        choices = tuple(
            Choice(action.help, note="" if touch else screen.keymap.main_key(action.name), group=action.topic)
            for action in self._actions
        )
        super().__init__(screen, ShowMenu(lambda view: Menu("Actions", choices)))

    def refresh(self, view: View) -> bool:
        super().refresh(view)
        self.keys = [""] * len(self._actions)
        return True

    def on_key(self, key: str, view: View) -> None:
        """Let an action's own key choose it."""
        action = self.screen.keymap.action_for(key)
        if action and action in self._actions and key != " ":
            self.choose(self._actions.index(ACTIONS_BY_NAME[action.name]), view)
        else:
            super().on_key(key, view)

    def choose(self, index: int, view: View) -> None:
        self.screen.close(self)
        self.screen.act(lambda view: self._actions[index].outcome(self.screen, view), view)
