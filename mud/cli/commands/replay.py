"""`mud replay`: checks a recording, shows it, or writes it as an asciicast."""

import json
import sys
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mud.cli.options import Json, Plugins, Worlds
from mud.core.errors import MudError

if TYPE_CHECKING:
    from mud.sim.simulation import Simulation


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, from --record or `mud export`.")],
    watch: Annotated[bool, typer.Option("--watch", help="Show what the hero saw, instead of checking.")] = False,
    cast: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write what the hero saw as an asciicast, instead of checking.")
    ] = None,
    as_json: Json = False,
    worlds: Worlds = None,
    plugins: Plugins = None,
) -> None:
    """Play a recording again and check its hashes."""
    if watch or cast:
        _show(file, watch, cast, worlds or (), plugins or ())
    if as_json or not (watch or cast):
        _check(file, as_json, worlds or (), plugins or ())


def _check(file: Path, as_json: bool, worlds: Sequence[Path], plugins: Sequence[str]) -> None:
    from mud.sim.features import load_world
    from mud.sim.replays.replay import check_file

    last: deque[Simulation] = deque(maxlen=1)
    registry, catalog = load_world(worlds, plugins)
    result = check_file(file, registry, catalog, lambda sim, step: last.append(sim))
    if as_json:
        print(json.dumps({"ok": not result.problem, "ticks": result.ticks, "hash": result.hash}))
    if result.problem:
        raise MudError(result.problem)
    if not as_json:
        print(f"The recording matches: {result.ticks} ticks, ending at hash {result.hash}.")
        if last and (standing := _describe_standing(last[0])):
            print(standing)


def _describe_standing(sim: "Simulation") -> str:
    """Return the score and the seed of a game that has one hero, or nothing for a server's."""
    from mud.core.text import clean
    from mud.rules.zone import COMMON_WORLD
    from mud.view.descriptions.epitaph import headline
    from mud.view.knowledge.character import current_score, ending_of
    from mud.view.view import View

    keys = list(sim.roster.present)
    if len(keys) != 1 or sim.roster.world.shared or not (here := sim.find_hero(keys[0])):
        return ""
    view = View(*here)
    ending = ending_of(view) if view.over else None
    fate = headline(ending) if ending else f"{view.name} the {view.kind.name} is in {view.place.name}."
    score = ending.score if ending else current_score(view)
    return clean(f"{fate} Score {score}, on the seed {sim.roster.instances[COMMON_WORLD].seed}.")


def _show(file: Path, watch: bool, cast: Path | None, worlds: Sequence[Path], plugins: Sequence[str]) -> None:
    from mud.cli.asciicast import write_cast
    from mud.host.replay import camera
    from mud.host.replay.film import Film
    from mud.sim.features import load_world
    from mud.sim.replays.recording import FramesLine, parse_lines, read

    # Frames that the file carries need no rules. If it has none, they are drawn by playing it again.
    film = Film(line for line in read(file) if isinstance(line, FramesLine))
    if not film:
        frame_lines = camera.film(read(file), *load_world(worlds, plugins))
        film = Film(line for line in parse_lines(frame_lines) if isinstance(line, FramesLine))
    if not film:
        raise MudError(
            f"{file} has nothing to watch: it holds no frames, and no hero's play that these rules can show."
        )
    if cast:
        write_cast(film, cast)
        print(f"Wrote {len(film)} frames to {cast}.", file=sys.stderr)
    if watch:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise MudError("--watch needs a terminal. Use --cast FILE to write the frames to a file.")
        from mud.tui.replay_viewer import watch as show

        show(film)
