"""Tells a save of one game from a save of another, which reconciling would take apart."""

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.rules.campaign import campaign
from mud.rules.roles import BUILT_IN_GAME


def game_mark(catalog: Catalog) -> str | None:
    """Return what a save notes of its game: the id, or None for the built-in one, as in saves that predate others."""
    return None if campaign(catalog).id == BUILT_IN_GAME else campaign(catalog).id


def other_game_error(save: str, mark: str | None, catalog: Catalog) -> MudError:
    """Return the refusal to open a save that has this mark with the game in `catalog`."""
    remedy = "that game's folder as --world" if mark else "no standalone pack"
    return MudError(
        f'{save} is a save of the game "{mark or BUILT_IN_GAME}", and this is "{campaign(catalog).id}". Nothing was'
        f" changed. Open it with {remedy}, or give this game a --data folder of its own."
    )
