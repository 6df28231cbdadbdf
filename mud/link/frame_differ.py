"""Finds what has changed on a screen. It runs in a realm, so that only changes cross the link."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mud.link.values import FRAME_ROW, Frame
from mud.view.display.canvas import Canvas

_PACKED = np.dtype("<i8")


class FrameDiffer:
    """The memory of what one client was last sent. A skipped frame needs no care: the next is compared with that."""

    def __init__(self) -> None:
        self._sent: NDArray[np.int64] = np.empty(0, np.int64)  # Row after row.
        self._size = 0, 0
        self._cursor: tuple[int, int] | None = None

    def diff(self, canvas: Canvas) -> Frame | None:
        """Return the frame that brings the client up to date with `canvas`, or None if it is so already."""
        now = canvas.cells.ravel()
        if whole := self._size != (canvas.width, canvas.height):
            self._size, self._sent = (canvas.width, canvas.height), np.full_like(now, -1)
        changed = (now != self._sent).nonzero()[0]
        if not len(changed) and canvas.cursor == self._cursor:
            return None
        self._sent[changed] = cells = now[changed]
        self._cursor = canvas.cursor
        positions = _positions(canvas.height, canvas.width)[changed].tobytes()
        packed = cells.astype(_PACKED, copy=False).tobytes()
        return Frame(canvas.width, canvas.height, whole, positions, packed, dict(canvas.clusters), canvas.cursor)


@lru_cache(64)
def _positions(height: int, width: int) -> NDArray[np.uint32]:
    return np.add.outer(np.arange(height) * FRAME_ROW, np.arange(width)).astype("<u4").ravel()
