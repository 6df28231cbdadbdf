"""`mud pack`: starts a pack, and describes what one can hold."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

import mud.api
from mud.cli.options import Plugins
from mud.content.packs import MANIFEST
from mud.content.reference import reference as reference_page
from mud.content.schema import content_schema, manifest_schema
from mud.core.errors import MudError
from mud.rules.roles import BUILT_IN_GAME
from mud.sim.features import build_registry

command = typer.Typer(help="Start a pack, or describe what one can hold.", no_args_is_help=True, rich_markup_mode=None)
Folder = Annotated[Path, typer.Argument(metavar="DIR")]
Standalone = Annotated[bool, typer.Option("--standalone", help="Write a whole game, with none of the campaign in it.")]
STARTER_PACK = Path(mud.api.__file__).parent / "starter"
STARTER_GAME = Path(mud.api.__file__).parent / "starter_game"


@command.command()
def new(folder: Folder, standalone: Standalone = False) -> None:
    """Write a small working pack to start from."""
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise MudError(f"{folder} is there already. Name a new folder or an empty one.")
    starter, name = STARTER_GAME if standalone else STARTER_PACK, _pack_name(folder)
    files = {path.name: path.read_text("utf-8") for path in sorted(starter.iterdir()) if path.is_file()}
    files[MANIFEST] = files[MANIFEST].replace("starter", name)
    if standalone:  # Each game needs an id of its own, by which its saves are told from another's.
        files["game.toml"] = files["game.toml"].replace("[game.starter", f"[game.{_game_id(name)}")
    _write(folder, files | _schemas([]))
    spelled = f'"{folder}"' if " " in str(folder) else folder
    print(f"Wrote {', '.join(files)} in {folder}. Next:\n")
    print(f"  mud check {spelled}\n  mud play --world {spelled}\n  pytest {spelled}")
    if standalone:
        print(f"  mud bot --seed 1 --world {spelled}\n  mud serve --world {spelled}")


@command.command()
def schema(folder: Folder, plugin: Plugins = None) -> None:
    """Write JSON Schemas for editors into DIR/.schema."""
    files = _schemas(plugin or [])
    _write(folder, files)
    print(f"Wrote {', '.join(files)} in {folder}.")


@command.command()
def reference(plugin: Plugins = None) -> None:
    """Print every key that a pack can write, as Markdown."""
    typer.echo(reference_page(build_registry(plugin or [])).encode(), nl=False)


def _pack_name(folder: Path) -> str:
    """Return a name for the pack in a folder: the folder's own, unless that is empty or a built-in pack's."""
    name = re.sub(r"[^\w-]+", "-", folder.resolve().name).strip("-")[:50].lower()
    return "my-pack" if name in ("", "gloamdeep", "gloamdeep-base") else name


def _game_id(pack_name: str) -> str:
    """Return a pack's name as an id that TOML takes with no quotes."""
    word = re.sub(r"[^a-z0-9]+", "_", pack_name).strip("_")
    return word if word[:1].isalpha() and word != BUILT_IN_GAME else f"game_{word}".rstrip("_")


def _schemas(plugins: list[str]) -> dict[str, str]:
    schemas = {"pack": manifest_schema(), "content": content_schema(build_registry(plugins))}
    return {f".schema/{name}.json": json.dumps(schema, indent=1) + "\n" for name, schema in schemas.items()}


def _write(folder: Path, files: dict[str, str]) -> None:
    try:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
    except OSError as error:
        raise MudError(f"Cannot write {error.filename}: {error.strerror}. Name another folder.") from None
