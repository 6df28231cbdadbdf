"""`mud bench`: runs the modules of `mud.cli.benches`, each of which has a `run` that returns its figures."""

import importlib
import inspect
import json
import pkgutil
from typing import Annotated

import typer

import mud.cli.benches
from mud.cli.options import Json
from mud.core.errors import suggest


def command(
    name: Annotated[str | None, typer.Argument(help="Which one. Default: all of them.")] = None,
    players: Annotated[int | None, typer.Option(min=1, max=2000, help="For those that have players.")] = None,
    realms: Annotated[int | None, typer.Option(min=1, max=64, help="For `server`: compare with one realm.")] = None,
    as_json: Json = False,
) -> None:
    """Measure the game's speed on this machine."""
    names = sorted(module.name for module in pkgutil.iter_modules(mud.cli.benches.__path__) if not module.ispkg)
    if name is not None and name not in names:
        raise typer.BadParameter(f'there is no "{name}".{suggest(name, names)} Choose from {", ".join(names)}.')
    results, options = {}, {"players": players, "realms": realms}
    for chosen in [name] if name else names:
        run = importlib.import_module(f"mud.cli.benches.{chosen}").run
        takes = inspect.signature(run).parameters
        results[chosen] = run(**{option: value for option, value in options.items() if value and option in takes})
        if not as_json:
            _print({chosen: results[chosen]})
    if as_json:
        print(json.dumps(results[name] if name else results))


def _print(figures: dict[str, object], indent: str = "") -> None:
    for label, value in figures.items():
        if isinstance(value, dict):
            print(f"{indent}{label}")
            _print(value, indent + "  ")
        else:
            print(f"{indent}{label}: {value}")
