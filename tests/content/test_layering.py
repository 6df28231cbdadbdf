import pytest

from mud.core.errors import MudError

WREN = """\
[bird.wren]
name = "wren"
life = 5
flies = true
nap = "1.5s"
trick = { do = "bite", harm = [2, 3] }
tricks = ["bite"]
fears = { wren = 1 }
"""


def test_a_table_becomes_a_definition_with_its_parts(shelf):
    wren = shelf.beast("wren", WREN)
    assert (wren.id, wren.section, wren.nap, wren.trick.harm) == ("wren", "bird", 30, (2, 3))
    assert list(wren.parts) == ["flies", "life"]
    assert wren.parts["life"].most == 5


def test_a_later_pack_extends(shelf):
    wren = shelf.beast("wren", WREN, "[bird.wren]\nlife = 9\nflies = false\nfears.tom = 2\n[cat.tom]\nname = 'tom'")
    assert (wren.name, wren.parts["life"].most, wren.fears) == ("wren", 9, {"tom": 2, "wren": 1})
    assert "flies" not in wren.parts


def test_a_later_pack_overrides(shelf):
    wren = shelf.beast("wren", WREN, "[bird.wren]\noverride = true\nname = 'new'")
    assert (wren.name, wren.parts, wren.trick) == ("new", {}, None)


def test_lists_replace_unless_appended_to(shelf):
    call = "[{ do = 'call', friend = 'itself' }]"
    assert [t.key for t in shelf.beast("wren", WREN, f"bird.wren.tricks = {call}").tricks] == ["call"]
    assert [t.key for t in shelf.beast("wren", WREN, f"bird.wren.tricks.append = {call}").tricks] == ["bite", "call"]


def test_another_strategy_keeps_none_of_the_old_ones_keys(shelf):
    assert shelf.beast("wren", WREN, "bird.wren.trick = { do = 'call', friend = 'wren' }").trick.friend == "wren"


def test_an_heir_sees_what_later_packs_did_to_its_parent(shelf):
    heir = "[cat.tom]\ninherit = 'wren'\nname = 'tom'\nwithout = ['flies', 'trick.harm']\n"
    tom = shelf.beast("tom", WREN + heir, "bird.wren.life = 7")
    assert (tom.section, tom.name, list(tom.parts), tom.trick.harm) == ("cat", "tom", ["life"], (1, 1))
    assert tom.parts["life"].most == 7


def test_a_template_is_only_inherited_from(shelf):
    pack = "[bird.any]\nabstract = true\nlife = 3\n[bird.tit]\ninherit = 'any'\nname = 'tit'\n"
    assert shelf.beast("tit", pack).parts["life"].most == 3
    assert shelf.problems(pack + "fears.any = 1") == ['/pack2/a.toml:7: bird.tit.fears.any: unknown beast "any".']


def test_loading_leaves_earlier_catalogs_as_they_were(shelf):
    base = shelf.pack(WREN)
    shelf.load(base, "bird.wren.fears.wren = 8\nbird.wren.tricks.append = ['bite']")
    wren = shelf.beast("wren", base, "")
    assert (wren.fears, len(wren.tricks)) == ({"wren": 1}, 1)


def test_an_edited_file_is_read_again(shelf):
    pack = shelf.pack(WREN)
    before = shelf.load(pack).digest
    (pack / "a.toml").write_text(WREN.replace("life = 5", "life = 6"))
    assert shelf.beast("wren", pack).parts["life"].most == 6
    assert shelf.load(pack).digest != before


def test_the_digest_ignores_spelling_order_and_files(shelf):
    one = "[bird.a]\nname = 'a'\nnap = '1s'\nlife = 3\n[bird.b]\nname = 'b'"
    other = shelf.pack('# Birds.\nbird.b = { name = "b", nap = 0 }')
    (other / "more").mkdir()
    (other / "more" / "Z.TOML").write_text('[bird.a]\nlife.most = 3\nnap = 20\n"name" = "a"')
    assert shelf.load(one).digest == shelf.load(other).digest


def test_needs_name_earlier_packs_and_their_versions(shelf):
    base = shelf.pack(WREN, name="birds")
    assert shelf.beast("wren", base, shelf.pack(manifest="needs = ['birds >= 1.2.0']"))
    assert shelf.problems(
        base, shelf.pack(manifest="needs = ['birds>=1.10',\n'bird']\nplugins = ['fx']", name="p")
    ) == [
        '/p/pack.toml:3: it needs "birds" 1.10 or later, and this is 1.2',
        '/p/pack.toml:4: it needs the pack "bird". Did you mean "birds"?',
        '/p/pack.toml:5: it needs the plugin "fx". Enable it with --plugin fx',
    ]
    assert "is laid already" in shelf.problems(base, base)[0]


def test_renames_lead_straight_to_todays_id(shelf):
    renames = shelf.load(shelf.pack(WREN, "renames.bird = { first = 'second', second = 'wren' }")).renames
    assert renames["bird", "first"] == renames["beast", "first"] == renames["bird", "second"] == "wren"
    assert shelf.problems(shelf.pack(WREN, "[renames.bird]\nwren = 'x'\na = 'wran'\nloop = 'loop'", name="p")) == [
        '/p/pack.toml:4: the bird "wren" is still defined, so it cannot have been renamed',
        '/p/pack.toml:5: unknown bird "wran". Did you mean "wren"?',
        '/p/pack.toml:6: unknown bird "loop".',
    ]


def test_a_folder_must_be_a_pack(shelf):
    with pytest.raises(MudError, match="is not a folder"):
        shelf.load(shelf.folder / "absent")
    assert shelf.problems(shelf.folder)[0].startswith("/pack.toml:1: a pack needs this file")


def test_a_folder_never_runs_code_and_skips_what_is_not_content(shelf):
    pack = shelf.pack(WREN)
    (pack / "__init__.py").write_text("raise SystemExit")
    (pack / "pyproject.toml").write_text("[project]\nname = 'x'")
    (pack / "._a.toml").write_bytes(b"\0\5\26\7")
    assert shelf.beast("wren", pack).name == "wren"


def test_files_that_would_be_passed_over_are_named(shelf):
    pack = shelf.pack(WREN)
    (pack / "b.toml.txt").write_text("")
    assert shelf.problems(pack) == ['/pack1/b.toml.txt:1: the editor added ".txt" to the name; take it off']


def test_no_pack_can_take_away_anothers_id(shelf):
    [problem] = shelf.problems(WREN, "bird.wren.abstract = true")
    assert "cannot become a template" in problem
