"""The sizes of a browser's page. The page works them out, since it alone knows its fonts."""

from typing import NamedTuple

MAX_PAGE_COLUMNS, MAX_PAGE_ROWS = 180, 90  # Of the map.


class PageLayout(NamedTuple):
    """What a page has room for beside its map, in characters, and whether it is played by touch."""

    panel_width: int = 34
    panel_height: int = 34
    text_width: int = 80  # Of a menu.
    log_height: int = 8
    touch: bool = False
