"""`mud check`: reports every problem in a pack."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Plugins, Worlds
from mud.sim.features import load_world


def command(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]")] = None, world: Worlds = None, plugin: Plugins = None
) -> None:
    """Check a pack."""
    load_world([*(world or []), *([folder] if folder else [])], plugin or [])
    print("No problems.")
