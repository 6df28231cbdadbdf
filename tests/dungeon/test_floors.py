"""The floor generators, and the validator that checks their floors."""

from dataclasses import replace

import pytest

from mud.content.problems import Problems
from mud.core.errors import MudError
from mud.core.rng import Rng
from mud.dungeon import cellset
from mud.dungeon.draft import FloorDraft
from mud.dungeon.plan import Spawn
from mud.dungeon.regions import Region
from mud.dungeon.sectors import Sector
from mud.dungeon.validation import dungeon_faults, floor_faults
from mud.dungeon.vaults import Vault, place_vault
from mud.rules.areas import deepest, find_floor
from mud.rules.kinds import Kind
from mud.rules.terrain.mechanisms import Wired
from mud.sim.features import load_world
from mud.sim.zone_creation import plan_from_drawing
from tests.stage import plan_at

_, CATALOG = load_world()


@pytest.mark.parametrize("seeds", [10, pytest.param(1000, marks=pytest.mark.soak)])
def test_every_floor_is_sound(seeds):
    assert [fault for seed in range(seeds) for fault in dungeon_faults(CATALOG, str(seed))] == []


def test_a_floor_depends_on_its_seed_and_depth_alone():
    hashes = {(seed, depth): plan_at(CATALOG, seed, depth).hash() for seed in "ab" for depth in range(1, 13)}
    assert len(set(hashes.values())) == len(hashes)
    assert {key: plan_at(CATALOG, *key).hash() for key in reversed(hashes)} == hashes


def test_a_new_monster_is_met_at_its_depths_and_moves_no_wall():
    toml = '[monster.newt]\nname = "newt"\nglyph = "n"\nfound = { depths = 2, weight = 1000, group = 2 }'
    _, catalog = load_world(text=toml)
    plans = [plan_at(catalog, "1", depth) for depth in (1, 2, 3)]
    assert [any(spawn.kind == "newt" for spawn in plan.spawns) for plan in plans] == [False, True, False]
    plain = plan_at(CATALOG, "1", 2)
    moved = {(x, y) for y, x in zip(*(plans[1].cells != plain.cells).nonzero(), strict=True)}
    assert moved <= {site.cells[0] for site in (*plain.sites, *plans[1].sites)}  # A link keeps clear of monsters.


def test_every_vault_fits_on_a_floor():
    placed = set()
    for vault in CATALOG.all(Vault).values():
        floor = find_floor(CATALOG, vault.area, None if vault.area else vault.depths[0])
        draft = FloorDraft(CATALOG, Rng.of(vault.id), floor, "wall", Sector())
        place_vault(draft, CATALOG.get(Region, draft.floor.region), vault)
        placed |= {vault.id} if draft.editable != cellset.INSIDE and draft.spawns else set()
    assert placed == set(CATALOG.all(Vault)) and len(placed) >= 20


def test_the_town_is_small_and_its_stairs_are_near():
    town = plan_at(CATALOG, "any", 0)
    assert town.cells.shape <= (18, 56) and abs(town.start[0] - town.goal[0]) + abs(town.start[1] - town.goal[1]) <= 5
    assert list(floor_faults(CATALOG, town, find_floor(CATALOG, None, 0))) == []


def test_two_who_claim_one_spot_stand_side_by_side():
    toml = "".join(f'[person.{id}]\nname = "x"\nglyph = "p"\ntown = {{ spot = "gate" }}\n' for id in ("aa", "ab"))
    town = plan_at(load_world(text=toml)[1], "1", 0)
    (x, y), (i, j) = [spawn.cell for spawn in town.spawns if spawn.kind in ("aa", "ab")]
    assert abs(x - i) + abs(y - j) == 1


def faults_of(row, *spawns):
    edge = "#" * (len(row) + 2)
    legend = {"S": "secret_door", ":": "chasm", "K": "locked_gate", "G": "portcullis", "^": "dart_trap", "g": "goblin"}
    plan = plan_from_drawing(CATALOG, [edge, f"#{row}#", edge], legend | {"k": "key_hook"})
    plan = replace(plan, start=(row.index("<") + 1, 1), spawns=(*plan.spawns, *spawns))
    return " ".join(floor_faults(CATALOG, plan, find_floor(CATALOG, None, 1)))


