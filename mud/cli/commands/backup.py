"""`mud backup`: copies a save to a file."""

from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, data_folder


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write the copy.")],
    name: Annotated[str | None, typer.Option(metavar="N", help="A local hero. Default: the server's save.")] = None,
    data: Data = None,
) -> None:
    """Write a consistent copy of a save, also while it is being played."""
    from mud.server.stored import RECORD_PARSERS
    from mud.store.paths import find_save
    from mud.store.restore import back_up

    save = find_save(data_folder(data), name)
    back_up(save, file, RECORD_PARSERS)
    print(f"Copied {save} to {file}.")
