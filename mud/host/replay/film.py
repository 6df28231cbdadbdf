"""Packs and unpacks a recording's frames. Every later release must be able to show them, so they depend on no rule.

A reel holds up to 100 frames of one size. Each cell is the 64-bit integer of `Canvas`, lowest byte first. Each frame
is XORed with the one before it, which leaves mostly zeros for zlib. A change to that integer must be undone here.
"""

import base64
import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from mud.core.errors import MudError
from mud.core.text import clean
from mud.sim.recording_lines import encode_line
from mud.sim.replays.recording import MAX_FRAMES_PER_LINE, DamagedRecording, FramesLine
from mud.view.display.canvas import Canvas
from mud.view.display.cells import CHAR_MASK, FILLER
from mud.view.display.columns import printed_width

MAX_FRAMES = 2_000_000
LONGEST_WAIT = 1000  # Milliseconds. Nobody wants to watch a hero stand still.
_CELL = np.dtype("<i8")
_LOOK_MASK = (2**61 - 1) & ~CHAR_MASK
_UNICODE = 0x110000  # A cell's code from here up stands for a cluster of several code points.


class ReelWriter:
    """A packer of frames into reels, each of which is one line of a recording."""

    def __init__(self) -> None:
        self.lines: list[bytes] = []
        self.frame_count = 0
        self._hero = ""
        self._frames: list[NDArray[np.int64]] = []
        self._waits: list[int] = []
        self._clusters: dict[int, str] = {}
        self._waited = 0

    def add(self, hero: str, canvas: Canvas, wait: int) -> None:
        """Add a frame that follows the last by `wait` milliseconds. One that shows nothing new is left out."""
        self._waited = min(self._waited + wait, LONGEST_WAIT)
        if self._frames and np.array_equal(canvas.cells, self._frames[-1]):
            return
        if len(self._frames) == MAX_FRAMES_PER_LINE:
            self.finish()
        for code in canvas.cells[canvas.cells & CHAR_MASK >= _UNICODE].tolist():
            self._clusters[code & CHAR_MASK] = canvas.character(code)
        self._frames.append(canvas.cells.copy())
        self._waits.append(self._waited)
        self.frame_count += 1
        self._hero, self._waited = hero, 0

    def finish(self) -> None:
        """Close the reel that is being filled, and add it to `lines`."""
        if not self._frames:
            return
        frames = np.stack(self._frames).astype(_CELL)
        frames[1:] ^= frames[:-1].copy()
        cells = base64.urlsafe_b64encode(zlib.compress(frames.tobytes(), 4)).decode()
        _, height, width = frames.shape
        self.lines.append(
            encode_line(
                "reel",
                hero=self._hero,
                width=width,
                height=height,
                waits=self._waits,
                clusters=self._clusters,
                cells=cells,
            )
        )
        self._frames, self._waits, self._clusters = [], [], {}


class _Frame(Canvas):
    """A Canvas made from stored cells."""

    def __init__(self, cells: NDArray[np.int64], letters: dict[int, str]) -> None:
        super().__init__(cells.shape[1], cells.shape[0])
        self.cells, self.clusters = cells, letters


class Film:
    """A recording's frames: `film[i]` is a Canvas, to be shown at `film.times[i]` seconds.

    One reel is unpacked at a time.
    """

    def __init__(self, reels: Iterable[FramesLine]) -> None:
        self._reels: list[FramesLine] = []
        self._firsts: list[int] = []  # The index of each reel's first frame.
        waits: list[int] = []
        for reel in reels:
            self._reels.append(reel)
            self._firsts.append(len(waits))
            waits += reel.waits
            if len(waits) > MAX_FRAMES:
                raise MudError(f"The recording has over {MAX_FRAMES} frames, which is too many to show.")
        self.times: Sequence[float] = [(total - waits[0]) / 1000 for total in accumulate(waits)]
        self.hero = clean(self._reels[0].hero) if self._reels else ""
        self._open: tuple[int, list[Canvas]] = (-1, [])

    def __len__(self) -> int:
        return len(self.times)

    def __iter__(self) -> Iterator[Canvas]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: int) -> Canvas:
        index = range(len(self))[index]  # Checks it, and counts a negative one from the end.
        number = bisect_right(self._firsts, index) - 1
        if self._open[0] != number:
            self._open = (number, _unpack(self._reels[number]))
        return self._open[1][index - self._firsts[number]]


def _unpack(reel: FramesLine) -> list[Canvas]:
    shape = (len(reel.waits), reel.height, reel.width)
    try:
        packed = zlib.decompressobj().decompress(reel.cells, int(np.prod(shape)) * _CELL.itemsize)
        cells = np.bitwise_xor.accumulate(np.frombuffer(packed, _CELL).reshape(shape).astype(np.int64))
    except (zlib.error, ValueError):
        raise DamagedRecording("one of its reels does not unpack") from None
    # These characters go straight to a terminal, so all that is not plainly printable becomes "?".
    codes = cells & CHAR_MASK
    present = np.flatnonzero(np.bincount(codes.ravel())).tolist()
    letters = {code: chr(code) if code < _UNICODE else reel.clusters.get(code, "") for code in present}
    unsafe = [
        code for code, text in letters.items() if code != FILLER and (clean(text) != text or printed_width(text) < 1)
    ]
    cells = cells & _LOOK_MASK | np.where(np.isin(codes, unsafe), ord("?"), codes)
    return [_Frame(frame, letters) for frame in cells]
