"""The Compositor: it paints the panes, and the open mode over them, into one frame."""

from mud.grid.geometry import Cell
from mud.view.descriptions.examine import describe_cell
from mud.view.display.canvas import Canvas
from mud.view.display.columns import wrap
from mud.view.knowledge.scene import Scene
from mud.view.screen.actions import ABILITY_KEYS
from mud.view.screen.drawing.layout import LOG_LINES_UNDER_MENU, MIN_HEIGHT, MIN_WIDTH, ScreenLayout, lay_out
from mud.view.screen.drawing.text import Box, TextBox
from mud.view.screen.drawing.theme import LAMP, NIGHT, TEXT, text_style
from mud.view.screen.modes.cursors import ExamineCursor
from mud.view.screen.modes.floor_map import FloorMap
from mud.view.screen.modes.menus import FRAME_WIDTH, MenuMode
from mud.view.screen.modes.mode import Mode, ScreenContext
from mud.view.screen.modes.prompts import CommandLine
from mud.view.screen.panes import bottom_bar
from mud.view.screen.panes.animation import Animation
from mud.view.screen.panes.hints import Hints
from mud.view.screen.panes.lighting import UNSEEN
from mud.view.screen.panes.map_pane import MapPane
from mud.view.screen.panes.message_log import description_lines
from mud.view.screen.panes.portraits import Portrait, PortraitCache
from mud.view.screen.panes.side_panel import SidePanel
from mud.view.screen.panes.tints import Tint
from mud.view.view import View

COMFORTABLE_MENU_WIDTH = 56  # What a window of 80 columns leaves beside the panel.


