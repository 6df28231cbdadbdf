"""Where each part of the screen goes, at any size."""

from typing import NamedTuple

from mud.view.screen.drawing.text import Box

MIN_WIDTH, MIN_HEIGHT = 60, 20
LOG_LINES_UNDER_MENU = 2  # The newest lines of the log, which no menu covers.


class ScreenLayout(NamedTuple):
    """The boxes that the screen is divided into."""

    map: Box
    panel: Box
    log: Box  # Its first line is the rule that parts it from the map.
    bar: Box  # The last line: keys to press, or the command line.
    menus: Box  # The most that a menu may cover. Health and warnings lie outside it.
    wide: Box  # The most that a large page may cover, while the game waits or the hero is safe.


def lay_out(width: int, height: int) -> ScreenLayout:
    panel_width = min(36, max(24, width // 4))
    log_height = 1 + min(9, max(3, height // 5 + 1))
    map_width, map_height = width - panel_width, height - 1 - log_height
    page_height = height - 1 - LOG_LINES_UNDER_MENU
    return ScreenLayout(
        map=Box(0, 0, map_width, map_height),
        panel=Box(map_width + 1, 0, panel_width - 2, height - 1),
        log=Box(0, map_height, map_width, log_height),
        bar=Box(0, height - 1, width, 1),
        wide=Box(0, 0, width, page_height),
        menus=Box(0, 0, map_width, max(map_height, min(24, page_height))),
    )
