"""A pack for release 0.1.0 keeps any id that the built-in packs have taken since."""

import pytest

from mud import Game
from mud.content.loader import _assemble
from mud.content.newer_ids import STOCK_PREFIX, _ids_in_code, _renamed, first_ids
from mud.content.packs import read_pack
from mud.rules.kinds import Kind
from mud.sim.features import built_in_registry, load_world, with_built_in_pack
from tests.support import mud

OWN = """
[monster.oil_can]
inherit = "goblin"
name = "tin man"

[item.tallow_flare]
name = "old flare"
glyph = "("
"""


def pack_of(folder, toml, needs="gloamdeep >= 0.1"):
    (folder / "pack.toml").write_text(f'name = "mine"\nversion = "1"\nneeds = ["{needs}"]')
    (folder / "mine.toml").write_text(toml)
    return [folder]


def test_both_definitions_are_whole_and_apart(tmp_path):
    packs = pack_of(tmp_path, OWN)
    catalog = load_world(packs)[1]
    assert (catalog.get(Kind, "oil_can").name, catalog.get(Kind, "tallow_flare").parts) == ("tin man", {})
    assert "can of lamp oil" in Game(seed=1, packs=packs).join("Ada").do("buy")
    assert mud("check", tmp_path, "--seeds", 1).returncode == 0


@pytest.mark.parametrize(
    ("toml", "needs"), [("price = 7", "gloamdeep"), ('name = "flare"\nglyph = "*"\nprice = 7', "gloamdeep >= 0.1.1")]
)
def test_a_part_of_a_definition_or_a_newer_pack_extends_ours(tmp_path, toml, needs):
    catalog = load_world(pack_of(tmp_path, f"[item.tallow_flare]\n{toml}", needs))[1]
    assert {"price", "throw"} <= catalog.get(Kind, "tallow_flare").parts.keys()


def test_every_newer_id_can_step_aside():
    registry, first = built_in_registry(), first_ids()
    packs = [read_pack(folder) for folder in with_built_in_pack([])]
    tables = [
        (section, id)
        for pack in packs
        for source in pack.sources
        for section in source.data
        for id in source.data[section]
    ]
    newer = {
        (registry.sections[section], id)
        for section, id in tables
        if section in first and id not in first[section] and id not in _ids_in_code()
    }
    renamed = tuple(_renamed(registry, pack, newer) for pack in packs)
    catalog = _assemble.__wrapped__(registry, renamed)
    assert STOCK_PREFIX + "oil_can" in catalog.all(Kind) and "oil_can" not in catalog.all(Kind)


def test_no_released_id_is_gone():
    today = {
        (section, id)
        for folder in with_built_in_pack([])
        for source in read_pack(folder).sources
        for section in source.data
        for id in source.data[section]
    }
    assert {(section, id) for section, ids in first_ids().items() for id in ids} <= today