class Compositor:
    """The canvas and panes of a screen at one size. A pane is redrawn only when what it shows has changed."""

    def __init__(
        self,
        screen: ScreenContext,
        width: int,
        height: int,
        hints: Hints,
        animation: Animation,
        layout: ScreenLayout | None = None,
    ) -> None:
        """Without a `layout`, it is a terminal's."""
        self._screen, self._hints, self._animation = screen, hints, animation
        self.fits = layout is not None or (width >= MIN_WIDTH and height >= MIN_HEIGHT)
        self.canvas = Canvas(max(1, width), max(1, height))
        self.layout = layout or lay_out(max(width, MIN_WIDTH), max(height, MIN_HEIGHT))
        self.map_pane = MapPane(self.canvas, self.layout.map, screen.display)
        self.events_seen = 0  # The side panel looks again at who has a quest to give whenever this grows.
        self._portraits = PortraitCache(self.layout.panel.width, screen.display)
        self._at_risk = False  # Whether the last frame was of a place where harm can come while a menu is read.
        self._invalid = True
        self._covered = False  # A menu or the floor's map was drawn over the panes in the last frame.
        self._drawn_log: tuple[int, Portrait | None] | None = None  # What the log and the bar were last drawn from.
        self._drawn_bar: object = None

    def invalidate(self) -> None:
        """Have the next frame drawn from scratch."""
        self._invalid = True

    def room_for(self, menu: MenuMode | None) -> Box:
        """Return the area that a menu may cover. With no risk of harm, one that needs the width covers the panel."""
        room = self.layout.menus
        if menu is None or self._at_risk or menu.wanted_width() + FRAME_WIDTH <= room.width:
            return room
        is_cramped = room.width < COMFORTABLE_MENU_WIDTH
        return self.layout.wide if menu.wide or is_cramped else room

    def paint(
        self, view: View, mode: Mode | None, menu: MenuMode | None, mouse: tuple[int, int] | None, now: float | None
    ) -> Canvas:
        self._at_risk = view.place.live and not view.place.safe
        if not self.fits:
            self._paint_too_small()
            return self.canvas
        if self._invalid or self._covered:
            self._reset_panes()
        hovered, scene = self._known_cell_at(mouse, view) if mouse and not mode else None, Scene(view)
        creatures = self._paint_map(view, scene, mode, hovered, now)
        self._panel.paint(view, scene, creatures, self.events_seen)
        self._paint_log(view, mode, self._portraits.boss)
        if isinstance(mode, MenuMode) and not mode.box.width:
            mode.lay_out(self.room_for(menu))  # The bar says whether the menu scrolls, which takes its layout.
        self._paint_bar(view, mode, hovered)
        if isinstance(mode, FloorMap):
            self._paint_floor_map(view, mode)
        elif menu and self._screen.frames_menus:
            menu.paint(self.canvas, self.room_for(menu))
            self._covered = True
        self.canvas.cursor = None
        if isinstance(mode, CommandLine) and not self._screen.notice:
            self.canvas.cursor = mode.caret, self.layout.bar.y
        return self.canvas

    def _paint_map(
        self, view: View, scene: Scene, mode: Mode | None, hovered: Cell | None, now: float | None
    ) -> list[tuple[Cell, Portrait]]:
        """Paint the map's pane, and return the creatures in sight."""
        tints, focus, wash = self._animation.tints(view, now), view.cell, None
        if mode:
            tints += mode.tints(view, scene)
            focus, wash = mode.focus(view), mode.wash
        elif hovered:
            tints.append(Tint(hovered, LAMP, 0.4))
        creatures = self._portraits.in_sight(view, scene)
        self.map_pane.paint(view, scene, focus, creatures, tints, wash)
        return creatures

    def paint_log(self) -> Canvas:
        """Bring only the log of the last frame up to date, which needs no View."""
        box = self.layout.log
        if self._drawn_log and self.fits and not self._invalid:
            top = box.y + box.height - LOG_LINES_UNDER_MENU if self._covered else 0
            covering = self.canvas.cells[:top].copy()
            self._show_log(self._drawn_log[1])
            self.canvas.cells[:top] = covering
        return self.canvas

    def _known_cell_at(self, mouse: tuple[int, int] | None, view: View) -> Cell | None:
        cell = self.map_pane.cell_at(*mouse) if mouse else None
        return cell if cell and view.tile(cell) else None

    def _paint_floor_map(self, view: View, floor_map: FloorMap) -> None:
        """Paint the whole floor beside the panel if it fits there, and otherwise over it."""
        layout = self.layout
        fits_beside_panel = layout.map.width >= view.memory.shape[1]
        room = layout.wide._replace(width=layout.map.width if fits_beside_panel else self.canvas.width)
        self.canvas.cells[: layout.bar.y, layout.map.width : room.width] = UNSEEN
        floor_map.paint(self.canvas, room, view)
        self._covered = True

    def _paint_log(self, view: View, mode: Mode | None, boss: Portrait | None) -> None:
        if isinstance(mode, ExamineCursor):
            box, display, self._drawn_log = self.layout.log, self._screen.display, None
            self._log_box.show(description_lines(describe_cell(view, mode.cell), box.width, box.height, display))
        else:
            self._show_log(boss)

    def _show_log(self, boss: Portrait | None) -> None:
        box, log, display = self.layout.log, self._screen.log, self._screen.display
        if self._drawn_log != (log.version, boss):
            self._drawn_log = log.version, boss
            self._log_box.show(
                log.lines(box.width, box.height, display, self._screen.keymap.main_key("messages"), boss)
            )

    def _paint_bar(self, view: View, mode: Mode | None, hovered: Cell | None) -> None:
        keymap, width, idle_state = self._screen.keymap, self.canvas.width, None
        if notice := self._screen.notice:
            self._bar_box.show([bottom_bar.notice_bar(notice)])
        elif mode:
            self._bar_box.show([mode.bottom_bar(view, width)])
        elif hovered:
            self._bar_box.show([bottom_bar.hover_bar(view, hovered, width)])
        elif (idle_state := (self._hints.showing, view.over)) != self._drawn_bar:
            line = bottom_bar.game_over_bar(keymap) if view.over else bottom_bar.idle_bar(keymap, self._hints, width)
            self._bar_box.show([line])
        self._drawn_bar = idle_state

    def _reset_panes(self) -> None:
        canvas, layout, screen = self.canvas, self.layout, self._screen
        canvas.cells.fill(ord(" ") | text_style(TEXT))
        self.map_pane.invalidate()
        panel_box = TextBox(canvas, layout.panel, text_style(TEXT))
        if self._invalid:
            ability_keys = tuple(screen.keymap.main_key(f"ability_{n + 1}") or " " for n in range(ABILITY_KEYS))
            self._panel: SidePanel = SidePanel(panel_box, screen.display, ability_keys)
        self._panel.box = panel_box  # The panel's cached lines outlast a menu, which covers it on every frame.
        self._log_box = TextBox(canvas, layout.log, text_style(TEXT, NIGHT))
        self._bar_box = TextBox(canvas, layout.bar, text_style(TEXT))
        self._invalid = self._covered = False
        self._drawn_log = self._drawn_bar = None

    def _paint_too_small(self) -> None:
        canvas = self.canvas
        text = f"This window is too small. It is {canvas.width}x{canvas.height}, and needs {MIN_WIDTH}x{MIN_HEIGHT}."
        for y, line in enumerate(wrap(text, max(2, canvas.width))):
            canvas.write(0, y, line, text_style(TEXT))
