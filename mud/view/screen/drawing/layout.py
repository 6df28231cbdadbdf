"""Where each part of the screen goes, at any size."""

from typing import NamedTuple

from mud.view.screen.drawing.text import Box

MIN_WIDTH, MIN_HEIGHT = 60, 20
LOG_KEPT_IN_SIGHT = 2  # Lines that a menu leaves uncovered.


class ScreenLayout(NamedTuple):
    map: Box
    panel: Box
    log: Box  # Its first line is the rule above it.
    bar: Box  # The last line: keys to press, or the command line.
    menus: Box  # The most that a menu may cover. Health and warnings lie outside it.
    wide: Box  # For a large page, while the game waits.


def lay_out(width: int, height: int) -> ScreenLayout:
    side = min(36, max(24, width // 4))
    log = 1 + min(9, max(3, height // 5 + 1))
    left, top = width - side, height - 1 - log
    return ScreenLayout(
        map=Box(0, 0, left, top),
        panel=Box(left + 1, 0, side - 2, height - 1),
        log=Box(0, top, left, log),
        bar=Box(0, height - 1, width, 1),
        wide=Box(0, 0, width, height - 1 - LOG_KEPT_IN_SIGHT),
        menus=Box(0, 0, left, max(top, min(24, height - 1 - LOG_KEPT_IN_SIGHT))),
    )
