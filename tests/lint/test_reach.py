"""`mud check` on worlds of several areas: what it proves, what it reports, and the graph that it draws."""

import json

import pytest

from mud.lint.reach.inference import Rules
from tests import places
from tests.support import mud

PLACES = places.PLACES.replace("dummy", "rat")
KEY = '[item.key]\nname = "key"\nglyph = "-"\n'
LOCKED = 'key = "key"'
ONE_WAY = "one_way = true"
HOME = '[link.out]\nat = { area = "den", spot = "far" }\nto = "lanterns_end"\none_way = true\n'
CAVE = '[area.cave]\nname = "cave"\nregion = "mossvault"\nfloors = 2\ndepth = 2\n'
INTO_CAVE = '[link.cave]\nat = { area = "den", spot = "far" }\nto = "cave"\n'
FERRY = """
[person.ferryman]
name = "ferryman"
glyph = "f"
use = { prompt = "talk" }
dialogue = "ferry"
town = { area = "lanterns_end", spot = "pond" }
[dialogue.ferry.nodes]
start = { says = "Well?", replies = [{ text = "Over.", to = "aboard", when = [%s] }] }
aboard = { says = "Sit.", replies = [{ text = "Go.", effects = [%s] }] }
"""
FETCH = """
[quest.errand]
name = "Errand"
giver = "healer"
offer = ""
reminder = ""
thanks = ""
goal = { is = "fetch", item = "relic", %s }
rewards = [{ do = "give", item = "key" }]
[item.relic]
name = "relic"
glyph = "*"
"""


def den(row="@..1", link="", extra="", mark=""):
    """Return a pack with a drawn area of one row, which a link from the town leads to unless `link` is None."""
    wall = "#" * (len(row) + 2)
    way_in = f'[link.in]\nat = {{ area = "lanterns_end", spot = "lane" }}\nto = "den"{mark}\n{link}\n'
    return f"""{KEY}{"" if link is None else way_in}
[area.den]{"  # here" if link is None and "# here" not in extra else ""}
inherit = "drawn"
name = "den"
map = '''
{wall}
#{row}#
{wall}
'''
spots.far = "1"
legend.k.kind = "key"
legend.G = "portcullis"
legend.X = "barricade"
legend.S = "secret_door"
legend.":" = "chasm"
legend."}}" = "deep_water"
{extra}"""


LEVER = 'legend.L = { kind = "lever", wire = "G" }'
LOCK = 'legend.Y.kind = "key_hook"\nlegend.K = { tile = "locked_gate", kind = "lock", wire = "K" }'
KEY_IN_TOWN = '[item.key.town]\nspot = "pond"\n'
KEY_ON_BOSS = """
[monster.keeper]
name = "keeper"
glyph = "K"
health = 9
boss.area = "cave"
loot = "keys"
[loot.keys]
draws = [{ item = "key" }]
"""
WALLED_OFF = INTO_CAVE.replace("}\n", "}  # here\n") + CAVE
TRAVEL = '{ do = "travel", to = "den" }'
WORD = '[script.word]\non = "say"\nwords = "over"\nthing = "healer"\neffects = [%s]\n'
PLATE = '[script.plate]\non = "enter"\narea = "den"\nspot = "far"\neffects = [%s]\n'
SET, IF_SET = '{ do = "flag", name = "paid" }', 'when = [{ is = "flag", name = "paid" }]'

SOUND = {
    "a spoken word, and a spot that leads back": den(
        link=None, extra=WORD % TRAVEL + PLATE % '{ do = "travel", to = "lanterns_end" }'
    ),
    "a flag that a word sets": den(link=IF_SET, extra=WORD % SET),
    "the flag for the way out is set inside": den(link=ONE_WAY, extra=f"{HOME}{IF_SET}\n{PLATE % SET}"),
    "several areas": PLACES,
    "a key before its lock": den("@k.1", extra=CAVE + INTO_CAVE + LOCKED),
    "a key in the town": den(link=LOCKED, extra=KEY_IN_TOWN),
    "a key that is found": den(link=LOCKED, extra="[item.key.found]\ndepths = 3"),
    "a key in a shop": den(link=LOCKED, extra='[person.chandler]\nshop.wares.append = [{ item = "key" }]').replace(
        '"-"', '"-"\nprice = 5'
    ),
    "a key in a kit": den(link=LOCKED, extra='[class.warden]\nkit.append = [{ item = "key" }]'),
    "a key from a quest": den(link=LOCKED, extra=FETCH % "depth = 2"),
    "a key from a talk": den(link=LOCKED, extra=FERRY % ("", '{ do = "give", item = "key" }')),
    "a key in a vault": den(
        link=LOCKED,
        extra='[vault.v]\ninherit = "common"\ndepths = 2\nmap = "###\\n#k#\\n#+#"\nlegend.k.kind = "key"',
    ),
    "a key on a boss": den(link=LOCKED, extra=CAVE + KEY_ON_BOSS + '[link.c]\nat.depth = 2\nto = "cave"'),
    "a lever before its gate": den("@LG1", extra=f"{LEVER}\n{CAVE}{INTO_CAVE}"),
    "a key hook before its lock": den("@Y.K1", extra=f"{LOCK}\n{CAVE}{INTO_CAVE}"),
    "a secret door, water and a barricade": den("@S}X1", extra=CAVE + INTO_CAVE),
    "a loop of one-way links": den(link=ONE_WAY, extra=HOME),
    "the key to the way out lies inside": den("@k.1", ONE_WAY, HOME + LOCKED),
    "the key to the way out is asked for on the way in": den(
        link=f"{ONE_WAY}\n{LOCKED}", extra=f"{HOME}{LOCKED}\n{KEY_IN_TOWN}"
    ),
    "a branch that only some seeds have": den(link="chance = 30"),
    "a ferry, and a way back": den(link=None, extra=HOME + FERRY % ("", TRAVEL)),
    "a taper lies in the pit": den("@t.1", ONE_WAY, 'legend.t.kind = "homing_taper"'),
    "no way back, but on to the win": "[link.pithead]\none_way = true",
    "a condition that can't be judged": den(link='when = [{ is = "gold", amount = 9999 }]'),
    "stairs up in the start": '[town.lanterns_end.legend]\nb = "stairs_up"',
}

