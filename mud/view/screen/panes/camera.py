"""The Camera: which part of the floor the map shows. It moves in jumps, so that frames differ little."""

from collections.abc import Iterable

from mud.grid.blocks import Window
from mud.grid.geometry import Cell, squared_distance
from mud.grid.sight import MAX_SIGHT, Sight, shared_stretch
from mud.view.view import View

HERO_MARGIN = 12, 6  # The camera jumps when the hero comes within this many columns or lines of an edge.
CURSOR_MARGIN = 2, 0
ROOM_TO_DODGE = 2  # Lines above and below the hero that stay in the window, however far off a foe is.


def _scroll_to_show(start: int | None, focus: int, shown: int, whole: int, margin: int) -> int:
    """Return the first cell to show along one axis: `start`, unless `focus` has come within `margin` of an edge."""
    if whole <= shown:
        return (whole - shown) // 2
    margin = min(margin, (shown - 1) // 2)
    if start is None or not margin <= focus - start < shown - margin:
        start = focus - shown // 2
    return max(-margin, min(start, whole - shown + margin))


class Camera:
    """A window of `width` by `height` cells that follows the hero or a cursor."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.leans_toward_foes = height <= 2 * MAX_SIGHT  # A short window shows less than the hero can see.
        self.top_left: Cell = (0, 0)
        self._anchor: tuple[int | None, int | None] = (None, None)  # `top_left`, if no foe were in sight.
        self._place: object = None

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.top_left[0] < self.width and 0 <= cell[1] - self.top_left[1] < self.height

    def overlap(self, window: Window, shape: tuple[int, ...]) -> tuple[Window, Window]:
        """Return what is shown of an array over a window of the floor, as an index into the pane and into the array."""
        rows = shared_stretch(self.top_left[1], self.height, window[0].start, shape[0])
        columns = shared_stretch(self.top_left[0], self.width, window[1].start, shape[1])
        return (rows[0], columns[0]), (rows[1], columns[1])

    def shows_all(self, sight: Sight) -> bool:
        """Return whether the whole window of a field of view is shown."""
        left, top = sight.left - self.top_left[0], sight.top - self.top_left[1]
        return 0 <= left <= self.width - sight.width and 0 <= top <= self.height - sight.height

    def follow(self, view: View, focus: Cell, foes: Iterable[Cell]) -> None:
        """Bring `focus` into the window, and as many of the foes as will fit. They may come in any order."""
        width, height = view.size
        if view.place is not self._place and view.place != self._place:
            self._place, self._anchor = view.place, (None, None)
        on_hero = focus == view.cell
        if on_hero or None in self._anchor:
            (left, top), margin = self._anchor, HERO_MARGIN
        else:
            (left, top), margin = self.top_left, CURSOR_MARGIN
        left = _scroll_to_show(left, focus[0], self.width, width, margin[0])
        top = _scroll_to_show(top, focus[1], self.height, height, margin[1])
        self._anchor = left, top
        if on_hero and self.leans_toward_foes:
            for _, y in sorted(foes, key=lambda foe: -squared_distance(view.cell, foe)):  # The nearest counts last.
                top = max(min(top, y), y - self.height + 1)
            top = max(min(top, focus[1] - ROOM_TO_DODGE), focus[1] + ROOM_TO_DODGE - self.height + 1)
        self.top_left = left, top
