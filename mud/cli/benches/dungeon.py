"""`mud bench dungeon`: the time to plan and validate each floor of 25 stock dungeons.

The baseline is one tcod distance field over the same floor. No zone is made from the plan, and nothing is saved.
"""

from statistics import median, quantiles
from time import perf_counter

from mud.dungeon.floors import plan_floor
from mud.dungeon.validation import floor_faults
from mud.rules.areas import floors_of
from mud.rules.campaign import campaign
from mud.rules.tiles import Tile, paths_over
from mud.sim.features import load_world

SEEDS = 25


def run() -> dict[str, object]:
    _, catalog = load_world()
    making, whole, baseline, failing = [], [], [], 0
    for seed in range(SEEDS):
        for floor in floors_of(catalog, campaign(catalog).descent):
            began = perf_counter()
            plan = plan_floor(catalog, str(seed), floor)
            made = perf_counter()
            failing += 1 if list(floor_faults(catalog, plan, floor)) else 0
            checked = perf_counter()
            paths_over([catalog.get(Tile, id) for id in plan.palette], plan.cells).field(plan.start).everywhere()
            baseline.append(perf_counter() - checked)
            making.append(made - began)
            whole.append(checked - began)
    return {
        "floors": len(whole),
        "failing": failing,
        "median_ms": round(1000 * median(whole), 2),
        "p99_ms": round(1000 * quantiles(whole, n=100)[-1], 2),
        "median_ms_without_validating": round(1000 * median(making), 2),
        "baseline_one_distance_field_ms": round(1000 * median(baseline), 2),
    }
