"""Plans a floor from the content, the seed and the depth."""

from mud.content.catalog import Catalog
from mud.core.rng import Rng
from mud.dungeon.area import pick, ripples, shrunk
from mud.dungeon.draft import Draft
from mud.dungeon.filling import fill
from mud.dungeon.plan import Plan
from mud.dungeon.regions import deepest, region_at
from mud.dungeon.town import plan_town

__all__ = ["deepest", "plan_floor"]


def plan_floor(catalog: Catalog, seed: str, depth: int) -> Plan:
    """Depth 0 is the town."""
    if depth == 0:
        return plan_town(catalog)
    region = region_at(catalog, depth)
    draft = Draft(catalog, Rng.of(seed, depth, "layout"), depth, region.tiles.wall)
    sketch = region.layout.sketch(draft.rng, draft.free)
    draft.paint(sketch.floor, region.tiles.floor)
    draft.paint(sketch.doors, region.tiles.door)
    roomy = shrunk(sketch.floor)
    draft.start = pick(draft.rng, roomy)
    draft.goal = pick(draft.rng, [ring & roomy for ring in ripples(draft.start, draft.safe) if ring & roomy][-1])
    draft.paint(draft.start, region.tiles.stairs_up)
    draft.free &= ~draft.start
    if depth < deepest(catalog):
        draft.paint(draft.goal, region.tiles.stairs_down)
        draft.free &= ~draft.goal
    fill(draft, region)
    return draft.plan(region.name, region.id)
