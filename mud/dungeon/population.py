"""The stage that puts bosses, keys, monsters, items, fixtures and traps on a floor."""

from collections.abc import Callable

from mud.dungeon.cellset import CellSet, grown, random_cell, shrunk, within_steps
from mud.dungeon.draft import FloorDraft
from mud.dungeon.regions import Region
from mud.rules.habitat import FoundPart, always_found_at, choose_bosses, found_at
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Trap

QUIET_RADIUS = 8  # No monster starts within this many cells of the stairs by which heroes arrive.


def populate(draft: FloorDraft, region: Region, seed: str) -> None:
    """Add the floor's spawns, chosen from the kinds that are `found` at its depth."""
    rng, ground = draft.rng, draft.ground & ~draft.cells_of(region.tiles.door)
    boss_cell = draft.goal & draft.editable  # The goal itself, unless the way on is there.
    bosses = choose_bosses(draft.catalog, draft.floor, seed) if draft.goal else []
    for boss in bosses:
        draft.add_spawn(
            boss.id, boss_cell or random_cell(rng, within_steps(draft.goal, ground, 2) & ground & ~draft.occupied)
        )
        boss_cell = 0
    # A fixture with open ground on every side can't block a route.
    roomy = shrunk(ground) & ~grown(draft.goal)
    for key in draft.keys:
        vacant = roomy & ~grown(draft.occupied)
        draft.add_spawn(key, random_cell(rng, vacant & ~grown(draft.porches, QUIET_RADIUS) or vacant))
    away_from_stairs = ground & ~grown(draft.start, QUIET_RADIUS)
    if bosses:
        away_from_stairs &= ~grown(draft.goal, QUIET_RADIUS)
    _scatter(draft, region.monsters, away_from_stairs, lambda kind: kind.section == "monster")
    _scatter(draft, region.items, ground, lambda kind: kind.section == "item")
    _scatter(draft, region.fixtures, roomy & ~grown(draft.occupied), lambda kind: _is_fixture(kind, trap=False))
    unguarded = roomy & ~grown(draft.occupied) & ~grown(draft.start, 3)
    _scatter(draft, region.traps, unguarded, lambda kind: _is_fixture(kind, trap=True))
    for kind, count in always_found_at(draft.catalog, draft.floor):
        for _ in range(draft.sector.share(count)):
            if spot := random_cell(rng, ground & ~draft.occupied):
                draft.add_spawn(kind.id, spot)


def _is_fixture(kind: Kind, trap: bool) -> bool:
    return kind.section in ("fixture", "person") and bool(kind.part(Trap)) == trap


def _scatter(draft: FloorDraft, budget: tuple[int, int], ground: CellSet, wanted: Callable[[Kind], bool]) -> None:
    """Spawn groups of the wanted kinds on `ground`, apart from one another, until a roll of `budget` is spent."""
    rng, kinds = draft.rng, found_at(draft.catalog, draft.floor, wanted)
    left = draft.roll(budget)
    while kinds and left > 0 and (middle := random_cell(rng, ground & ~draft.occupied)):
        kind = rng.weighted(kinds)
        near = within_steps(middle, ground, 3)
        for id in kind.parts[FoundPart.key].roll_group(kind, rng):
            if spot := random_cell(rng, near & ~draft.occupied):
                draft.add_spawn(id, spot)
            left -= 1
        ground &= ~grown(near)
