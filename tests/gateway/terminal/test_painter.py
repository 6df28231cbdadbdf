import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.gateway.terminal.painter import ENTER
from mud.view.display.canvas import Canvas
from mud.view.display.cells import BOLD, REVERSE, cell_colours, style
from tests.canvas_painter import CanvasPainter

WIDTH, HEIGHT = 12, 4
RED, GREY, NAVY = (255, 0, 0), (60, 60, 60), (0, 0, 130)
LOOKS = [style(RED), style(GREY, NAVY), style(RED, NAVY, BOLD), style(GREY, attributes=REVERSE)]


def terminal():
    screen = pyte.Screen(WIDTH, HEIGHT)
    stream = pyte.ByteStream(screen)
    stream.feed(ENTER)
    return screen, stream.feed


def shown(text, look, colours, utf8=True):
    canvas, (screen, feed) = Canvas(WIDTH, HEIGHT), terminal()
    canvas.write(0, 0, text, look)
    feed(CanvasPainter(colours, "UTF-8" if utf8 else "US-ASCII").paint(canvas))
    return screen


writes = st.tuples(
    st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1), st.text("ab █é漢", max_size=14), st.sampled_from(LOOKS)
)
cursors = st.none() | st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1))


@settings(max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.lists(writes, max_size=4), cursors), max_size=5))
def test_the_terminal_always_shows_the_last_canvas(frames):
    canvas, painter, (screen, feed) = Canvas(WIDTH, HEIGHT), CanvasPainter("true"), terminal()
    for changes, canvas.cursor in frames:
        for change in changes:
            canvas.write(*change)
        feed(painter.paint(canvas))
        assert (None if screen.cursor.hidden else (screen.cursor.x, screen.cursor.y)) == canvas.cursor
        for y, row in enumerate(canvas.cells.tolist()):
            for x, cell in enumerate(row):
                seen, (front, back) = screen.buffer[y][x], (bytes(colour).hex() for colour in cell_colours(cell))
                assert seen.data == canvas.character(cell)
                if seen.data:
                    assert (seen.bg, seen.bold, seen.reverse) == (back, bool(cell & BOLD), bool(cell & REVERSE))
                    assert seen.fg == front or (seen.data == " " and not seen.reverse)


def test_only_what_changed_is_sent():
    canvas, painter = Canvas(WIDTH, HEIGHT), CanvasPainter("256")
    painter.paint(canvas)
    assert painter.paint(canvas) == b""
    canvas.write(2, 1, "@g", style(RED))
    assert painter.paint(canvas) == b"\x1b[2;3H\x1b[38;5;196m@g"
    assert b"\x1b[2J" in painter.paint(Canvas(WIDTH, HEIGHT + 1))


@pytest.mark.parametrize(
    ("colours", "look", "expected"),
    [
        ("256", style(RED, NAVY), ("ff0000", "000087", False)),
        ("256", style(RED, (40, 90, 50)), ("ff0000", "005f00", False)),
        ("256", style(GREY), ("3a3a3a", "000000", False)),
        ("16", style(RED, NAVY), ("brightred", "blue", False)),
        ("16", style((20, 20, 20), (10, 10, 10)), ("brightblack", "black", False)),
        ("16", style(RED, (140, 0, 0)), ("brightwhite", "red", False)),
        ("none", style(RED), ("default", "default", False)),
        ("none", style(RED, NAVY), ("default", "default", True)),
    ],
)
def test_fewer_colours_keep_things_and_marks_visible(colours, look, expected):
    cell = shown("g", look, colours).buffer[0][0]
    assert (cell.fg, cell.bg, cell.reverse) == expected


def test_an_ascii_terminal_keeps_its_columns():
    assert shown("José│漢█…", style(RED), "16", utf8=False).display[0].rstrip() == "Jose|??#."


def test_a_control_character_on_the_canvas_is_never_sent():
    assert shown("a\x1b[2Jb", style(RED), "none").display[0].rstrip() == "a?[2Jb"
