"""The result of floor generation: the tiles and spawns from which a zone is made."""

from dataclasses import dataclass
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from mud.core.component import encode
from mud.grid.geometry import Cell
from mud.rules.movement.travel import LinkSite


@dataclass(frozen=True, slots=True)
class Spawn:
    """An entity to create when a floor is first entered."""

    kind: str
    cell: Cell
    tags: tuple[str, ...] = ()
    components: tuple[object, ...] = ()  # Such as a lever's wiring.


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """One floor as it is first found. It depends on the content, the seed and which floor it is."""

    name: str  # As in "You are in NAME".
    region: str
    palette: tuple[str, ...]  # Tile ids.
    cells: NDArray[np.uint8]  # Indexes into the palette, [y, x].
    start: Cell  # Where one arrives from above.
    goal: Cell  # The way down, or the last boss.
    spawns: tuple[Spawn, ...]
    sites: tuple[LinkSite, ...] = ()  # Where the ends of its links are.
    spare: tuple[Cell, ...] = ()  # Plain floor with room all round it, outside the vaults, where a link could go.

    def hash(self) -> str:
        digest = blake2b(self.cells.tobytes(), digest_size=8)
        spawns = [(spawn.kind, spawn.cell, spawn.tags, *map(encode, spawn.components)) for spawn in self.spawns]
        digest.update(ascii((self.cells.shape, self.palette, self.start, self.goal, spawns)).encode())
        return digest.hexdigest()
