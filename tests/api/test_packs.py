"""Packs against the game's own vocabulary: the commands, the generated pages, and each fault that check promises."""

import json
import re
import sys
import tomllib

import pytest
from jsonschema import Draft202012Validator

from mud.content.problems import Problems
from mud.content.reference import reference
from mud.content.schema import content_schema, manifest_schema
from mud.core.errors import MudError
from mud.sim.features import built_in_registry, load_world
from mud.sim.plugins import PLUGIN_GROUP
from tests.support import ROOT, mud

LEGEND = 'depths = 1\nlegend = { "#".tile = "wall", ".".tile = "floor", "+".tile = "door", "g".kind = "goblin" }\n'
COMMON = 'inherit = "common"\ndepths = 5\n'
QUEST = 'name = "q"\ngiver = "healer"\noffer = ""\nreminder = ""\nthanks = ""\n'

# Each is told at the line marked "# here".
FAULTS = {
    "unknown key": ("[monster.goblin]\nhelth = 3  # here", 'Did you mean "health"'),
    "unknown id": ("[monster.goblin]\nstats.damage = 2\nstats.armor = 1  # here", 'Did you mean "armour"'),
    "bad number": ("[monster.goblin]\nhealth = -3  # here", "from 1 to 1000000"),
    "flag for a number": ("[monster.goblin]\nhealth = true  # here", "whole number"),
    "inheritance": ("monster.a.inherit = 'b'\nmonster.b.inherit = 'a'  # here", "cycle"),
    "skill tree": ("[skill.a]\nname = 'a'\ntree = 'warden'\nneeds = ['a']  # here", "cycle"),
    "state not reached": (
        "[machine.m]\nstart = 'a'\nstates.a.to = ['b']\nstates.b.to = ['a']\nstates.c.to = ['a']  # here",
        "reach",
    ),
    "state not left": ("[machine.m]\nstart = 'a'\nstates.a.to = ['b']\nstates.b = {}  # here", "le(ft|ave)"),
    "brain's state not reached": (
        "[brain.b.states]\npatrol = [{ when = ['foe'], go = 'chase' }]\nchase = [{ unless = ['foe'], go = 'patrol' }]\n"
        "search = [{ go = 'patrol' }]  # here",
        "reach|leads",
    ),
    "dead branch": ("[brain.b]\ntree = [\n{ go = 'patrol' },\n{ when = ['foe'], go = 'chase' },  # here\n]", "never"),
    "dead link": (
        "[dialogue.d.nodes.start]\nsays = 'Hm.'\nreplies = [\n{ text = 'Eh?', to = 'stat' },  # here\n]",
        'Did you mean "start"',
    ),
    "quest too deep": (f"[quest.q]\n{QUEST}goal = {{ is = 'reach', depth = 99 }}  # here", "never be finished"),
    "quest after itself": (f"[quest.q]\n{QUEST}goal = {{ is = 'reach', depth = 1 }}\nafter = ['q']  # here", "never"),
    "ragged vault": (f"[vault.v]\n{LEGEND}map = '''\n#####\n#.g.#\n#..#  # here\n##+##\n'''", "row|ragged"),
    "vault with no door": (f"[vault.v]\n{LEGEND}map = '''  # here\n#####\n#.g.#\n#####\n'''", "entrance"),
    "vault with a sealed room": (f"[vault.v]\n{LEGEND}map = '''  # here\n#####\n#.#g#\n#+###\n'''", "reach|sealed"),
    "gate with no lever": (f"[vault.v]\n{COMMON}map = '''  # here\n#####\n#.!.#\n##G##\n#...#\n##+##\n'''", "lever"),
    "lever behind its gate": (f"[vault.v]\n{COMMON}map = '''  # here\n#####\n#L!.#\n##G##\n#...#\n##+##\n'''", "lever"),
    "boss too deep": ("[monster.c]\ninherit = 'goblin'\nboss.depth = 13  # here", "from 1 to 12"),
    "bad region, and no echo from its boss": ("[region.gloam_keep]\ndoors = 101  # here", "to 100"),
    "no such spot": ("[person.healer]\ntown.spot = 'gat'  # here", 'Did you mean "gate"'),
    "brain uses what it lacks": (
        "brain.b.tree = [{ when = ['foe'], use = 'firebolt' }, { go = 'patrol' }]\n"
        "[monster.c]\ninherit = 'goblin'\nmind = { brain = 'b', asleep = 0 }  # here",
        'c lacks "firebolt"',
    ),
    "no chance": ("[brain.b]\ntree = [{ when = [{ is = 'chance', percent = 0 }], go = 'patrol' }]  # here", "1 to 100"),
    "slaying a friend": (
        "monster.c = { inherit = 'goblin', side = 'heroes' }\n"
        f"[quest.q]\n{QUEST}goal = {{ is = 'slay', monster = 'c', depth = 1 }}  # here",
        "can't attack",
    ),
    "unknown role": ("[ability.firebolt]\nwords = '$actr [cast|casts].'  # here", r"write \$actor"),
    "open bracket": ("[ability.firebolt]\nwords = '$actor [cast|casts.'  # here", "in brackets"),
    "long glyph": ("[monster.goblin]\nglyph = 'ab'  # here", "one ASCII character"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_promised_fault_is_caught_at_its_line(fault):
    text, cause = FAULTS[fault]
    with pytest.raises(Problems) as caught:
        load_world(text=text.replace("  # here", ""))
    [problem] = caught.value.problems
    assert (problem.file, problem.line) == ("<text>", text[: text.index("# here")].count("\n") + 1)
    assert re.search(cause, problem.message)


def test_a_vault_may_chain_its_levers():
    second = 'legend.H.tile = "portcullis"\nlegend.J = { kind = "lever", wire = "H" }\n'
    load_world(text=f"[vault.v]\n{COMMON}{second}map = '''\n#####\n#.!.#\n##H##\n#J..#\n##G##\n#L..#\n##+##\n'''")


def test_a_misspelled_id_is_not_just_told_what_it_lacks():
    with pytest.raises(Problems, match=r'this id is new, so it needs every key\. Did you mean "goblin"'):
        load_world(text="monster.gobin.health = 3")


def test_trailing_spaces_in_a_vault_change_nothing():
    vault = f"[vault.v]\n{LEGEND}map = '''\n#####\n#.g.#\n##+##\n'''"
    assert load_world(text=vault.replace("#\n#.", "#  \t\n#."))[1].digest == load_world(text=vault)[1].digest


def test_check_counts_what_a_new_pack_adds(tmp_path):
    pack = tmp_path / "Mes créatures"
    assert mud("pack", "new", pack)[0] == 0
    before = json.loads(mud("check", "--seeds", 0, "--json")[1])["counts"]
    status, out, _ = mud("check", pack, "--seeds", 1, "--json")
    after = json.loads(out)["counts"]
    assert status == 0
    assert " ".join(after) == "classes monsters items abilities statuses vaults quests areas depths"
    assert {name: after[name] - before[name] for name in after if after[name] != before[name]} == dict.fromkeys(
        ["monsters", "abilities", "statuses"], 1
    )
    status, _, error = mud("pack", "new", pack)
    assert (status, "there already" in error) == (1, True)


def test_check_fails_with_each_problem_on_a_line(tmp_path):
    (tmp_path / "pack.toml").write_text('name = "p"\nversion = "one"')
    (tmp_path / "a.toml").write_text("[monster.goblin]\nhealth = 0")
    status, out, error = mud("check", tmp_path, "--json")
    assert status == 1
    assert error.splitlines() == [
        f"{tmp_path / 'a.toml'}:2: monster.goblin.health: must be from 1 to 1000000, not 0",
        f'{tmp_path / "pack.toml"}:2: version: must look like "1.2.0", not "one"',
    ]
    assert [(json.loads(out)["ok"], each["line"]) for each in json.loads(out)["problems"]] == [(False, 2)] * 2


def test_the_built_in_pack_can_be_named_like_any_other():
    assert load_world([ROOT / "world"])[1].digest == load_world()[1].digest


def test_the_reference_is_current():
    page = (ROOT / "docs" / "reference.md").read_text("utf-8")
    assert page == reference(built_in_registry()), "run: mud pack reference > docs/reference.md"


def test_every_key_in_the_reference_has_a_meaning():
    assert not re.findall(r"(?m)^\| `.*\|  \|$", reference(built_in_registry()))


@pytest.mark.parametrize(("section", "more"), [("class", ""), ("monster", "boss = { depth = 2 }")])
def test_a_class_or_a_boss_with_no_health_is_refused_by_name(section, more):
    with pytest.raises(MudError, match=rf":1: {section}\.ghost: a \w+ needs `health`"):
        load_world(text=f'[{section}.ghost]\nname = "ghost"\nglyph = "@"\n{more}')


def test_the_references_links_lead_somewhere():
    page = reference(built_in_registry())
    headings = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in re.findall("(?m)^#+ (.*)", page)]
    assert len(headings) == len(set(headings))
    assert set(re.findall(r"\]\(#(.*?)\)", page)) <= set(headings)


@pytest.fixture(scope="module")
def validator():
    Draft202012Validator.check_schema(schema := content_schema(built_in_registry()))
    return Draft202012Validator(schema)


def test_the_schemas_take_every_file_that_ships(validator):
    starters = ("mud/api/starter", "mud/api/starter_game")
    for folder in ("world/base", "world/campaign", "examples/salt_cellars", "examples/cold_relay", *starters):
        for path in (ROOT / folder).rglob("*.toml"):
            checker = Draft202012Validator(manifest_schema()) if path.name == "pack.toml" else validator
            checker.validate(tomllib.loads(path.read_text("utf-8")))


@pytest.mark.parametrize(
    "text",
    [
        "monstr.a = {}",
        "monster.a.helth = 1",
        "monster.a.health = 0",
        "monster.a.found.dpths = 1",
        "ability.a.effects = [{ do = 'heal', amout = 1 }]",
        "ability.a.shape = 'blob'",
    ],
)
def test_the_schema_refuses_mistakes(validator, text):
    assert not validator.is_valid(tomllib.loads(text))


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    (record := tmp_path / "noisy-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: noisy\n")
    (record / "entry_points.txt").write_text(f"[{PLUGIN_GROUP}]\nnoisy = noisy_plugin:register\n")
    (tmp_path / "noisy_plugin.py").write_text("def register(registry):\n    raise KeyError('boom')\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield "noisy"
    sys.modules.pop("noisy_plugin", None)


def test_a_plugin_runs_only_when_the_host_names_it(plugin, tmp_path):
    (tmp_path / "pack.toml").write_text(f'name = "p"\nversion = "1"\nplugins = ["{plugin}"]')
    with pytest.raises(Problems, match="--plugin noisy"):
        load_world([tmp_path])
    with pytest.raises(MudError, match='Did you mean "noisy"'):
        load_world(plugins=["nosy"])
    assert "noisy_plugin" not in sys.modules
    with pytest.raises(MudError, match=r"failed to start.*boom"):
        load_world(plugins=[plugin])
