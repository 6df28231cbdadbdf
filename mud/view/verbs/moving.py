"""The verbs that step, walk far, open and close doors, and let time pass."""

from typing import Literal

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.grid.geometry import DIRECTIONS, Cell, squared_distance
from mud.rules.activities.exploring import Explore
from mud.rules.activities.following import Follow
from mud.rules.activities.resting import Rest
from mud.rules.activities.running import Run
from mud.rules.activities.travelling import SeekStairs, Travel
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Close, Move, Open
from mud.rules.turns import Stop, Wait
from mud.view.parsing.targets import DIRECTION_WORDS, abbreviate, find_target
from mud.view.verb import Verb, VerbResult
from mud.view.view import View


def _split_anyway(rest: str) -> tuple[str, bool]:
    """Return the words without a final "anyway", and whether there was one. It overrules the hero's caution."""
    words = rest.casefold().split()
    sure = words[-1:] == ["anyway"]
    return " ".join(words[:-1] if sure else words), sure


def _step_verb(name: str, step: Cell) -> Verb:
    def move(view: View, rest: str) -> Move:
        return Move(step, _split_anyway(rest)[1])

    return Verb(name, "", f"Take one step {name}.", move, (abbreviate(name),), "steps")


def _stairs_verb(way: Literal["up", "down"]) -> Verb:
    def seek(view: View, rest: str) -> SeekStairs:
        return SeekStairs(way, _split_anyway(rest)[1])

    aliases = (way[0], ">" if way == "down" else "<")
    return Verb(way, "[anyway]", f"Walk to known stairs, and go {way} them.", seek, aliases, "moving")


def _go(view: View, rest: str) -> VerbResult:
    words, sure = _split_anyway(rest)
    words = words.removeprefix("to ")
    if not words:
        raise Refusal("Go where? Name something that you have seen, such as: go door")
    if words in DIRECTION_WORDS:
        return Move(DIRECTION_WORDS[words], sure)
    if words in ("up", "down"):
        return SeekStairs("up" if words == "up" else "down", sure)
    target = find_target(view, words)
    return Travel(target.cell, beside=target.category in ("foe", "friend"), sure=sure)


def _run(view: View, rest: str) -> Run:
    if rest.casefold() not in DIRECTION_WORDS:
        raise Refusal("Run which way? Give a direction, such as: run north")
    return Run(DIRECTION_WORDS[rest.casefold()])


def _nearest_door(view: View, *, shut: bool) -> Cell | None:
    doors = view.remembered_cells(lambda tile: tile.opens_to if shut else tile.closes_to)
    doors = [cell for cell in doors if cell in view.sight and cell != view.cell]
    return min(doors, key=lambda cell: squared_distance(view.cell, cell), default=None)


def _open(view: View, rest: str) -> VerbResult:
    if not rest:
        return _open_nearest(view)
    target = find_target(view, rest, ("exit", "fixture"))
    return view.approach(target.cell, Interact(target.entity) if target.entity else Open(target.cell))


def _open_nearest(view: View) -> Command:
    """Open the nearest door or chest in sight. At the same distance, the chest comes first."""
    chests = [thing for thing in view.things if thing.in_sight and thing.prompt.startswith(("open", "unlock"))]
    door = _nearest_door(view, shut=True)
    if chests and (door is None or squared_distance(view.cell, chests[0].cell) <= squared_distance(view.cell, door)):
        return view.approach(chests[0].cell, Interact(chests[0].id))
    if door is None:
        raise Refusal("You see nothing to open.")
    return view.approach(door, Open(door))


def _close(view: View, rest: str) -> VerbResult:
    if rest.casefold() in ("", "door"):
        door = _nearest_door(view, shut=False)
    else:
        door = find_target(view, rest, ("exit",)).cell
    if door is None:
        raise Refusal("You see nothing to close.")
    return view.approach(door, Close(door))


def _follow(view: View, rest: str) -> Follow:
    if not rest:
        raise Refusal("Follow whom? Name a hero who is in sight.")
    return Follow(find_target(view, rest, ("friend",)).entity)


VERBS = (
    *(_step_verb(name, step) for name, step in DIRECTIONS.items()),
    _stairs_verb("down"),
    _stairs_verb("up"),
    Verb(
        "explore",
        "[anyway]",
        "Walk on until there is something new, or the floor is done.",
        lambda view, rest: Explore(_split_anyway(rest)[1]),
        ("o",),
        "moving",
    ),
    Verb("go", "TARGET [anyway]", "Walk to anything that you have seen, or to X,Y.", _go, ("travel",), "moving"),
    Verb("run", "DIRECTION", "Keep going one way, and round a corridor's bends.", _run, topic="moving"),
    Verb("open", "[TARGET]", "Walk up to a door or a chest, and open it.", _open, topic="moving"),
    Verb("close", "[TARGET]", "Walk up to a door, and close it.", _close, topic="moving"),
    Verb("follow", "NAME", "Keep up with another hero, until you do something else.", _follow, topic="moving"),
    Verb("wait", "", "Let one turn pass.", lambda view, rest: Wait(), (".", "z"), "moving"),
    Verb("rest", "", "Rest until it does no more good.", lambda view, rest: Rest(), ("r",), "moving"),
    Verb("stop", "", "Stop what you are doing, and hold your fire.", lambda view, rest: Stop(), topic="moving"),
)
