"""`mud play` as a process, in a pseudo-terminal."""

import re
import select
import shlex
import shutil
import signal
import subprocess
import sys
import time

import pyte
import pytest

from mud import assert_recording
from tests.server.rig import eventually
from tests.support import ENVIRONMENT, MUD

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


class Session:
    """The game in a terminal of its own. With `in_shell`, it is a job of an interactive bash, as for a person."""

    def __init__(self, data, *options, named=True, in_shell=False, under=(), **environment):
        import pexpect

        command = [*MUD, "play", *(["--name", "Ada"] if named else []), "--seed", "1", "--data", str(data), *options]
        program = ["bash", "--norc", "-i"] if in_shell else [*under, *command]
        environment = ENVIRONMENT | {"TERM": "xterm-256color", "COLORTERM": "", "LC_ALL": "C.UTF-8"} | environment
        self.child = pexpect.spawn(program[0], program[1:], env=environment, dimensions=(24, 80), timeout=30)
        if in_shell:
            self.child.sendline(shlex.join(command))
        self.screen, self.raw = pyte.Screen(80, 24), b""
        self._stream = pyte.ByteStream(self.screen)
        self.until(self.hero if named else lambda: "New hero" in "".join(self.screen.display))

    def step_west(self):
        x, y = self.hero()
        self.child.send("h")
        self.until(lambda: self.hero() == (x - 1, y))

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


def is_restored(output):
    """Whether the main screen, the cursor, the mouse and the numpad were each put back after they were last taken."""
    modes = ((b"[?1049h", b"[?1049l"), (b"[?25l", b"[?25h"), (b"[?1003h", b"[?1003l"), (b"=", b">"))
    return all(output.rfind(b"\x1b" + put_back) > output.rindex(b"\x1b" + taken) for taken, put_back in modes)


@pytest.mark.parametrize("how", ["\x03", "SIGTERM"])
def test_the_terminal_is_restored_after_any_exit(tmp_path, how):
    session = Session(tmp_path)
    session.child.kill(signal.SIGTERM) if how == "SIGTERM" else session.child.send(how)
    assert session.finish() and session.child.exitstatus == 0
    assert is_restored(session.raw)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell with job control")
def test_ctrl_z_gives_the_terminal_back_to_the_shell_until_fg(tmp_path):
    session = Session(tmp_path, in_shell=True, HISTFILE="")
    session.child.send("\x1a")
    session.until(lambda: b"Stopped" in session.raw)
    assert is_restored(session.raw)
    session.child.sendline("bg; wait %1; echo still $((6 * 7))")  # In the background it stops again, and draws nothing.
    session.until(lambda: b"still 42" in session.raw)
    assert is_restored(session.raw)
    session.screen.reset()
    session.child.sendline("fg; exit")
    session.until(lambda: session.hero() and "Vigour" in "".join(session.screen.display))
    assert session.raw.rindex(b"\x1b=") > session.raw.rindex(b"still 42")
    session.step_west()
    session.child.send("S")
    session.finish()
    assert is_restored(session.raw) and session.child.exitstatus == 0


def test_ctrl_z_with_no_shell_to_return_to_says_so_and_plays_on(tmp_path):
    session = Session(tmp_path)
    session.child.send("\x1a")
    session.until(lambda: "can't suspend" in session.screen.display[-1])
    session.step_west()
    session.child.kill(signal.SIGTERM)
    session.finish()


@pytest.mark.parametrize("how", ["closed", "closed during a walk", "SIGTERM"])
@pytest.mark.slow
def test_a_recording_is_written_however_the_game_is_ended(tmp_path, how):
    recording = tmp_path / "run.jsonl"
    session = Session(tmp_path, "--record", str(recording))
    session.step_west()
    if how == "SIGTERM":
        session.child.kill(signal.SIGTERM)
        session.finish()
    else:
        if how == "closed during a walk":
            session.child.send(">")
        session.child.ptyproc.fileobj.close()
        deadline = time.monotonic() + 30
        while session.child.isalive() and time.monotonic() < deadline:
            session.child.kill(signal.SIGHUP)  # The system sends one, and a shell sends more.
            time.sleep(0.05)
        assert not session.child.isalive()
    assert_recording(recording)


def test_keys_that_only_modify_others_are_not_keys_under_the_kitty_protocol(tmp_path):
    shift, control, caps_lock = "\x1b[57441;2u", "\x1b[57442;5u", "\x1b[57358;65u"
    session = Session(tmp_path)
    session.child.send(f"=\r{shift}{control}{caps_lock}")  # It now waits for a key to bind.
    session.child.send("\x1b[115;2;83u")  # Shift and s.
    session.until(lambda: "Press S again" in session.screen.display[-1])
    session.child.send(f"{shift}\x1b[115;2u")  # The same, from a terminal that does not send the text.
    session.until(lambda: "Esc closes" in session.screen.display[-1])
    session.child.kill(signal.SIGTERM)
    session.finish()
    assert 'explore = ["S", "o"]' in (tmp_path / "keys.toml").read_text()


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


def test_with_no_colour_remembered_ground_is_dim(tmp_path):
    session = Session(tmp_path, NO_COLOR="1")
    dim = re.compile(rb"\x1b\[2(;\d+)*m")
    assert not dim.search(session.raw)  # All of the town is lit.
    session.child.send(">")
    session.until(lambda: "Depth 1" in "".join(session.screen.display))
    session.child.send("o")
    session.until(lambda: dim.search(session.raw))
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


def test_the_game_ends_with_its_terminal_though_its_parent_passes_on_no_signal(tmp_path):
    session = Session(tmp_path, under=["sh", "-c", 'trap : HUP; "$@"; true', "sh"])
    session.step_west()
    while select.select([session.child.child_fd], [], [], 0.5)[0]:  # Or a last write would fail, and end the game.
        session.child.read_nonblocking(1 << 16)
    session.child.ptyproc.fileobj.close()
    eventually(lambda: not session.child.isalive())
