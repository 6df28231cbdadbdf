"""The layouts that a region can choose. Each draws bare architecture, and the later stages are the same for all.

`caves` is the shortest to read.
"""

from mud.core.registry import Registry
from mud.dungeon.layouts.caves import Caves
from mud.dungeon.layouts.fortress import Fortress
from mud.dungeon.layouts.rooms import Rooms
from mud.dungeon.layouts.ruins import Ruins
from mud.dungeon.regions import Layout


def register(registry: Registry) -> None:
    registry.strategy(Layout, Rooms, Caves, Ruins, Fortress)