# Each is told once, at the line marked "# here".
FAULTY = {
    "a flag that is set behind its link": (
        den(link=f"{IF_SET}  # here", extra=PLATE % SET),
        'the hero\'s flag "paid", which lies behind this very lock',
    ),
    "a spoken word that strands": (den(link=None, extra=f"{(WORD % TRAVEL).rstrip()}  # here"), "can never get back"),
    "a spot that leads back, behind a wall": (
        den("@.#1", ONE_WAY, PLATE % '{ do = "travel", to = "lanterns_end" }', mark="  # here"),
        "can never get back",
    ),
    "a flag of the hero, asked of the world": (
        WORD % SET + 'when = [{ is = "flag", name = "paid", world = true }]  # here',
        "Something sets a hero's",
    ),
    "no link": (den(link=None), "nothing leads to it"),
    "a key behind its lock": (den("@k.1", f"{LOCKED}  # here"), 'the item "key", which lies behind this very lock'),
    "a key that is nowhere": (den(link=f"{LOCKED}  # here"), "which no hero can come by"),
    "a key on an island": (den("@1:k", extra=f"{CAVE}{INTO_CAVE}{LOCKED}  # here"), "which no hero can come by"),
    "a key found behind its lock": (
        den(extra=f'{CAVE}{INTO_CAVE}{LOCKED}  # here\n[item.key.found]\narea = "cave"'),
        "behind this very lock",
    ),
    "a key on the boss behind its lock": (
        den(extra=f"{CAVE}{INTO_CAVE}{LOCKED}  # here\n{KEY_ON_BOSS}"),
        "behind this very lock",
    ),
    "a key for a quest behind its lock": (
        den(link=f"{LOCKED}  # here", extra=FETCH % 'area = "den"'),
        "behind this very lock",
    ),
    "a visit that is asked for first": (
        den(link='when = [{ is = "reached", area = "den" }]  # here'),
        'a visit to floor 1 of "den", which lies behind',
    ),
    "a tag that is given inside": (
        den(
            link='when = [{ is = "tagged", tag = "sworn" }]  # here',
            extra=FERRY.replace('"lanterns_end", spot = "pond"', '"den", spot = "far"')
            % ("", '{ do = "tag", tag = "sworn" }'),
        ),
        'the tag "sworn", which lies behind',
    ),
    "a ferry that asks for what is over the water": (
        den("@k.1", None, HOME + FERRY % ('{ is = "carries", item = "key" }', TRAVEL)),
        "[dialogue.ferry] leads to it, but no hero can ever take that",
    ),
    "a link behind a wall": (den("@.#1", extra=WALLED_OFF), "no hero can walk to it"),
    "a link over a chasm": (den("@.:1", extra=WALLED_OFF), "no hero can walk to it"),
    "a gate with no lever": (den("@.G1", extra=WALLED_OFF), "no hero can walk to it"),
    "a lever behind its gate": (den("@G.L1", extra=f"{LEVER}  # here\n{CAVE}{INTO_CAVE}"), "this lies behind it"),
    "a pit": (den(link=ONE_WAY, mark="  # here"), "can never get back to the start"),
    "a ferry to a pit": (
        den(link=None, extra=(FERRY % ("", TRAVEL)).rstrip() + "  # here"),
        "can never get back to the start",
    ),
    "the key to the way out may be left behind": (
        den(link=ONE_WAY, mark="  # here", extra=f"{HOME}{LOCKED}\n{KEY_IN_TOWN}"),
        'without the item "key"; ask for that on the way in',
    ),
    "a way out that only some seeds have": (
        den(link=ONE_WAY, mark="  # here", extra=f"{HOME}chance = 50"),
        'without the link "out", which only some seeds have',
    ),
    "a way out that is only ever found by luck": (
        CAVE + '[link.drop]\nat = { area = "lanterns_end", spot = "lane" }\nto = "cave"  # here\none_way = true',
        "without luck",
    ),
    "a room that is not drawn": (den(extra='rooms.a = { name = "a", marks = "@7" }  # here'), 'no "7" on the map'),
    "a region that nothing uses": ('[region.spare]  # here\nname = "a"\nlayout = "rooms"', "no floor is made"),
    "found below its area": (
        den(extra=f'{CAVE}{INTO_CAVE}[item.key.found]\narea = "cave"\ndepths = 40  # here'),
        "its depths go from 2 to 3",
    ),
    "found in a drawn area": (den(extra='[monster.rat]\nfound.area = "den"  # here'), "nothing is scattered over it"),
    "found below the descent": ("[monster.rat]\nfound.depths = 13  # here", "they go from 1 to 12"),
    "a vault in a drawn area": (
        den(extra='[vault.v]\ninherit = "common"\narea = "den"  # here\nmap = "###\\n#.#\\n#+#"'),
        "name a generated area",
    ),
    "a wire in an area from no lever": (
        den("@cG1", extra='legend.c = { kind = "chest", wire = "G" }  # here'),
        "has a `remote` effect to send",
    ),
}


