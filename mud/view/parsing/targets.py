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
from mud.view.seen import ListedRow
from mud.view.view import View

T = TypeVar("T")

MAX_QUOTED = 40  # Characters of a player's words that a refusal repeats.
_ORDINAL = re.compile(r"(\d{1,4})\.(.+)")
_NUMBER = re.compile(r"\d{1,9}")
_COORDINATES = re.compile(r"(\d{1,4}) ?, ?(\d{1,4})")
_ARTICLES = ("a", "an", "the")


def abbreviate(direction: str) -> str:
    """Return the short form of a direction: `n` for north, and `ne` for northeast."""
    return direction[0] + direction[len("north") :][:1]


DIRECTION_WORDS = DIRECTIONS | {abbreviate(name): step for name, step in DIRECTIONS.items()}


class NamedTarget(NamedTuple):
    """A creature, thing or place that a player has named."""

    name: str
    cell: Cell
    category: str  # "foe", "friend", "me", a kind's section ("item", "fixture", "person"), "exit" or "cell".
    entity: Entity = NOBODY


def pick_by_name(words: str, among: Iterable[T], name: Callable[[T], str], missing: str = "You know of no") -> T:
    """Return the first candidate that the words name or, for `2.words`, the second.

    A whole name is best, then whole words of a name, and then the starts of its words. If nothing fits, it raises a
    Refusal that begins with `missing`.
    """
    typed = " ".join(fold(words).split())
    ordinal = _ORDINAL.fullmatch(typed)
    number, typed = (int(ordinal[1]), ordinal[2]) if ordinal else (1, typed)
    wanted = typed.split()
    if len(wanted) > 1 and wanted[0] in _ARTICLES:
        del wanted[0]
    candidates = [(each, fold(name(each)).split()) for each in among]
    exact = [each for each, parts in candidates if parts == wanted]
    by_words = [each for each, parts in candidates if all(word in parts for word in wanted)]
    by_starts = [each for each, parts in candidates if all(_begins_any(word, parts) for word in wanted)]
    for matches in (exact, by_words, by_starts):
        if 1 <= number <= len(matches):
            return matches[number - 1]
    refusal = f'{missing} "{words[:MAX_QUOTED]}"'
    if by_starts:
        raise Refusal(f"{refusal}: the last is {len(by_starts)}.{typed[:MAX_QUOTED]}.")
    raise Refusal(f"{refusal}.{suggest(typed, {part for _, parts in candidates for part in parts})}")


def listed_row(view: View, words: str) -> ListedRow | None:
    """Return the row of the last numbered list that a bare number names, or None if the words are not a number."""
    if not _NUMBER.fullmatch(words):
        return None
    if not view.listed:
        raise Refusal("A number means a row of the last numbered list, and there is none. Give a name instead.")
    if not 1 <= int(words) <= len(view.listed):
        raise Refusal(f"The last list goes from 1 to {len(view.listed)}.")
    return view.listed[int(words) - 1]


def _begins_any(word: str, parts: list[str]) -> bool:
    # Accents may be left out, since not every keyboard has those of another player's name.
    return any(part.startswith(word) or (not part.isascii() and unaccented(part).startswith(word)) for part in parts)


def known_targets(view: View) -> list[NamedTarget]:
    """List all that the hero could name: foes, friends, things and then exits, each nearest first."""
    creatures = sorted(view.creatures, key=lambda creature: not creature.hostile)
    return [
        *(NamedTarget(each.look.name, each.cell, "foe" if each.hostile else "friend", each.id) for each in creatures),
        *(NamedTarget(thing.look.name, thing.cell, thing.section, thing.id) for thing in view.things),
        *(NamedTarget(way.name, way.cell, "exit") for way in exits(view)),
    ]


def find_target(view: View, words: str, categories: Collection[str] = (), reach: int = 1) -> NamedTarget:
    """Return what the words point at, or raise a Refusal that says what is wrong.

    Names are looked for in `categories` or, with none, among everything. A direction means the first such thing that
    way within `reach` cells, or else the last open cell that way.
    """
    typed = " ".join(fold(words).split())
    if typed in ("me", "self", "myself"):
        return NamedTarget(view.name, view.cell, "me", view.hero)
    known = [target for target in known_targets(view) if not categories or target.category in categories]
    if row := listed_row(view, typed):
        if found := next((target for target in known if target.entity == row.subject), None):
            return found
        raise Refusal(f"Number {typed} in the last list was {row.label}, which is no target for that.")
    if typed in DIRECTION_WORDS:
        return _first_in(view, _cells_toward(view, DIRECTION_WORDS[typed], reach), known)
    if coordinates := _COORDINATES.fullmatch(typed):
        return _first_in(view, [(int(coordinates[1]), int(coordinates[2]))], known)
    if typed == "here":
        return _first_in(view, [view.cell], known)
    name, _, last_word = typed.rpartition(" ")
    if step := DIRECTION_WORDS.get(last_word):
        that_way = [target for target in known if heading(view.cell, target.cell) == step]
        return pick_by_name(name, that_way, lambda target: target.name, f"To the {COMPASS[step]} you know of no")
    return pick_by_name(words, known, lambda target: target.name)


def _first_in(view: View, cells: list[Cell], known: list[NamedTarget]) -> NamedTarget:
    """Return the first known target in any of the cells, or else the last cell itself."""
    if found := next((target for cell in cells for target in known if target.cell == cell), None):
        return found
    if tile := view.tile(cells[-1]):
        return NamedTarget(tile.name, cells[-1], "cell")
    raise Refusal("You have not seen that place.")


def _cells_toward(view: View, step: Cell, reach: int) -> list[Cell]:
    """List the neighbouring cell in a direction, and the open cells in sight beyond it that are within reach."""
    cells = [add(view.cell, step)]
    if all(step):
        reach = max(1, reach * 5 // 7)  # Ranges are round, and a diagonal step is about 7/5 of a straight one.
    while len(cells) < reach and (cell := add(cells[-1], step)) in view.sight:
        tile = view.tile(cell)
        if not tile or not tile.walkable:
            break
        cells.append(cell)
    return cells
