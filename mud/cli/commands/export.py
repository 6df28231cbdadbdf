"""`mud export`: writes the recording that a save holds to a file."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, Plugins, Worlds, data_folder


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the recording.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="A local hero. Default: the server's save.")] = None,
    backup: Annotated[
        Path | None, typer.Option("--from", metavar="BACKUP", help="Take it from a backup, such as an ended run's.")
    ] = None,
    follow: Annotated[str, typer.Option(metavar="N", help="On a server, the hero to film. Default: the first.")] = "",
    data: Data = None,
    worlds: Worlds = None,
    plugins: Plugins = None,
) -> None:
    """Write the recording that a save holds, with what its hero saw."""
    from mud.host.replay.export import export
    from mud.sim.features import load_world
    from mud.store.paths import find_save
    from mud.store.recorder import recorded_lines

    save = backup or find_save(data_folder(data, worlds), name)
    notes = export(recorded_lines(save), file, *load_world(worlds or (), plugins or ()), follow)
    print(f"Wrote the recording of {save} to {file}.", *notes, sep="\n")
