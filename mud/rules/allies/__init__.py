"""Followers: freed captives and turned monsters, who go with a hero and fight for it.

Start with `band`, by which one joins or leaves. `recruiting` has the effects that packs use for that. `following` takes
a follower's turn, moving it by `footwork`, and `orders` is how its hero steers it. `mending` heals it between fights.
"""

from mud.core.registry import Registry
from mud.rules.allies import band, following, mending, orders, recruiting


def register(registry: Registry) -> None:
    for feature in (band, recruiting, following, mending, orders):
        feature.register(registry)
