"""Hints that teach the first ten minutes. Each is shown once, on the last line, when it first matters."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from mud.core.ticks import ACTION
from mud.rules.activities.caution import is_health_low
from mud.rules.campaign import campaign, game_words
from mud.view.knowledge.character import progress
from mud.view.knowledge.items import carried_tools
from mud.view.knowledge.lamp import own_lamp
from mud.view.screen.keys.keymap import Keymap
from mud.view.view import View

LIVE_CHECK_TURNS = 8  # In live time, the turns between checks for a hint that is not urgent.
ACTS_SHOWN = 4  # A hint goes away after this many of the player's acts.


class Hint(NamedTuple):
    """A line of advice, shown the first time that `due` gives something true."""

    name: str  # Saved, to mark it as seen.
    text: str  # {action} stands for that action's key.
    due: Callable[[View], object]
    urgent: bool = False  # It takes the place of any that is listed after it.
    short: str = ""  # For a window too narrow for `text`.


def _on_marked_cell(view: View) -> bool:
    return view.cell in view.marked_cells and not view.can_duck


def _knows_stairs(view: View) -> bool:
    return bool(view.remembered_cells(lambda tile: tile.stairs == "down"))


def _has_burnt_bright(view: View) -> bool:
    lamp = own_lamp(view)
    return lamp is not None and lamp.shutter == "bright" and lamp.percent < 97 and not view.sees_a_foe


@lru_cache(maxsize=8)
def _welcome(text: str) -> Hint:
    return Hint("welcome", f"Welcome. {text}", lambda view: True, short=text)


IN_TOWN = (
    Hint(
        "people",
        "Walk into someone to talk. The panel marks those who have work for you.",
        lambda view: True,
        short="Walk into someone to talk. The panel marks who has work.",
    ),
)
BELOW = (
    Hint(
        "duck", "No room to step aside? Step into the wall to duck, and wait.", lambda view: view.can_duck, urgent=True
    ),
    Hint("blow", "A heavy blow will land on the marked cells. Step off them!", _on_marked_cell, urgent=True),
    Hint(
        "low",
        "You are close to death. Heal yourself ({use}), or get away.",
        lambda view: is_health_low(view.health),
        urgent=True,
    ),
    Hint(
        "fight",
        "{fight} fights the nearest foe. {examine} shows the odds first.",
        lambda view: view.sees_a_foe,
        urgent=True,
    ),
    Hint(
        "ability",
        "{ability_1} uses your first ability. {abilities} says what each one does.",
        lambda view: view.sees_a_foe,
    ),
    Hint(
        "sneak",
        "An underlined foe has not noticed you: strike first, or slip by.",
        lambda view: any(foe.unaware for foe in view.foes),
        short="An underlined foe has not noticed you: strike, or slip by.",
    ),
    Hint(
        "explore", "{explore} explores for you, and stops at anything that matters.", lambda view: not view.sees_a_foe
    ),
    Hint(
        "rest",
        "{rest} rests. Past half health it spends vigour, which exploring brings back.",
        lambda view: view.health.percent < 70 and not view.sees_a_foe,
        short="{rest} rests. Past half health it spends vigour.",
    ),
    Hint(
        "lamp",
        "{shutter} dims your light: it lasts longer, and you are harder to notice.",
        _has_burnt_bright,
        short="{shutter} dims your light, to save it and to hide.",
    ),
    Hint("skill", "You have a skill point to spend: press {skills}.", lambda view: progress(view).skill_points),
    Hint(
        "item",
        "{get} picks up what you stand on, and {inventory} shows what you carry.",
        lambda view: any(thing.in_sight and thing.section == "item" for thing in view.things),
    ),
    Hint(
        "tool",
        "{tools} uses a tool. New ground recharges it, and waiting does not.",
        carried_tools,
        short="{tools} uses a tool. New ground recharges it.",
    ),
    Hint(
        "stairs",
        "You have found the way down. {down} goes there, and {map} maps the floor.",
        _knows_stairs,
        short="You have found the way down. {down} goes there.",
    ),
)


class Hints:
    """One player's progress through the hints: those seen, and the one that is showing."""

    def __init__(self, seen: Iterable[str]) -> None:
        self.seen = set(seen)
        self.showing: Hint | None = None
        self._acts = 0
        self._last_checked: object = None
        self._place: object = None
        self._pending: list[Hint] = []  # Of that place.

    def count_act(self) -> None:
        self._acts += 1
        if self._acts >= ACTS_SHOWN:
            self.showing = None

    def update(self, view: View) -> bool:
        """Check, at most once a turn, whether a hint is due. Return whether a new one is showing."""
        turn = view.now // ACTION
        if self._last_checked == (view.place, turn) or view.over:
            return False
        self._last_checked = view.place, turn
        if view.place != self._place:
            self._place, self._pending = view.place, self._hints_for(view)
        showing = self.showing
        if showing and (showing not in self._pending or (showing.urgent and not showing.due(view))):
            self.showing = None
        only_urgent = self.showing or (view.place.live and turn % LIVE_CHECK_TURNS and self.seen)
        for hint in self._pending:
            if hint is self.showing:
                break
            if (hint.urgent or not only_urgent) and hint.name not in self.seen and hint.due(view):
                self.showing, self._acts = hint, 0
                self.seen.add(hint.name)
                return True
        return False

    def _hints_for(self, view: View) -> list[Hint]:
        """List the hints of a place that are showing or yet to be shown."""
        hints: tuple[Hint, ...] = IN_TOWN if view.place.safe else BELOW
        if view.place.safe or view.place.address.area == campaign(view.catalog).start:
            hints = (_welcome(game_words(view.catalog).first_hint), *hints)
        return [hint for hint in hints if hint is self.showing or hint.name not in self.seen]

    def pieces(self, keymap: Keymap, width: int) -> list[tuple[str, bool]]:
        """Split the current hint into pieces of text, each with whether it is the name of a key."""
        if not self.showing:
            return []
        pieces = _with_keys(self.showing.text, keymap)
        if self.showing.short and sum(len(text) for text, _ in pieces) > width:
            return _with_keys(self.showing.short, keymap)
        return pieces


def _with_keys(text: str, keymap: Keymap) -> list[tuple[str, bool]]:
    parts = re.split(r"\{(\w+)\}", text)  # Every second part is the name of an action.
    return [(keymap.main_key(part) or part, True) if i % 2 else (part, False) for i, part in enumerate(parts)]
