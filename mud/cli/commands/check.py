"""`mud check`: reports every problem in a pack, and in dungeons made with it."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Json, Plugins, Worlds
from mud.content.catalog import Catalog
from mud.content.packs import MANIFEST
from mud.content.problems import Problem, Problems
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.dungeon.validation import dungeon_faults
from mud.host.plugins.verbs import plugin_verbs
from mud.lint.checks import find_dead_content
from mud.lint.reach.graph import AreaGraph
from mud.rules.areas import Area, deepest
from mud.sim.features import load_world, with_built_in_pack

MAX_SEEDS = 1_000_000
COUNTED = {
    "classes": "class",
    "monsters": "monster",
    "items": "item",
    "abilities": "ability",
    "statuses": "status",
    "vaults": "vault",
    "quests": "quest",
}


def command(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The pack, laid last. Default: the built-in one alone.")
    ] = None,
    seeds: Annotated[int, typer.Option(min=0, max=MAX_SEEDS, metavar="N", help="How many dungeons to check.")] = 2,
    graph: Annotated[bool, typer.Option("--graph", help="Also draw the areas and the ways between them.")] = False,
    dot: Annotated[bool, typer.Option("--dot", help="Print only that graph, for Graphviz.")] = False,
    world: Worlds = None,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Check a pack, and dungeons made with it."""
    if as_json and (graph or dot):
        raise MudError("Give either --json, or --graph or --dot, since each has the output to itself.")
    packs = [*(world or []), *([folder] if folder else [])]
    counts: dict[str, int] = {}
    try:
        registry, catalog = load_world(packs, plugin or [])
    except Problems as error:
        problems, seeds = error.problems, 0
    else:
        plugin_verbs(registry)  # It refuses a plugin that no game would start with.
        counts = _counts(registry, catalog)
        if graph or dot:
            print(AreaGraph(catalog).as_dot() if dot else f"{AreaGraph(catalog).as_text()}\n", flush=True)
        manifest = str(with_built_in_pack(packs)[-1] / MANIFEST)  # A bad floor has no one line to blame.
        problems = find_dead_content(registry, catalog, packs, with_plugins=bool(plugin))
        problems += [Problem(manifest, 1, fault) for fault in _dungeon_faults(catalog, seeds)]
    for problem in problems:
        print(problem, file=sys.stderr)
    if as_json:
        found = [problem._asdict() for problem in problems]
        print(json.dumps({"ok": not problems, "counts": counts, "seeds": seeds, "problems": found}))
    elif not problems and not dot:
        print(", ".join(f"{count} {name}" for name, count in counts.items()) + ".")
        print(f"No problems. Seeds checked: {seeds}.")
    raise typer.Exit(1 if problems else 0)


def _counts(registry: Registry, catalog: Catalog) -> dict[str, int]:
    counts = {name: len(catalog.section(registry.sections[section], section)) for name, section in COUNTED.items()}
    return counts | {"areas": len(catalog.all(Area)), "depths": deepest(catalog)}


def _dungeon_faults(catalog: Catalog, seeds: int) -> Iterator[str]:
    hidden = seeds < 10 or not sys.stderr.isatty()
    with typer.progressbar(range(1, seeds + 1), file=sys.stderr, hidden=hidden) as numbers:
        for seed in numbers:
            try:
                yield from dungeon_faults(catalog, str(seed))
            except MudError as error:
                yield f"seed {seed}: {error}"
