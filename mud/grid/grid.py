"""One map's walking (`Paths`) and seeing (`SightLines`), each with a cache of recent answers."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from mud.grid.geometry import Cell, ray, steps_between, within
from mud.grid.paths import DistanceField, StepGraph, open_distance
from mud.grid.sight import MAX_SIGHT, Mask, Sight

SIGHT_CACHE_SIZE, FIELD_CACHE_SIZE, ANSWER_CACHE_SIZE = 128, 16, 256


class Paths:
    """The routes over one map. It stays valid through a change that only affects sight, such as a door opening."""

    def __init__(self, walkable: Mask, avoid: Mask | None = None) -> None:
        self.walkable, self.avoid = walkable, avoid
        self.height, self.width = walkable.shape
        self._open = walkable.tobytes()
        self.field = lru_cache(FIELD_CACHE_SIZE)(self._field)
        # Those in a crowd ask the same things, one behind the other and again as they wait.
        self.step = lru_cache(ANSWER_CACHE_SIZE)(self._step)
        self.distance = lru_cache(ANSWER_CACHE_SIZE)(self._distance)

    @cached_property
    def graph(self) -> StepGraph:
        return StepGraph(self.walkable, self.avoid)

    def _field(self, goal: Cell) -> DistanceField:
        return self.graph.distance_field(goal)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def is_open(self, cell: Cell) -> bool:
        x, y = cell
        return 0 <= x < self.width and 0 <= y < self.height and self._open[y * self.width + x] != 0

    def clears_corners(self, a: Cell, b: Cell) -> bool:
        """Return whether a step or a blow between two neighbouring cells passes no wall's corner."""
        return a[0] == b[0] or a[1] == b[1] or (self.is_open((a[0], b[1])) and self.is_open((b[0], a[1])))

    def _step(self, start: Cell, goal: Cell) -> Cell | None:
        """Return the next cell of a shortest path, or None. A near goal in the open needs no search."""
        return self._direct(start, goal) or self.field(goal).step(start)

    def _distance(self, start: Cell, goal: Cell) -> int:
        """Return the length of a shortest path, in which a straight step is `STRAIGHT`, or `FAR` if there is none."""
        return open_distance(start, goal) if self._direct(start, goal) else self.field(goal).distance(start)

    def _direct(self, start: Cell, goal: Cell) -> Cell | None:
        return self.graph.direct_step(start, goal) if steps_between(start, goal) <= MAX_SIGHT else None

    def path(self, start: Cell, goal: Cell) -> list[Cell]:
        """Return the cells of a shortest path after `start`, or [] if there is none."""
        return self.field(goal).path(start) if self.is_open(start) and self.is_open(goal) else []


@lru_cache(1024)
def _between(across: int, down: int) -> tuple[Cell, ...]:
    """Return the cells that a line to this offset passes through or between, without its ends."""
    length = steps_between((0, 0), (across, down)) - 1
    return tuple(dict.fromkeys(cell for lean in (0, 1) for cell in ray((0, 0), (across, down), length, lean)))


def _mutual_sight(plain: Callable[[Cell, int], Sight], haze: frozenset[Cell], origin: Cell, radius: int) -> Sight:
    """Return a field of view, less the hazy cells from which `origin` can't be seen in turn.

    Shadowcasting shows an opaque cell if any corner of it is in view. That suits a wall, but one can stand in haze.
    """
    sight = plain(origin, radius)
    one_way = [cell for cell in sight.visible_cells(haze) if origin not in plain(cell, radius)]
    return sight.without(one_way) if one_way else sight


class SightLines:
    """The fields of view and the lines of fire over one map. Cells of `haze` block sight, whatever their tiles."""

    def __init__(self, transparent: Mask, haze: frozenset[Cell] = frozenset()) -> None:
        if haze:
            transparent = transparent.copy()
            for x, y in haze:
                transparent[y, x] = False
        self.transparent = transparent
        self._width, self._clear = int(transparent.shape[1]), transparent.tobytes()
        # Not a method, which would make a cycle: a new SightLines is made whenever a door moves.
        self.sight: Callable[[Cell, int], Sight] = lru_cache(SIGHT_CACHE_SIZE)(partial(Sight, transparent))
        if haze:
            self.sight = lru_cache(SIGHT_CACHE_SIZE)(partial(_mutual_sight, self.sight, haze))

    def is_clear(self, cell: Cell) -> bool:
        return self._clear[cell[1] * self._width + cell[0]] != 0

    def sees(self, origin: Cell, cell: Cell, radius: int) -> bool:
        """Return `cell in sight(origin, radius)`, without computing a field of view if the line between is clear."""
        if not within(origin, cell, radius):
            return False
        start, width, clear = origin[1] * self._width + origin[0], self._width, self._clear
        for x, y in _between(cell[0] - origin[0], cell[1] - origin[1]):
            if not clear[start + y * width + x]:
                return cell in self.sight(origin, radius)
        return True

    def line(self, origin: Cell, through: Cell, length: int) -> list[Cell]:
        """Return up to `length` cells after `origin`, ending with the first that blocks sight.

        It is the line that shadowcasting tests, so it reaches `through` whenever `origin` sees that cell.
        """
        height, width = self.transparent.shape
        cells: list[Cell] = []
        for pair in zip(ray(origin, through, length), ray(origin, through, length, lean=1), strict=True):
            x, y = pair[0]
            if 0 <= x < width and 0 <= y < height and self._clear[y * width + x]:
                cells.append(pair[0])
                continue
            inside = [(x, y) for x, y in pair if 0 <= x < width and 0 <= y < height]
            clear = [(x, y) for x, y in inside if self._clear[y * width + x]]
            cells += (clear or inside)[:1]
            if not clear:
                break
        return cells