def check(folder, toml, *options):
    (folder / "pack.toml").write_text('name = "trial"\nversion = "1.0"\n')
    (folder / "trial.toml").write_text(toml)
    return mud("check", folder, "--seeds", 0, *options)


def problems(folder, toml):
    return [(each["line"], each["message"]) for each in json.loads(check(folder, toml, "--json")[1])["problems"]]


@pytest.mark.parametrize("name", SOUND)
@pytest.mark.slow
def test_a_sound_world_passes(tmp_path, name):
    assert problems(tmp_path, SOUND[name]) == []


@pytest.mark.parametrize("name", FAULTY)
@pytest.mark.slow
def test_a_fault_is_told_once_at_its_line(tmp_path, name):
    toml, words = FAULTY[name]
    [(line, message)] = problems(tmp_path, toml)
    assert words in message
    assert toml.split("\n")[line - 1].endswith("# here")


def test_two_keys_behind_each_others_locks_are_both_told(tmp_path):
    other = '[item.bone]\nname = "bone"\nglyph = "-"\n[link.c]\nat.depth = 2\nto = "cave"\nkey = "bone"\n'
    toml = den("@b.1", LOCKED, f'legend.b.kind = "bone"\n{CAVE}{KEY_ON_BOSS}{other}')
    assert ["behind this very lock" in message for _, message in problems(tmp_path, toml)] == [True] * 2


def test_stairs_that_lead_nowhere_are_told_at_their_row(tmp_path):
    toml = den("@.>1")
    [(line, message)] = problems(tmp_path, toml)
    assert toml.split("\n")[line - 1] == "#@.>1#"
    assert 'the stairs ">" lead nowhere' in message


def test_an_area_with_no_room_for_its_people(tmp_path):
    [(_, message)] = problems(tmp_path, den("@1", extra='[person.healer]\ntown = { area = "den", spot = "far" }'))
    assert 'There is no room for healer in "den"' in message


def test_a_boss_in_a_safe_place_bars_the_way_for_good(tmp_path):
    toml = den("@....>1", extra=f'safe = true\n{CAVE}[link.c]\nat = "den"\nto = "cave"\n') + KEY_ON_BOSS
    messages = [message for _, message in problems(tmp_path, toml.replace('boss.area = "cave"', 'boss.area = "den"'))]
    assert len(messages) == 2
    assert 'needs the fall of the boss "keeper"' in messages[0] and "nothing could bring it down" in messages[1]


def test_the_graph_as_text(tmp_path):
    status, out, _ = check(tmp_path, PLACES + den(link=None, extra=HOME + FERRY % ("", TRAVEL)), "--graph")
    assert status == 0
    assert out.startswith("lanterns_end: Lantern's End (start, safe, depth 0)\n  <-> harbour: link coast_road, at lane")
    assert "  <-> crypt: link crypt_stairs, at tomb; key crypt_key\n" in out
    assert "  --> lanterns_end: link stone, at stone, to orchard; when gold\n" in out
    assert "  --> den: travel by dialogue ferry\n" in out


def test_the_graph_as_dot_is_all_that_is_printed_and_names_stay_text(tmp_path):
    status, out, error = check(tmp_path, den(link=None).replace('name = "den"', "name = 'a \"den\" \\'"), "--dot")
    assert status == 1 and "nothing leads to it" in error
    assert out.startswith("digraph areas {\n") and out.endswith("}\n")
    assert r'"den" [label="den\na \"den\" \\ (depth 1, OUT OF REACH)"];' in out
    assert '"lanterns_end" -> "gloamdeep" [label="link pithead", dir=both];' in out


def test_a_prerequisite_is_what_every_way_passes_through():
    rules = Rules()
    for gives, *needs in ("ba", "cb", "db", "ec", "ed", "be", "fex"):
        rules.add(gives, *needs)
    assert rules.closure("a") == set("abcde")
    assert sorted(rules.prerequisites("a").of("e")) == ["a", "b", "e"]
