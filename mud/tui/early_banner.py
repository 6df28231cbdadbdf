"""Reads the built-in game's banner by itself, so that the title screen need not wait for all the packs to load."""

import tomllib

from mud.core.bundled import bundled_folder
from mud.view.screen.drawing.banner import Banner


def built_in_banner() -> Banner:
    """Return the banner, or a blank one if it can't be read. Loading the packs will then say why."""
    try:
        [game] = tomllib.loads((bundled_folder("world") / "campaign/game.toml").read_text("utf-8"))["game"].values()
    except (OSError, ValueError, KeyError):
        return Banner()
    return Banner(**{key: game[key] for key in Banner._fields if key in game})
