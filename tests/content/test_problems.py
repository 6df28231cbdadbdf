import pytest

CASES = [
    ("colur = '#000000'", 'colur: unknown key. Did you mean "colour"?'),
    ("lif = 3", 'lif: unknown key. Did you mean "life"?'),
    ("inherits = 'a'", 'inherits: unknown key. Did you mean "inherit"?'),
    ("life = 100", "life: must be from 1 to 99, not 100"),
    ("life = 2.5", "life: must be a whole number, not 2.5"),
    ("life = true", "life: must be a whole number, not true"),
    ("life = {}", 'life: the key "most" is missing'),
    ("fears.wren = true", "fears.wren: must be a whole number, not true"),
    ("fears.wren = 10", "fears.wren: must be from 0 to 9, not 10"),
    ("fears.wran = 1", 'fears.wran: unknown beast "wran". Did you mean "wren"?'),
    ("fears.WREN = 1", 'fears.WREN: unknown beast "WREN". Did you mean "wren"?'),
    ("colour = 'red'", 'colour: must look like "#ff8800", not "red"'),
    ("symbol = '鳥'", "symbol: U+9CE5 does not fill exactly one cell of a terminal; pick another character"),
    ("mood = 'cros'", 'mood: must be "calm" or "cross" or a whole number, not "cros". Did you mean "cross"?'),
    ("mood = 4", "mood: must be from 0 to 3, not 4"),
    ("nap = 1.5", 'nap: 1.5 could be ticks or seconds; write whole ticks (30) or seconds ("1.5s")'),
    ("nap = '0.01s'", 'nap: "0.01s" is not a whole number of ticks; a tick is 0.05s'),
    ("nap = '1,5s'", 'nap: "1,5s" is not a duration; write ticks (30) or seconds ("1.5s")'),
    ("trick = 'bight'", 'trick: unknown trick "bight". Did you mean "bite"?'),
    ("trick = { do = 'bite', hurm = 1 }", 'trick.hurm: unknown key. Did you mean "harm"?'),
    ("trick = { do = 'bite', zzz = 1 }", "trick.zzz: unknown key. The keys are: harm."),
    ("trick = { do = 'bite', harm = [3, 1] }", "trick.harm: [3, 1] must be written lowest first"),
    ("trick = { do = 'bite', harm = -1 }", "trick.harm: must be from 0 to 1000000, not -1"),
    ("tricks = ['bite', { do = 'call', friend = 'owl' }]", 'tricks[2].friend: unknown bird "owl".'),
    ("tricks = 'bite'", 'tricks: must be a list, not "bite"'),
    ("inherit = 'wran'", 'inherit: unknown id "wran". Did you mean "wren"?'),
    ("inherit = 'WREN'", 'inherit: unknown id "WREN". Did you mean "wren"?'),
    (
        "trick = { do = 'bite', harm = '2' }",
        'trick.harm: must be a list, not "2". If it is meant as a number, leave out the quotes.',
    ),
    ("inherit = ['wren']", "inherit: must be an id in quotes"),
    ("inherit = 'wren'", "inherit: inheritance goes round in a cycle: wren -> wren"),
    ("override = true", "override: no earlier pack defines it."),
    ("without = ['life']", 'without[1]: there is no "life" to drop.'),
    ("id = 'x'", "id: unknown key."),
]


@pytest.mark.parametrize(("line", "message"), CASES)
def test_a_mistake_is_told_once_at_its_line(shelf, line, message):
    assert shelf.problems(f"[bird.wren]\nname = 'wren'\n{line}\nnote = ''") == [f"/pack1/a.toml:3: bird.wren.{message}"]


def test_every_problem_is_told_at_once(shelf):
    pack = shelf.pack(
        """\
[bird.a]
life = 0
[bird.b]
name = "b"
tricks = [
  "bite",  # [not a list
  { do = "call", friend = "tom" },
]
[cat.tom]
name = "nobody"
den.map = '''
###
#?#
'''
[story.one]
about = "tom"
[story.two]
about = "a"
[birb.c]
[cat.b]
"""
    )
    (pack / "b.toml").write_text("bird.a.name = 'again'")
    assert [line.replace("/pack1/", "") for line in shelf.problems(pack)] == [
        'a.toml:1: bird.a: the key "name" is missing',
        "a.toml:2: bird.a.life: must be from 1 to 99, not 0",
        'a.toml:7: bird.b.tricks[2].friend: unknown bird "tom".',
        "a.toml:13: cat.tom.den.map[2]: a hole in the den",
        "a.toml:16: story.one.about: a story needs somebody",
        'a.toml:19: unknown section "birb". Did you mean "bird"?',
        "a.toml:20: cat.b: the id is taken by [bird.b] at a.toml:3",
        "b.toml:1: bird.a: the id is taken by [bird.a] at a.toml:1",
    ]


