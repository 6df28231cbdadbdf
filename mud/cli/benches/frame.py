"""`mud bench frame`: the time from a key to the last byte of its frame, for `mud play` in a 120x40 pseudo-terminal.

The hero paces on a first floor with no monsters, so that every step moves the lamplight, and each step is saved. The
baseline is a bare Textual app that changes one character for each key. Then the Canvas is timed alone, as a server
makes it for each player, with no save and no encoding.
"""

import os
import select
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from mud.host.frontends.screen import ScreenFrontend
from mud.host.game_host import GameHost
from mud.rules.areas import find_floor
from mud.sim.directives import Begin
from mud.sim.features import load_world
from mud.sim.simulation import Simulation
from mud.view.screen.drawing.theme import Display

WIDTH, HEIGHT = 120, 40
KEYS = 120
QUIET = 0.04  # Seconds with no output, after which a frame is whole.
TIMEOUT_SECONDS = 30

BARE_APP = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self): yield Static("@")
    def on_key(self, event): self.query_one(Static).update("@" + event.key, layout=False)
Bare().run()
"""


def _await_frame(terminal: int, showing: bytes, quiet: float = QUIET) -> float:
    """Read output until it has held `showing` and gone quiet. Return the time of its last byte."""
    seen, last = b"", perf_counter()
    while select.select([terminal], [], [], quiet if showing in seen else TIMEOUT_SECONDS)[0]:
        seen, last = seen + os.read(terminal, 1 << 16), perf_counter()
    if showing not in seen:
        raise TimeoutError(f"No frame with {showing!r} in it came.")
    return last


def _open_terminal() -> tuple[int, int]:
    if sys.platform == "win32":
        raise NotImplementedError("Windows has no pseudo-terminals")
    else:  # noqa: RET506 (mypy skips code by platform only inside a branch)
        import termios

        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (HEIGHT, WIDTH))
        return ours, theirs


@contextmanager
def _in_terminal(*arguments: str, showing: bytes = b"@") -> Iterator[tuple[int, float]]:
    """Run Python in a pseudo-terminal. Yield the terminal, and the seconds to its first frame."""
    ours, theirs = _open_terminal()
    settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": str(WIDTH), "LINES": str(HEIGHT)}
    began, command = perf_counter(), [sys.executable, *arguments]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | settings) as process:
        os.close(theirs)
        try:
            yield ours, _await_frame(ours, showing, 0.3) - began
        finally:
            process.kill()
            os.close(ours)


def _pace(terminal: int) -> list[float]:
    times = []
    for key in islice(cycle((b"h", b"l")), KEYS):
        began = perf_counter()
        os.write(terminal, key)
        times.append(_await_frame(terminal, b"@") - began)
    return times


def _textual(seed: str, pack: str) -> dict[str, object]:
    with TemporaryDirectory() as folder:
        world = Path(folder, "pack")
        world.mkdir()
        (world / "pack.toml").write_text('name = "empty_floor"\nversion = "1.0.0"\n')
        (world / "floor.toml").write_text(pack)
        options = ("--name", "Ada", "--seed", seed, "--data", folder, "--world", str(world))
        with _in_terminal("-m", "mud", "play", *options) as (terminal, start):
            os.write(terminal, b">")
            _await_frame(terminal, b"Depth 1", 1)
            times = _pace(terminal)
        with _in_terminal("-m", "mud", "play", "--data", folder, showing=b"New hero") as (_, title):
            pass
    with _in_terminal("-c", BARE_APP) as (terminal, bare_start):
        bare = _pace(terminal)
    return {
        "keys": len(times),
        "median_ms": round(1000 * median(times), 2),
        "p95_ms": round(1000 * quantiles(times, n=20)[-1], 2),
        "baseline_bare_app_median_ms": round(1000 * median(bare), 2),
        "first_frame_ms": round(1000 * title),
        "first_frame_with_a_name_ms": round(1000 * start),
        "baseline_bare_app_first_frame_ms": round(1000 * bare_start),
    }


def _canvas(seed: str, pack: str, depth: int, keys: str) -> int | None:
    """Return the median microseconds to draw the frame after a key, or None if the hero's steps are blocked."""
    host = GameHost(Simulation(*load_world(text=pack)))
    host.order("", Begin(seed, depth=depth))
    frontend = ScreenFrontend(lambda: None, lambda farewell: None, Display())
    frontend.player, times = host.add_player("Ada", "", frontend), []
    host.run_until_idle()
    for key in islice(cycle(keys), KEYS):
        before = frontend.player.view
        frontend.key(key)
        host.run_until_idle()
        began = perf_counter()
        frontend.frame()
        times.append(perf_counter() - began)
        after = frontend.player.view
        if not before or not after or after.foes or (key != "." and after.cell == before.cell):
            return None
    return round(1e6 * median(times))


def run() -> dict[str, object]:
    pack = f"[region.{find_floor(load_world()[1], None, 1).region}]\nmonsters = [0, 0]\n"
    seed = next(str(seed) for seed in range(100) if _canvas(str(seed), pack, 1, "hl"))
    canvas = {
        "waiting": _canvas(seed, pack, 1, "."),
        "step_in_town": _canvas(seed, pack, 0, "hl"),
        "step_below": _canvas(seed, pack, 1, "hl"),
    }
    textual = {"textual": "not measured: Windows has no pseudo-terminals"} if os.name == "nt" else _textual(seed, pack)
    return {**textual, "canvas_alone_at_80x24_us": canvas}
