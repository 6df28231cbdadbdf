"""The baseline of the server benchmark: its crowd on its floors, with no rules, minds, light, panel or log.

Each body tries a step twice a second. A hero who could see one is sent the cells that changed, and the steps are saved.
"""

import random
import socket
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from mud.content.catalog import Catalog
from mud.core.ticks import TICKS_PER_SECOND
from mud.dungeon.floors import plan_floor
from mud.grid.geometry import STEPS, Cell, add
from mud.grid.sight import Sight
from mud.rules.abilities.shapes import MAX_RANGE
from mud.rules.areas import find_floor
from mud.rules.tiles import Tile

TICKS, TICKS_A_STEP = 100, TICKS_PER_SECOND // 2
MAX_BODIES = 400  # On one floor, which has little more room than that.
GROUND, WALL, BODY = b".#@"


class _BareFloor:
    """A floor's walls with bodies that wander on it, and what each hero's screen shows."""

    def __init__(self, catalog: Catalog, seed: int, heroes: int, monsters: int) -> None:
        plan, self._random = plan_floor(catalog, str(seed), find_floor(catalog, None, 1)), random.Random(seed)
        self._open = np.array([catalog.get(Tile, id).walkable for id in plan.palette])[plan.cells]
        self._glyphs = np.where(self._open, GROUND, WALL).astype(np.uint8)
        self.bodies = [(x, y) for y, x in self._random.sample(np.argwhere(self._open).tolist(), heroes + monsters)]
        self._sights = [Sight(self._open, cell, MAX_RANGE) for cell in self.bodies[:heroes]]
        self._screens = np.zeros((heroes, *self._open.shape), np.uint8)
        for x, y in self.bodies:
            self._glyphs[y, x] = BODY

    def move_bodies(self, tick: int) -> list[int]:
        """Step the bodies whose turn it is, and return those that moved."""
        moved = []
        for body in range(tick % TICKS_A_STEP, len(self.bodies), TICKS_A_STEP):
            old = self.bodies[body]
            new = add(old, self._random.choice(STEPS))
            if self._glyphs[new[::-1]] == GROUND:
                self._glyphs[old[::-1]], self._glyphs[new[::-1]], self.bodies[body] = GROUND, BODY, new
                moved.append(body)
                if body < len(self._sights):
                    self._sights[body] = Sight(self._open, new, MAX_RANGE)
        return moved

    def frames(self, changed: list[Cell]) -> list[bytes]:
        """Return the bytes to send to each hero who can see one of the changed cells."""
        frames = []
        for sight, screen in zip(self._sights, self._screens, strict=True):
            if sight.visible_cells(changed):
                (rows, columns), shown, real = sight.window, screen[sight.window], self._glyphs[sight.window]
                ys, xs = stale = (sight.mask & (shown != real)).nonzero()
                shown[stale] = fresh = real[stale]
                cells = zip((ys + rows.start).tolist(), (xs + columns.start).tolist(), fresh.tolist(), strict=True)
                frames.append(b"".join([b"\x1b[%d;%dH%c" % cell for cell in cells]))
        return frames


def cpu_ms_per_tick(catalog: Catalog, folder: Path, floors: int, heroes: int, monsters: int) -> float:
    """Run the baseline and return its CPU time. `heroes` and `monsters` are the numbers on each floor."""
    crowd, (server, client) = (
        [_BareFloor(catalog, seed, heroes, monsters) for seed in range(floors)],
        socket.socketpair(),
    )
    with server, client, closing(sqlite3.connect(folder / "bare.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE bodies (cell)")
        began = time.process_time()
        for tick in range(TICKS):
            rows = []
            for number, floor in enumerate(crowd):
                moved = floor.move_bodies(tick)
                rows += [(number * len(floor.bodies) + body, str(floor.bodies[body])) for body in moved]
                for frame in filter(None, floor.frames([floor.bodies[body] for body in moved])):
                    server.sendall(frame)
                    client.recv(len(frame))
            with db:
                db.executemany("REPLACE INTO bodies (rowid, cell) VALUES (?, ?)", rows)
        return (time.process_time() - began) / TICKS * 1000