def wired(kind, x, to):
    return Spawn(kind, (x, 1), components=(Wired(((to, 1),)),))


@pytest.mark.parametrize(
    ("row", "spawns", "fault"),
    [
        ("<.+.>S.", [], ""),
        ("<k>K.", [wired("lock", 4, 4)], ""),
        ("<.>G.", [wired("lever", 2, 4)], ""),
        ("<.#.>", [], "the goal can't be reached"),
        ("<.S.>", [], "the goal can't be reached"),
        ("<.:.>", [], "the goal can't be reached"),
        ("<.^.>", [], "the goal can't be reached"),
        ("<.>Kk", [wired("lock", 4, 4)], "does not lie before it"),
        ("<k>K.K.", [wired("lock", 4, 4), wired("lock", 6, 6)], "the key to lock at 6,1"),
        ("<.>G..", [wired("lever", 6, 4)], "lever at 6,1 can't be reached"),
        ("<.>G.", [wired("gas_lever", 2, 4)], "the ground at 5,1 can't be reached"),
        ("<.>#", [Spawn("iron_key", (4, 1))], "stands in the wall"),
        ("<.g>", [], "starts within"),
    ],
)
def test_the_validator_finds_what_is_wrong(row, spawns, fault):
    found = faults_of(row, *spawns)
    assert fault in found and bool(found) == bool(fault)


def test_the_validator_misses_a_boss_that_is_not_there():
    plan = plan_at(CATALOG, "1", deepest(CATALOG))
    others = tuple(spawn for spawn in plan.spawns if "boss" not in CATALOG.get(Kind, spawn.kind).parts)
    assert "the boss" in " ".join(floor_faults(CATALOG, replace(plan, spawns=others), find_floor(CATALOG, None, 12)))


VAULT = '[vault.v]\ninherit = "common"\ndepths = 1\n'


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        (VAULT + 'map = "#?#\\n#+#"', '"?" is not in the legend'),
        (VAULT + 'map = "###\\n#.#\\n###"', "no entrance"),
        (VAULT + 'map = "#####\\n#...#\\n#..#\\n##+##"', "breaks the wall"),
        (VAULT + 'map = "#####\\n#.:!#\\n#+###"', '"!" at 3,1 can\'t be reached'),
        (VAULT + 'map = ""', "draw it from 1 by 1"),
        (VAULT + f'map = "{"." * 70}"', "draw it from 1 by 1"),
        (VAULT + 'map = "#L#\\n#+#"', 'wired to "G"'),
        (VAULT + 'map = "#+#"\nshuffle = "+q"', "only those on the map"),
        ("[region.mossvault]\ndepths = [3, 6]", "also in the region"),
        ("[region.mossvault]\ndepths = [5, 6]", "can't be reached"),
        ("[region.mossvault]\nmonsters = 5000", "at most 100"),
        ('[region.mossvault]\ntiles = { floor = "wall" }', "must be safe to walk on"),
        ('[tile.ash]\nburns = { to = "ash" }', "so that every fire dies"),
        ('[town.lanterns_end]\nmap = "###\\n#@.\\n###"', "the edge must be wall"),
        ('[person.p]\nname = "p"\nglyph = "p"\ntown = { spot = "shopp" }', 'Did you mean "shop"'),
    ],
)
def test_bad_content_is_refused_with_its_cause(toml, problem):
    with pytest.raises(Problems) as refusal:
        load_world(text=toml)
    assert problem in str(refusal.value)


def test_a_region_that_is_all_lake_is_refused_by_name():
    _, catalog = load_world(text='[region.lampworks]\npatches = [{ tile = "chasm", count = 8, size = 1000000 }]')
    with pytest.raises(MudError, match=r"region\.lampworks"):
        plan_at(catalog, "2", 1)


def test_more_bosses_than_there_is_room_for_are_refused():
    toml = "".join(f'[monster.b{n}]\nname = "b"\nglyph = "B"\nhealth = 1\nboss = {{ depth = 1 }}\n' for n in range(20))
    with pytest.raises(MudError, match="no room for b"):
        plan_at(load_world(text=toml)[1], "1", 1)
