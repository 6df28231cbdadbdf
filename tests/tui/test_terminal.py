"""`mud play` as a process, in a pseudo-terminal."""

import signal
import subprocess
import sys

import pyte
import pytest

from tests.support import ENVIRONMENT, MUD

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


class Session:
    def __init__(self, data, named=True, **environment):
        import pexpect

        arguments = [*MUD[1:], "play", *(["--name", "Ada"] if named else []), "--seed", "1", "--data", str(data)]
        environment = ENVIRONMENT | {"TERM": "xterm-256color", "COLORTERM": "", "LC_ALL": "C.UTF-8"} | environment
        self.child = pexpect.spawn(MUD[0], arguments, env=environment, dimensions=(24, 80), timeout=30)
        self.screen, self.raw = pyte.Screen(80, 24), b""
        self._stream = pyte.ByteStream(self.screen)
        self.until(self.hero if named else lambda: "New hero" in "".join(self.screen.display))

    def hero(self):
        cells = ((x, y, cell) for y, row in self.screen.buffer.items() for x, cell in row.items())
        return next(((x, y) for x, y, cell in cells if cell.data == "@" and cell.bold), None)

    def until(self, check):
        while not check():
            self.raw += (data := self.child.read_nonblocking(1 << 16, 30))
            self._stream.feed(data)

    def finish(self):
        self.raw += self.child.read()
        cooked = self.child.getecho()
        self.child.close()
        return cooked


@pytest.mark.parametrize("how", ["\x03", "SIGTERM"])
def test_the_terminal_is_restored_after_any_exit(tmp_path, how):
    session = Session(tmp_path)
    session.child.kill(signal.SIGTERM) if how == "SIGTERM" else session.child.send(how)
    assert session.finish() and session.child.exitstatus == 0
    for set_up, put_back in ((b"[?1049h", b"[?1049l"), (b"[?25l", b"[?25h"), (b"[?1003h", b"[?1003l"), (b"=", b">")):
        assert session.raw.rindex(b"\x1b" + put_back) > session.raw.rindex(b"\x1b" + set_up)


def test_arrows_and_the_numpad_work_in_both_modes_and_no_color_is_heeded(tmp_path):
    session = Session(tmp_path, NO_COLOR="1")
    x, y = session.hero()
    for sequence in ("\x1b[D", "\x1bOD", "\x1bOt", "\x1b[1~", "\x1bOs"):
        x, y = {"\x1b[1~": (x - 1, y - 1), "\x1bOs": (x + 1, y + 1)}.get(sequence, (x - 1, y))
        session.child.send(sequence)
        session.until(lambda x=x, y=y: session.hero() == (x, y))
    session.child.send("=\r\x1bOu")  # The middle key, which Textual drops unless it is taught.
    session.until(lambda: "Press Pad5 again" in session.screen.display[-1])
    assert {(cell.fg, cell.bg) for row in session.screen.buffer.values() for cell in row.values()} == {("default",) * 2}
    session.child.kill(signal.SIGTERM)
    session.finish()


def test_the_title_needs_no_rule():
    listing = "import sys, mud.cli.commands.play, mud.tui.app, mud.tui.title; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", listing], env=ENVIRONMENT, capture_output=True, text=True).stdout
    assert "mud.tui.title" in modules and "mud.rules" not in modules and "tcod" not in modules


def test_what_is_typed_at_the_title_while_the_world_loads_is_kept(tmp_path):
    session = Session(tmp_path, named=False)
    session.child.send("nAda\r")
    session.until(lambda: "Vigour" in "".join(session.screen.display))
    assert "Ada " in "".join(session.screen.display)
    session.child.kill(signal.SIGTERM)
    session.finish()


def test_a_mistake_found_behind_the_title_is_one_line_after_it(tmp_path):
    (tmp_path / "keys.toml").write_text("explore = 3")
    session = Session(tmp_path, named=False)
    assert session.finish() and session.child.exitstatus == 1
    after = session.raw.rpartition(b"\x1b[?1049l")[2]
    assert b'keys.toml:1: "explore" needs a list' in after and b"Traceback" not in after
