"""`Grid`: the game's paths and sight, on a map of your own."""

import numpy as np

from mud.core.errors import MudError
from mud.grid.geometry import MAX_SIDE, Cell
from mud.grid.grid import Paths
from mud.grid.sight import Mask
