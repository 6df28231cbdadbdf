"""The base of the game's app and the replay viewer: the theme, detecting what the terminal can show, and signals."""

import asyncio
import os
import sys
from collections.abc import Sequence
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter, NoColor
from textual.theme import Theme

from mud.tui.numpad import numpad_mode, plain_numpad
from mud.tui.terminal import on_signal_to_end, on_terminal_closed, stop_until_foreground, watch_for_hang_up
from mud.view.display.ascii_text import to_ascii
from mud.view.display.cells import Rgb
from mud.view.screen.drawing import theme
from mud.view.screen.drawing.theme import ColourDepth, Display

_COLOUR_DEPTHS: dict[str | None, ColourDepth] = {"truecolor": "true", "256": "256", "standard": "16", "windows": "16"}


def _hex(colour: Rgb) -> str:
    return "#" + bytes(colour).hex()


def _make_theme(display: Display) -> Theme:
    # With fewer colours these become the greys that a Canvas gets, so that a frame matches what is in it.
    night, slate = (theme.NIGHT, theme.SLATE) if display.colours == "true" else ((8, 8, 8), (18, 18, 18))
    return Theme(
        name="lamplight",
        primary=_hex(theme.LAMP),
        secondary=_hex(theme.SPEECH),
        accent=_hex(theme.LAMP),
        warning=_hex(theme.WARNING),
        error=_hex(theme.BAD),
        success=_hex(theme.GOOD),
        foreground=_hex(theme.TEXT),
        background=_hex(night),
        surface=_hex(slate),
        panel=_hex(slate),
        variables={
            "block-cursor-background": _hex(display.highlight),
            "block-cursor-foreground": _hex(theme.BRIGHT),
            "block-cursor-blurred-background": _hex(display.highlight),
            "block-cursor-blurred-foreground": _hex(theme.BRIGHT),
            "text-muted": _hex(theme.FAINT),
            "border-blurred": _hex(theme.RULE),
        },
    )


class _AsciiFilter(LineFilter):
    """A filter that turns the Unicode left in the output into ASCII: in recordings, names and Textual's widgets."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            s if s.text.isascii() else Segment("".join(map(_ascii_of_same_width, s.text)), s.style) for s in segments
        ]


def _ascii_of_same_width(char: str) -> str:
    width = cell_len(char)
    return to_ascii(char)[:width].ljust(width, "?")


class BaseApp(App[None]):
    """A Textual app in the game's colours. `terminal_display` says what this terminal can show."""

    TITLE = "Gloamdeep"
    CSS_PATH = "gloamdeep.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+z", "suspend_process", priority=True)]

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "utf")
        unicode = os.name == "nt" or ("utf" in locale.lower() and self.console.encoding.startswith("utf"))
        self.terminal_display = Display(
            "none" if self.no_color else _COLOUR_DEPTHS.get(self.console.color_system, "none"), unicode
        )
        self._extra_filters: list[LineFilter] = []
        if self.no_color:
            self._extra_filters.append(NoColor())  # Left to itself, Textual would only turn colours into greys.
        if not unicode:
            self._extra_filters.append(_AsciiFilter())
        self.register_theme(_make_theme(self.terminal_display))
        self.theme = "lamplight"
        self.set_class(not unicode, "-ascii")
        self.set_class(not self.terminal_display.has_shades, "-plain")

    def get_line_filters(self) -> Sequence[LineFilter]:
        # Textual's own filters make dim text a darker colour, so with no colour, remembered ground would look lit.
        return self._extra_filters if self.no_color else [*super().get_line_filters(), *self._extra_filters]

    async def run_in_terminal(self) -> None:
        """Run the app. A signal to end, or the closing of the terminal, makes it exit as a key would."""
        loop = asyncio.get_running_loop()

        def end() -> None:
            loop.call_soon_threadsafe(self.exit)

        with on_signal_to_end(end), on_terminal_closed(end), numpad_mode():
            watcher = asyncio.create_task(watch_for_hang_up(end))
            await self.run_async()
            watcher.cancel()
        # Textual takes a closed terminal for a crash of its input thread, but that is an ordinary way to leave.
        if self.return_code and sys.stdin.isatty():
            raise SystemExit(self.return_code)

    def action_suspend_process(self) -> None:
        self.suspend_to_shell()

    def suspend_to_shell(self) -> bool:
        """Give the terminal back to the shell until `fg`. Return False if that can't be done here."""
        try:
            with self.suspend(), plain_numpad():
                return stop_until_foreground()
        except SuspendNotSupported:
            return False
