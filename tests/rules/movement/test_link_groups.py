"""Groups of links, of which each seed has some, and what `mud check` proves about them."""

import re
from collections import Counter
from pathlib import Path

import pytest

from mud.content.problems import Problems
from mud.lint.checks import find_dead_content
from mud.lint.reach import proofs
from mud.lint.sites import Sites
from mud.rules.areas import Area, floors_of
from mud.rules.movement.links import LinkGroup, ends_on, is_cut_off
from mud.rules.movement.travel import Destination
from mud.rules.zone import Address
from mud.sim.directives import Send
from mud.sim.features import load_world
from tests.stage import Stage, world

CATALOG = world()[1]
BRANCHES = CATALOG.get(LinkGroup, "side_branches")


def branches_in(seed):
    """Return the areas behind the doors that a seed's main descent really has."""
    ends = (end for floor in floors_of(CATALOG, "gloamdeep") for end in ends_on(CATALOG, seed, floor))
    return [end.link.to.area for end in ends if end.link.group]


def test_every_seed_has_three_or_four_branches_and_the_settlement():
    seeds = [str(seed) for seed in range(200)]
    found = [branches_in(seed) for seed in seeds]
    assert {len(each) for each in found} == {3, 4}
    counts = Counter(area for each in found for area in each)
    assert len(counts) == len(BRANCHES.members(CATALOG)) >= 6 and min(counts.values()) >= 70
    assert not any(is_cut_off(CATALOG, seed, CATALOG.get(Area, "nightshift")) for seed in seeds)
    for seed, present in zip(seeds[:20], found, strict=False):
        assert {id for id in counts if not is_cut_off(CATALOG, seed, CATALOG.get(Area, id))} == set(present)


def cell(id):
    return f'''[area.{id}]
inherit = "drawn"
name = "{id}"
map = "#####\\n#1@2#\\n#####"
spots = {{ west = "1", east = "2" }}
'''


def link(id, at, to, *keys):
    area, spot = at.split()
    return "\n".join([f"[link.{id}]", f'at = {{ area = "{area}", spot = "{spot}" }}', f'to = "{to}"', *keys, ""])


GROUPED, ONE_WAY = 'group = "pair"', "one_way = true"


def findings(check, toml):
    return " ".join(finding.message for finding in check(Sites(load_world(text=toml)[1])))


def test_a_new_link_in_a_group_displaces_one_at_most():
    toml = cell("den") + '[link.den]\nat = { depth = 1 }\nto = "den"\ngroup = "side_branches"'
    catalog = load_world(text=toml)[1]
    for seed in map(str, range(40)):
        before, after = (
            {each.id for each in c.get(LinkGroup, "side_branches").chosen(c, seed)} for c in (CATALOG, catalog)
        )
        assert len(before) == len(after) and after - before <= {"den"}


@pytest.mark.parametrize(("choose", "is_stranded"), [("1", False), ("[0, 1]", True)])
def test_a_way_out_may_count_on_a_group_only_if_every_choice_leads_out(choose, is_stranded):
    toml = f"[link_group.pair]\nchoose = {choose}\n" + cell("den") + link("in", "lanterns_end lane", "den", ONE_WAY)
    toml += "".join(link(side, f"den {side}", "lanterns_end", ONE_WAY, GROUPED) for side in ("west", "east"))
    assert ("which only some seeds have" in findings(proofs.dead_ends, toml)) == is_stranded


@pytest.mark.parametrize(("choose", "problem"), [(1, 'it takes the links "first" and "second"'), (2, "")])
def test_an_area_behind_more_of_a_group_than_a_seed_has_is_reported(choose, problem):
    toml = f"[link_group.pair]\nchoose = {choose}\n" + cell("den") + cell("nook")
    toml += link("first", "lanterns_end lane", "den", GROUPED) + link("second", "den east", "nook", GROUPED)
    found = findings(proofs.overdrawn_groups, toml)
    assert problem in found and bool(found) == bool(problem)


@pytest.mark.parametrize(
    ("toml", "problem"),
    [
        ("[link_group.side_branches]\nchoose = 0", "no seed would have any"),
        ("[link.fiery_seam]\nchance = 50", "either a `chance` or a `group`"),
        ('[link.fiery_seam]\ngroup = "side_branch"', 'Did you mean "side_branches"'),
    ],
)
def test_a_bad_group_is_refused_with_its_cause(toml, problem):
    with pytest.raises(Problems, match=problem):
        load_world(text=toml)


def test_the_manuals_branch_and_bargain_pass_every_check(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "routes.md").read_text("utf-8")
    (tmp_path / "pack.toml").write_text('name = "salt"\nversion = "1"')
    (tmp_path / "salt.toml").write_text("\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)))
    registry, catalog = load_world([tmp_path])
    assert find_dead_content(registry, catalog, [tmp_path]) == []
    assert len(catalog.get(LinkGroup, "side_branches").members(catalog)) == len(BRANCHES.members(CATALOG)) + 1


def test_a_delve_has_its_own_settlement_whose_door_leads_back_into_the_delve():
    s = Stage(shared=True)
    s.do("delve"), s.wait()
    delve = s.view.place.address.instance
    s.do(Send(Destination(floors_of(CATALOG, "nightshift")[0].address(delve)))), s.do("enter")
    assert delve != "main" and s.view.place.address == Address(delve, "gloamdeep", 7)
