"""The PageCompositor: it paints the map alone on the canvas, and keeps all else as the parts of a page."""

from mud.grid.geometry import Cell
from mud.rules.activities.caution import is_health_low
from mud.view.descriptions.examine import describe_cell
from mud.view.display.canvas import Canvas
from mud.view.knowledge import stamps
from mud.view.knowledge.scene import Scene
from mud.view.screen.compositor import Compositor
from mud.view.screen.drawing.layout import ScreenLayout
from mud.view.screen.drawing.page_layout import MAX_PAGE_COLUMNS, MAX_PAGE_ROWS, PageLayout
from mud.view.screen.drawing.text import Box, TextBox, TextLine
from mud.view.screen.modes.cursors import ExamineCursor
from mud.view.screen.modes.floor_map import FloorMap
from mud.view.screen.modes.help import RebindPrompt
from mud.view.screen.modes.menus import MenuMode, OutputPage
from mud.view.screen.modes.mode import Mode, ScreenContext
from mud.view.screen.page import controls, parts
from mud.view.screen.panes import bottom_bar
from mud.view.screen.panes.animation import Animation
from mud.view.screen.panes.hints import Hints
from mud.view.screen.panes.side_panel import SidePanel
from mud.view.view import View

BAR_WIDTH = 200  # The page wraps it, so nothing need be left out.


class _KeptLines(TextBox):
    """A TextBox that keeps its lines, and draws none."""

    lines: list[TextLine]

    def show(self, lines: list[TextLine]) -> None:
        self.lines = lines[: self.box.height]


class PageCompositor(Compositor):
    """The canvas and the parts of a page at one size. `parts` is as the last `paint` left it."""

    def __init__(
        self, screen: ScreenContext, width: int, height: int, hints: Hints, animation: Animation, page: PageLayout
    ) -> None:
        whole, text = Box(0, 0, width, height), Box(0, 0, page.text_width, page.log_height)
        panel = Box(0, 0, page.panel_width, page.panel_height)
        super().__init__(screen, width, height, hints, animation, ScreenLayout(whole, panel, text, text, text, text))
        self.parts: dict[str, object] = {}
        self._page, self._panel_lines = page, _KeptLines(self.canvas, panel, 0)
        self._stamps: dict[str, object] = {}

    def paint(
        self, view: View, mode: Mode | None, menu: MenuMode | None, mouse: tuple[int, int] | None, now: float | None
    ) -> Canvas:
        screen, page = self._screen, self._page
        if self._invalid:
            self._panel = SidePanel(self._panel_lines, screen.display, ability_keys=())  # The abilities are buttons.
            self._invalid, self._stamps = False, {}
        hovered = None if mode else self._known_cell_at(mouse, view)
        scene = Scene(view)
        self._panel.paint(view, scene, self._paint_map(view, scene, mode, hovered, now), self.events_seen)
        if self._has_changed("panel", self._panel_lines.lines):
            self.parts["panel"] = list(map(parts.panel_line, self._panel_lines.lines))
        if self._has_changed("controls", view.sees_a_foe, view.place, stamps.growth_stamp(view)):
            self.parts["controls"] = controls.buttons(screen.keymap, view, page.touch)
        if self._has_changed("abilities", stamps.abilities_stamp(view)):
            self.parts["abilities"] = controls.ability_buttons(screen.keymap, view)
        if self._has_changed("keys", type(mode)):
            self.parts["keys"] = {
                "taken": controls.taken_keys(screen.keymap),
                "takes_all": isinstance(mode, RebindPrompt),
                "typing": {} if mode and not isinstance(mode, OutputPage) else controls.typing_keys(screen.keymap),
                "in_mode": bool(mode),
            }
        self.parts["bar"] = self._bar(view, mode, hovered)
        self.parts["menu"] = menu and parts.menu(menu, page.text_width, page.touch)
        examined = mode.cell if isinstance(mode, ExamineCursor) else hovered if _is_notable(view, hovered) else None
        self.parts["card"] = examined and {"lines": describe_cell(view, examined), "at": self._position_of(examined)}
        self.parts["peril"] = is_health_low(view.health) and not view.over
        return mode.paint_known(view, MAX_PAGE_COLUMNS, MAX_PAGE_ROWS) if isinstance(mode, FloorMap) else self.canvas

    def _has_changed(self, part: str, *stamp: object) -> bool:
        has_changed, self._stamps[part] = self._stamps.get(part) != stamp, stamp
        return has_changed

    def _position_of(self, cell: Cell) -> Cell:
        left, top = self.map_pane.top_left
        return cell[0] - left, cell[1] - top

    def _bar(self, view: View, mode: Mode | None, hovered: Cell | None) -> list[parts.Json]:
        screen = self._screen
        if screen.notice:
            return parts.bar(bottom_bar.notice_bar(screen.notice))
        if mode:
            return [] if isinstance(mode, MenuMode) else parts.bar(mode.bottom_bar(view, BAR_WIDTH))
        if view.over:
            return parts.bar(bottom_bar.game_over_bar(screen.keymap))
        if hint := self._hints.showing:  # It stays while the mouse is over the map, where a newcomer's always is.
            return parts.hint_bar(hint, screen.keymap, self._page.touch)
        return parts.bar(bottom_bar.hover_bar(view, hovered, BAR_WIDTH)) if hovered else []


def _is_notable(view: View, cell: Cell | None) -> bool:
    """Return whether there is more to say of a cell than the name of its ground."""
    if cell is None or cell == view.cell:
        return False
    is_taken = any(each.cell == cell for each in view.creatures) or any(each.cell == cell for each in view.overlays)
    return bool(is_taken or view.things_at(cell) or cell in view.ways or cell in view.marked_cells or view.danger(cell))
