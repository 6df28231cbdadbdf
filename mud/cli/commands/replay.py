"""`mud replay`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Json, Plugins, Worlds
from mud.core.errors import MudError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, from --record or `mud export`.")],
    as_json: Json = False,
    worlds: Worlds = None,
    plugins: Plugins = None,
) -> None:
    """Play a recording again and check its hashes."""
    from mud.sim.features import load_world
    from mud.sim.replays.checking import check_file

    verdict = check_file(file, *load_world(worlds or (), plugins or ()))
    if as_json:
        print(json.dumps({"ok": not verdict.problem, "ticks": verdict.ticks, "hash": verdict.hash}))
    if verdict.problem:
        raise MudError(verdict.problem)
    if not as_json:
        print(f"The recording matches: {verdict.ticks} ticks, ending at hash {verdict.hash}.")
