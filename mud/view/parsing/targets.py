"""What a player's words point at: `rat`, `2.goblin`, `door east`, `north`, `3 east 1 south`, `12,7`, `oil`, `me`.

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
from mud.view.knowledge.exits import UNEXPLORED, exits
from mud.view.knowledge.ground import patches
from mud.view.seen import ListedRow
from mud.view.view import View

T = TypeVar("T")

MAX_QUOTED = 40  # Characters of a player's words that a refusal repeats.
_ORDINAL = re.compile(r"(\d{1,4})\.(.+)")
_NUMBER = re.compile(r"\d{1,9}")
_COORDINATES = re.compile(r"(\d{1,4}) ?, ?(\d{1,4})")
_LEG = re.compile(r"(?:,? (?:and )?)?(\d{1,3}) ?([a-z]+)")
_ARTICLES = ("a", "an", "the")


def abbreviate(direction: str) -> str:
    """Return the short form of a direction: `n` for north, and `ne` for northeast."""
    return direction[0] + direction[len("north") :][:1]


DIRECTION_WORDS = DIRECTIONS | {abbreviate(name): step for name, step in DIRECTIONS.items()}


class NamedTarget(NamedTuple):
    """A creature, thing or place that a player has named."""

    name: str
    cell: Cell
    category: str  # "foe", "friend", "me", a kind's section ("item", "fixture", "person"), "exit", "ground" or "cell".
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


def has_whole_words(name: str, words: str) -> bool:
    """Return whether all the words that were typed, but for an article, are whole words of a name."""
    wanted = set(fold(words).split()) - set(_ARTICLES)
    return bool(wanted) and wanted <= set(fold(name).split())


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


def find_target(
    view: View, words: str, categories: Collection[str] = (), reach: int = 1, missing: str = "You know of no"
) -> NamedTarget:
    """Return what the words point at, or raise a Refusal that says what is wrong.

    Names are looked for in `categories` or, with none, among everything.
    """
    among = [target for target in known_targets(view) if not categories or target.category in categories]
    try:
        return find_among(view, words, among, reach, missing)
    except Refusal:
        if (not categories or "ground" in categories) and (ground := _find_ground(view, words)):
            return ground
        raise


def find_among(view: View, words: str, among: list[NamedTarget], reach: int, missing: str) -> NamedTarget:
    """Return the one of these targets that the words name, or the cell that they give, or the hero.

    A direction means the first of them that way within `reach` cells, or else the last open cell that way.
    """
    typed = " ".join(fold(words).split())
    if typed in ("me", "self", "myself"):
        return NamedTarget(view.name, view.cell, "me", view.hero)
    if row := listed_row(view, typed):
        if found := next((target for target in among if target.entity == row.subject), None):
            return found
        raise Refusal(f"Number {typed} in the last list was {row.label}, which is no target for that.")
    if typed in DIRECTION_WORDS:
        solid = [target for target in among if target.name != UNEXPLORED]  # That is only where the light ends.
        return _first_in(view, _cells_toward(view, DIRECTION_WORDS[typed], reach), solid)
    if coordinates := _COORDINATES.fullmatch(typed):
        return _first_in(view, [(int(coordinates[1]), int(coordinates[2]))], among)
    if offset := (0, 0) if typed == "here" else parse_offset(typed):
        return _first_in(view, [add(view.cell, offset)], among)
    name, _, last_word = typed.rpartition(" ")
    if step := DIRECTION_WORDS.get(last_word):
        that_way = _toward(view, step, among, lambda target: target.cell)
        return pick_by_name(name, that_way, _name, f"To the {COMPASS[step]} {missing[0].lower()}{missing[1:]}")
    try:
        return pick_by_name(words, among, _name, missing)
    except Refusal:
        if typed == fold(view.name):
            return NamedTarget(view.name, view.cell, "me", view.hero)
        raise


def parse_offset(typed: str) -> Cell | None:
    """Read a place as the game's prose gives it, such as "3 east and 1 south", or as "3e 1s". Otherwise give None."""
    x = y = position = 0
    while position < len(typed):
        leg = _LEG.match(typed, position)
        if leg is None or leg[2] not in DIRECTION_WORDS:
            return None
        steps, (dx, dy) = int(leg[1]), DIRECTION_WORDS[leg[2]]
        x, y, position = x + steps * dx, y + steps * dy, leg.end()
    return (x, y) if typed else None


def without_leading(words: str, *little_words: str) -> str:
    """Drop a first word such as "at" or "to", if it is one of these and more follows it."""
    first, _, rest = words.partition(" ")
    return rest.strip() if rest and first.casefold() in little_words else words


def split_anyway(rest: str) -> tuple[str, bool]:
    """Return the words without a final "anyway", and whether there was one. It overrules the hero's caution."""
    words = rest.casefold().split()
    sure = words[-1:] == ["anyway"]
    return " ".join(words[:-1] if sure else words), sure


def _name(target: NamedTarget) -> str:
    return target.name


def _toward(view: View, step: Cell, among: Iterable[T], cell_of: Callable[[T], Cell]) -> list[T]:
    """List the targets in a direction: first those most nearly so, and then any whose bearing includes it."""

    def leans_that_way(cell: Cell) -> bool:
        offset = cell[0] - view.cell[0], cell[1] - view.cell[1]
        return all(part * sign > 0 for part, sign in zip(offset, step, strict=True) if sign)

    that_way = [each for each in among if leans_that_way(cell_of(each))]
    return sorted(that_way, key=lambda each: heading(view.cell, cell_of(each)) != step)


def _find_ground(view: View, words: str) -> NamedTarget | None:
    """Return the nearest cell in sight of the ground, flame or gas that the words name. The hero's own comes last.

    It takes whole words, so that a short form for a foe who has gone never aims a spell at the floor.
    """
    wanted = without_leading(" ".join(fold(words).split()), *_ARTICLES).split()
    step = DIRECTION_WORDS.get(wanted[-1]) if len(wanted) > 1 else None
    wanted = wanted[:-1] if step else wanted
    for patch in patches(view, plain_too=True):
        if wanted and set(wanted) <= set(fold(patch.name).split()):
            cells = _toward(view, step, patch.cells, lambda cell: cell) if step else patch.cells
            if cells:
                return NamedTarget(patch.name, next((cell for cell in cells if cell != view.cell), view.cell), "ground")
    return None


def _first_in(view: View, cells: list[Cell], known: list[NamedTarget]) -> NamedTarget:
    """Return the first known target in any of the cells, or else the last cell itself."""
    if found := next((target for cell in cells for target in known if target.cell == cell), None):
        return found
    if tile := view.tile(cells[-1]):
        return NamedTarget(tile.name, cells[-1], "cell")
    if view.is_in_line_of_sight(cells[-1]):
        return NamedTarget("darkness", cells[-1], "cell")
    raise Refusal("You have not seen that place.")


def _cells_toward(view: View, step: Cell, reach: int) -> list[Cell]:
    """List the neighbouring cell in a direction, and the open or dark cells beyond it that are within reach."""
    cells = [add(view.cell, step)]
    if all(step):
        reach = max(1, reach * 5 // 7)  # Ranges are round, and a diagonal step is about 7/5 of a straight one.
    while len(cells) < reach and view.is_in_line_of_sight(cell := add(cells[-1], step)):
        if (tile := view.tile(cell)) and not tile.walkable:
            break
        cells.append(cell)
    return cells
