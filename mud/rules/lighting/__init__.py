"""What can be done with light. `perception.light` says where it falls, and `ai.darkness` what monsters make of it.

- `shutter`: a hero's lamp, and its oil.
- `standing_lamps`: wall lamps and braziers, which are lit, snuffed and broken.
- `flares`: light that is thrown or conjured, and burns out.
"""

from mud.core.registry import Registry
from mud.rules.lighting import flares, shutter, standing_lamps


def register(registry: Registry) -> None:
    for module in (shutter, standing_lamps, flares):
        module.register(registry)
