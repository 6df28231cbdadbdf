"""The options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

Data = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="Where saves are kept. Default: your own data folder.")
]
Worlds = Annotated[
    list[Path] | None, typer.Option("--world", metavar="DIR", help="A pack to add, or a whole game. Repeatable.")
]
Plugins = Annotated[
    list[str] | None, typer.Option("--plugin", metavar="NAME", help="An installed plugin to enable. Repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def data_folder(data: Path | None, worlds: list[Path] | None = None) -> Path:
    """Return where saves are kept. By default a standalone game has its own folder, for its own heroes and scores."""
    if data:
        return data
    own = platformdirs.user_data_path("gloamdeep", appauthor=False)
    if not worlds:
        return own
    from mud.content.packs import standalone_name  # It is slow to import, and the title screen does without.

    return own / "games" / name if (name := standalone_name(worlds)) else own
