"""The options that several subcommands share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

Data = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="Where saves are kept. Default: your own data folder.")
]
Worlds = Annotated[
    list[Path] | None, typer.Option("--world", metavar="DIR", help="A pack to lay over the built-in one. Repeatable.")
]
Plugins = Annotated[
    list[str] | None, typer.Option("--plugin", metavar="NAME", help="An installed plugin to enable. Repeatable.")
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def data_folder(data: Path | None) -> Path:
    return data or platformdirs.user_data_path("gloamdeep", appauthor=False)
