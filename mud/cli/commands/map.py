"""`mud map`: draws one floor as it is first found, secrets and all."""

import json
import os
import sys
from typing import Annotated, NamedTuple

import numpy as np
import typer

from mud.cli.options import Json, Plugins, Worlds
from mud.content.catalog import Catalog
from mud.dungeon.floors import plan_floor
from mud.dungeon.plan import FloorPlan
from mud.grid.geometry import Cell
from mud.rules.areas import Floor, find_floor
from mud.rules.kinds import Kind
from mud.rules.movement.links import ends_on
from mud.rules.terrain.fire import Burns
from mud.rules.terrain.secrets import Secret
from mud.rules.tiles import Tile
from mud.sim.features import load_world
from mud.view.display.cells import rgb

SECRET = "S"


class _LinkOut(NamedTuple):
    """A link that leads out of the floor. Its fields are the keys in the JSON."""

    link: str
    cell: Cell
    area: str
    depth: int


def command(
    seed: Annotated[str, typer.Option(metavar="S", help="A number or any text.")] = "1",
    depth: Annotated[
        int | None, typer.Option(metavar="D", min=0, help="Default: the first floor. With no area, 0 is the start.")
    ] = None,
    area: Annotated[str | None, typer.Option(metavar="ID", help="Default: the main descent.")] = None,
    world: Worlds = None,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Draw a floor."""
    _, catalog = load_world(world or [], plugin or [])
    floor = find_floor(catalog, area, depth)
    plan = plan_floor(catalog, seed, floor)
    links = _links(catalog, seed, floor, plan)
    if as_json:
        print(json.dumps(_facts(catalog, plan) | {"links": [link._asdict() for link in links]}))
        return
    in_colour = sys.stdout.isatty() and "utf" in sys.stdout.encoding.lower() and not os.environ.get("NO_COLOR")
    for row in _picture(catalog, plan, in_colour):
        typer.echo(row)
    for link in links:
        typer.echo(f"{link.cell[0]},{link.cell[1]}: the link {link.link}, to {link.area}, depth {link.depth}")
    typer.echo(f"{plan.name}, depth {floor.depth}, hash {plan.hash()}")


def _links(catalog: Catalog, seed: str, floor: Floor, plan: FloorPlan) -> list[_LinkOut]:
    cells = {site.name: site.cells[0] for site in plan.sites}
    ends = [(end, end.far_end(catalog, seed).floor) for end in ends_on(catalog, seed, floor) if end.is_way]
    return [_LinkOut(end.link.id, cells[end.name], far.area.id, far.depth) for end, far in ends]


def _facts(catalog: Catalog, plan: FloorPlan) -> dict[str, object]:
    tiles = [catalog.get(Tile, id) for id in plan.palette]
    # Whatever can be opened counts as a door: secret ones, gates and barricades too.
    passable = np.array(["1" if tile.is_safe or tile.is_way or tile.part(Burns) else "0" for tile in tiles])
    rows = ["".join(row) for row in passable[plan.cells]]
    return {"walkable": rows, "start": plan.start, "goal": plan.goal, "hash": plan.hash()}


def _picture(catalog: Catalog, plan: FloorPlan, in_colour: bool) -> list[str]:
    tiles = [catalog.get(Tile, id) for id in plan.palette]
    things = {spawn.cell: catalog.get(Kind, spawn.kind) for spawn in plan.spawns}
    clear = np.pad(np.array([tile.walkable or tile.transparent for tile in tiles])[plan.cells], 1)

    def draw(x: int, y: int) -> str:
        tile = tiles[plan.cells[y, x]]
        if not clear[y : y + 3, x : x + 3].any():
            return " "
        top = things.get((x, y), tile)
        character = SECRET if tile.part(Secret) else (in_colour and top.symbol) or top.glyph
        return typer.style(character, fg=rgb(top.colour), bg=rgb(tile.background)) if in_colour else character

    height, width = plan.cells.shape
    return ["".join(draw(x, y) for x in range(width)).rstrip() for y in range(height)]
