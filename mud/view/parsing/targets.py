"""What a player's words point at: `rat`, `2.goblin`, `door`, `door east`, `north`, `12,7` or `me`.

Only what the hero knows can be named.
"""

import re
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple, TypeVar

from mud.core.component import NOBODY, Entity
from mud.core.errors import Refusal, suggest
from mud.core.text import fold
from mud.grid.geometry import COMPASS, DIRECTIONS, Cell, add, heading
from mud.view.display.ascii_text import unaccented
from mud.view.knowledge.exits import exits
from mud.view.view import View

T = TypeVar("T")

DIRECTION_WORDS = DIRECTIONS | {name[0] + name[5:6]: step for name, step in DIRECTIONS.items()}

_ORDINAL = re.compile(r"(\d{1,4})\.(.+)")
_COORDINATES = re.compile(r"(\d{1,4}) ?, ?(\d{1,4})")
_ARTICLES = ("a", "an", "the")


class NamedTarget(NamedTuple):
    name: str
    cell: Cell
    sort: str  # "foe", "friend", "me", a kind's section ("item", "fixture", "person"), "exit" or "cell".
    entity: Entity = NOBODY


def pick_by_name(words: str, among: Iterable[T], name: Callable[[T], str], missing: str = "You know of no") -> T:
    """The first whose name has all the words, or for `2.words` the second. Starts of words will do, if nothing else."""
    typed = " ".join(fold(words).split())
    ordinal = _ORDINAL.fullmatch(typed)
    number, typed = (int(ordinal[1]), ordinal[2]) if ordinal else (1, typed)
    wanted = typed.split()
    wanted = wanted[1:] if wanted[1:] and wanted[0] in _ARTICLES else wanted
    named = [(each, fold(name(each)).split()) for each in among]
    tiers = (
        [each for each, parts in named if parts == wanted],
        [each for each, parts in named if all(word in parts for word in wanted)],
        [each for each, parts in named if all(any(_starts(part, word) for part in parts) for word in wanted)],
    )
    for matches in tiers:
        if 1 <= number <= len(matches):
            return matches[number - 1]
    if tiers[-1]:
        raise Refusal(f'{missing} "{words[:40]}": the last is {len(tiers[-1])}.{typed[:40]}.')
    raise Refusal(f'{missing} "{words[:40]}".{suggest(typed, {part for _, parts in named for part in parts})}')


def _starts(part: str, word: str) -> bool:
    """Not every keyboard has the accents of another player's name."""
    return part.startswith(word) or (not part.isascii() and unaccented(part).startswith(word))


def known_targets(view: View) -> list[NamedTarget]:
    """Foes, friends, things and exits, each nearest first."""
    creatures = sorted(view.creatures, key=lambda creature: not creature.hostile)
    return [
        *(NamedTarget(c.look.name, c.cell, "foe" if c.hostile else "friend", c.id) for c in creatures),
        *(NamedTarget(thing.look.name, thing.cell, thing.section, thing.id) for thing in view.things),
        *(NamedTarget(way.name, way.cell, "exit") for way in exits(view)),
    ]


def find_target(view: View, words: str, sorts: Collection[str] = (), reach: int = 1) -> NamedTarget:
    """Raises a Refusal that says what is wrong. Names are looked for among `sorts`, or among everything.

    A direction is the first such thing that way, within `reach` cells, or else the last open cell that way.
    """
    typed = " ".join(fold(words).split())
    if typed in ("me", "self", "myself"):
        return NamedTarget(view.name, view.cell, "me", view.hero)
    known = [target for target in known_targets(view) if not sorts or target.sort in sorts]
    if typed in DIRECTION_WORDS:
        cells = _line(view, DIRECTION_WORDS[typed], reach)
    elif spot := _COORDINATES.fullmatch(typed):
        cells = [(int(spot[1]), int(spot[2]))]
    elif typed == "here":
        cells = [view.cell]
    else:
        name, _, last = typed.rpartition(" ")
        if last in DIRECTION_WORDS:
            that_way = [target for target in known if heading(view.cell, target.cell) == DIRECTION_WORDS[last]]
            return pick_by_name(
                name, that_way, lambda target: target.name, f"To the {COMPASS[DIRECTION_WORDS[last]]} you know of no"
            )
        return pick_by_name(words, known, lambda target: target.name)
    if found := next((target for cell in cells for target in known if target.cell == cell), None):
        return found
    if not (tile := view.tile(cells[-1])):
        raise Refusal("You have not seen that place.")
    return NamedTarget(tile.name, cells[-1], "cell")


def _line(view: View, step: Cell, reach: int) -> list[Cell]:
    cells = [add(view.cell, step)]
    reach = reach if not all(step) else max(1, reach * 5 // 7)  # Ranges are round.
    while len(cells) < reach and (cell := add(cells[-1], step)) in view.sight:
        if not (tile := view.tile(cell)) or not tile.walkable:
            break
        cells.append(cell)
    return cells
