"""`mud play`: starts or resumes a local hero, in the Textual app or in line mode."""

import signal
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mud.cli.collector import making_what_stays
from mud.cli.options import Data, Plugins, Worlds, data_folder
from mud.host.local_choice import LocalChoice, checked_name, checked_seed, daily_seed

if TYPE_CHECKING:
    from mud.content.catalog import Catalog
    from mud.core.registry import Registry


def command(
    seed: Annotated[str | None, typer.Option(metavar="S", help="A number or any text. Default: a random one.")] = None,
    name: Annotated[str | None, typer.Option(metavar="N", help="The hero to start or resume.")] = None,
    kind: Annotated[str, typer.Option("--class", metavar="C", help="A new hero's class.", show_default=False)] = "",
    line: Annotated[bool, typer.Option("--line", help="Play in prose, a line at a time.")] = False,
    realtime: Annotated[bool, typer.Option("--realtime", help="The world does not wait for you.")] = False,
    casual: Annotated[bool, typer.Option("--casual", help="A new hero wakes somewhere safe after each death.")] = False,
    daily: Annotated[bool, typer.Option("--daily", help="Take the seed from today's date, in UTC.")] = False,
    wizard: Annotated[
        bool, typer.Option("--wizard", help="Add the builders' commands. The run is not ranked.")
    ] = False,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the run's recording on leaving.")] = None,
    data: Data = None,
    world: Worlds = None,
    plugin: Plugins = None,
) -> None:
    """Start or resume a hero in this terminal."""
    if daily and seed is not None:
        raise typer.BadParameter("--daily chooses the seed, so leave out --seed.")
    seed = daily_seed() if daily else None if seed is None else checked_seed(seed)
    choice = LocalChoice("" if name is None else checked_name(name), kind, seed, casual, realtime, wizard)

    @cache
    def load() -> "tuple[Registry, Catalog]":
        with making_what_stays():
            import mud.host.local  # noqa: F401 - Every game needs it next.
            from mud.sim.directives import class_named
            from mud.sim.features import load_world

            registry, catalog = load_world(world or [], plugin or [])
        class_named(catalog, kind)
        return registry, catalog

    if record:
        from mud.host.replay.export import check_target

        check_target(record)
    if line or not (sys.stdin.isatty() and sys.stdout.isatty()):
        from mud.cli import console

        save = console.play(*load(), data_folder(data, world), choice)
    else:
        with making_what_stays():
            from mud.tui import app
            from mud.tui.early_banner import built_in_banner

        save = app.play(load, data_folder(data, world), choice, None if world else built_in_banner())
    if record and save:
        _write_recording(save, record, *load())


def _write_recording(save: Path, record: Path, registry: "Registry", catalog: "Catalog") -> None:
    """Export the run. The terminal may be gone, if closing it is what ended the game."""
    from mud.cli.console import say
    from mud.host.replay.export import export
    from mud.store.recorder import recorded_lines

    if sys.platform != "win32":  # A closing terminal hangs up on its programs, and then its shell does so again.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    say(f"Writing the recording to {record}. A long run takes a few seconds.")
    for note in export(recorded_lines(save), record, registry, catalog):
        say(note)
