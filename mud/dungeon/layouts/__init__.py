"""The layouts that a region can choose. Each draws bare architecture; the rest of a floor is made alike for all."""

from mud.core.registry import Registry
from mud.dungeon.layouts.caves import Caves
from mud.dungeon.layouts.fortress import Fortress
from mud.dungeon.layouts.rooms import Rooms
from mud.dungeon.layouts.ruins import Ruins
from mud.dungeon.regions import Layout


def register(registry: Registry) -> None:
    registry.strategy(Layout, Rooms, Caves, Ruins, Fortress)