def test_a_bad_number_does_not_hide_an_unknown_id_beside_it(shelf):
    assert shelf.problems("[bird.a]\nname = 'a'\nmood = 9\nfears.zzz = 1") == [
        "/pack1/a.toml:3: bird.a.mood: must be from 0 to 3, not 9",
        '/pack1/a.toml:4: bird.a.fears.zzz: unknown beast "zzz".',
    ]


def test_a_parents_mistake_is_told_in_the_parent(shelf):
    heirs = "[bird.b]\ninherit = 'a'\n[bird.c]\ninherit = 'b'"
    assert shelf.problems("[bird.a]\nname = 'a'\nlife = 0", heirs) == [
        "/pack1/a.toml:3: bird.a.life: must be from 1 to 99, not 0"
    ]


def test_a_mistake_in_an_appended_entry_is_told_where_it_was_appended(shelf):
    assert shelf.problems("bird.a = { name = 'a', tricks = ['bite'] }", "bird.a.tricks.append = [\n'bite',\n'x']") == [
        '/pack2/a.toml:3: bird.a.tricks.append[2]: unknown trick "x". There are: bite, call.'
    ]


def test_lines_are_found_in_lists_of_tables(shelf):
    pack = "[bird.a]\nname = 'a'\n[[bird.a.tricks]]\ndo = 'bite'\n[[bird.'a'.tricks]]\ndo = 'bite'\nharm = 'x'"
    assert shelf.problems(pack) == ['/pack1/a.toml:7: bird.a.tricks[2].harm: must be a list, not "x"']


def test_a_cycle_of_inheritance_is_told_once(shelf):
    pack = "bird.z.inherit = 'b'\nbird.b.inherit = 'c'\nbird.c.inherit = 'a'\nbird.a.inherit = 'b'"
    assert shelf.problems(pack) == [
        "/pack1/a.toml:3: bird.c.inherit: inheritance goes round in a cycle: a -> b -> c -> a"
    ]


def test_a_table_with_no_id_is_explained(shelf):
    assert shelf.problems("[bird]\nname = 'a'") == ["/pack1/a.toml:2: start each definition with [bird.ID]"]
    assert shelf.problems("[[bird]]\nname = 'a'") == ["/pack2/a.toml:1: start each definition with [bird.ID]"]


def test_a_file_that_cannot_be_read_causes_no_echoes(shelf):
    pack = shelf.pack("[bird.a]\nname = a")
    (pack / "b.toml").write_text("[bird.b]\nname = 'b'\nfears.a = 1\nlife = 0\n[bird.c]\ninherit = 'a'")
    assert [line.split(": ")[0] for line in shelf.problems(pack)] == ["/pack1/a.toml:2", "/pack1/b.toml:4"]


def test_too_much_is_refused_at_a_stated_limit(shelf):
    told = shelf.problems("".join(f"bird.b{number} = 1\n" for number in range(20_000)))
    assert (len(told), told[-1]) == (501, "/pack1/a.toml:500: the check stopped at 500 problems")
    assert "64 KiB at most" in shelf.problems("bird.a.tricks = [" + "'bite'," * 10_000 + "]")[0]
    heirs = "".join(f"bird.b{number}.inherit = 'a'\n" for number in range(300))
    assert "16 MiB" in shelf.problems(f"bird.a = {{ name = 'a', den.map = '{'#' * 60_000}' }}\n{heirs}")[0]
    line = "".join(f"bird.b{number + 1}.inherit = 'b{number}'\n" for number in range(17))
    assert "16 ancestors" in shelf.problems(f"bird.b0.name = 'b'\n{line}")[0]


def test_an_inherited_value_that_no_longer_fits_is_told_in_the_pack_that_uses_it(shelf):
    base = "bird.a.name = 'nobody'\nstory.tale = { abstract = true, about = 'a' }"
    assert shelf.problems(base, "\n[story.mine]\ninherit = 'tale'") == [
        "/pack2/a.toml:2: story.mine.about: a story needs somebody"
    ]
