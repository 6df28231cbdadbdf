"""Finds what has changed on a screen. It runs in a realm, so that only changes cross the link."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mud.link.values import FRAME_ROW, Frame
from mud.view.display.canvas import Canvas


class FrameDiffer:
    """The memory of what one client was last sent. A skipped frame needs no care: the next is compared with that."""

    def __init__(self) -> None:
        self._sent: NDArray[np.int64] = np.empty((0, 0), np.int64)
        self._cursor: tuple[int, int] | None = None

    def diff(self, canvas: Canvas) -> Frame | None:
        """Return the frame that brings the client up to date with `canvas`, or None if it is so already."""
        if whole := self._sent.shape != canvas.cells.shape:
            self._sent = np.full_like(canvas.cells, -1)
        changed = (canvas.cells != self._sent).ravel().nonzero()[0]
        if not len(changed) and canvas.cursor == self._cursor:
            return None
        cells, self._cursor = canvas.cells.take(changed), canvas.cursor
        self._sent.put(changed, cells)
        positions = _positions(canvas.height, canvas.width).take(changed).tobytes()
        packed = cells.astype("<i8", copy=False).tobytes()
        return Frame(canvas.width, canvas.height, whole, positions, packed, dict(canvas.clusters), canvas.cursor)


@lru_cache(64)
def _positions(height: int, width: int) -> NDArray[np.uint32]:
    return np.add.outer(np.arange(height) * FRAME_ROW, np.arange(width)).astype("<u4")
