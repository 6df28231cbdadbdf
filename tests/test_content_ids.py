"""Code knows mechanisms, and no id of any pack: `world/roles.toml` names those that it needs."""

import ast
from pathlib import Path

import pytest

import mud
from mud.content.loader import load_catalog
from mud.core.bundled import bundled_folder
from mud.rules import roles
from mud.sim.features import built_in_registry, load_world

SOURCE = Path(mud.__file__).parent
# Words that code has a use of its own for, and that are also ids or tags.
HOMONYMS = {
    *("monster", "quest", "attack"),  # Sections.
    *("boss", "mind", "trap", "lock", "throw", "asleep", "bridge", "key"),  # Keys of tables.
    *("gold", "nothing", "stash", "search", "escape", "return", "snuff"),  # What players type or press.
    *("default", "ready", "scroll", "pack", "gloamdeep"),  # Labels, and the names of files.
    *("gateway", "web", "button"),  # Parts of a server, and of its page.
}
HOMONYMS_IN_ONE_FILE = {
    ("replay_viewer.py", "speed"),
    ("hints.py", "sneak"),
    ("hints.py", "welcome"),
    ("campaign.py", "oil"),
    ("flares.py", "flare"),
    ("service.py", "web"),
}
DECLARING_CALLS = {"Ref", "known_as", "section", "component", "command", "event"}
LOOKUPS = {"stat", "apply_modifiers", "start_machine", "has_tag", "has_any_tag", "spawn", "create_entity"}


@pytest.fixture(scope="module")
def ids():
    catalog = load_world()[1]
    tags = {tag for each in catalog for tag in getattr(each, "tags", ())}
    states = {state for machine in catalog.section_by_name("machine") for state in machine.states}
    return {each.id for each in catalog} | tags | states


def named_ids(source, ids, file=""):
    """Return the strings in `source` that are content ids. A homonym counts only where an id is expected."""
    tree, declared, expected = ast.parse(source), set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "key":
            declared.add(node.value)
        elif isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation).endswith("Id"):
            expected.add(node.value)
        elif isinstance(node, ast.Compare) and ast.unparse(node.comparators[0]).endswith(".tags"):
            expected.add(node.left)
        elif isinstance(node, ast.Call):
            callee = ast.unparse(node.func)
            if callee.rpartition(".")[2] in DECLARING_CALLS:
                declared.update([*node.args, *(keyword.value for keyword in node.keywords)])
            elif callee.rpartition(".")[2] in LOOKUPS or callee.endswith("catalog.get"):
                expected.update(node.args)
    return [
        node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in ids and node not in declared
        if node in expected or not (node.value in HOMONYMS or (file, node.value) in HOMONYMS_IN_ONE_FILE)
    ]


def test_no_source_names_a_content_id(ids):
    paths = [path for path in SOURCE.rglob("*.py") if "benches" not in path.parts and "test_" not in path.name]
    found = {str(path.relative_to(SOURCE)): named_ids(path.read_text("utf-8"), ids, path.name) for path in paths}
    assert {path: names for path, names in found.items() if names} == {}, "Use a role of mud.rules.roles."


@pytest.mark.parametrize(
    "source",
    [
        'kind == "goblin"',
        'stat(zone, hero, "damage")',
        'push(context, "winding")',
        'zone.catalog.get(Ability, "throw")',
        'machine: MachineId = "mind"',
        '"stash" in kind.tags',
    ],
)
def test_a_named_id_is_found(ids, source):
    assert len(named_ids(source, ids)) == 1


def test_every_role_is_filled_by_the_base_alone():
    base = load_catalog(built_in_registry(), [bundled_folder("world") / "base"])
    assert set(roles.STATS) <= {each.id for each in base.section_by_name("stat")}
    assert set(roles.TILES) <= {each.id for each in base.section_by_name("tile")}
    assert {*roles.DEFAULTS} <= {each.id for each in base}
    machines = {each.id: each.states for each in base.section_by_name("machine")}
    assert set(roles.MACHINES) <= set(machines)
    assert {roles.STATES.wind_up, roles.STATES.cast} <= set(machines[roles.MACHINES.fighting])
    assert {roles.STATES.found_asleep, roles.STATES.found_awake} <= set(machines[roles.MACHINES.thinking])
