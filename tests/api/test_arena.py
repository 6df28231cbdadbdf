import json

import pytest

from mud.api.arena import MAX_TURNS, Arena, ArenaFight, FightResult
from mud.core.errors import MudError
from tests.support import mud

PACK = """
[monster.even]
name = "twin"
glyph = "t"
health = 10
stats = { damage = 3, accuracy = 75 }
mind = { asleep = 100 }

[monster.post]
name = "post"
glyph = "p"
health = 10

[class.squire]
name = "squire"
glyph = "@"
health = 10
stats = { damage = 3, accuracy = 75 }
growth.gains = { max_health = 20 }
"""


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "pack.toml").write_text('name = "ring"\nversion = "1"')
    (tmp_path / "ring.toml").write_text(PACK)
    return tmp_path


def outcomes(pack, left, right, runs, level=1):
    arena = Arena([left, right], level, [pack], [])
    return [ArenaFight(arena, "0", number).run() for number in range(runs)]


def test_neither_side_is_favoured(pack):
    winners = [outcome.winner for outcome in outcomes(pack, "even", "even", 200)]
    assert 80 <= winners.count(0) <= 120
    assert None not in winners


def test_numbers_and_levels_tell(pack):
    assert {outcome.winner for outcome in outcomes(pack, "even", "even:3,post", 10)} == {1}
    assert {outcome.winner for outcome in outcomes(pack, "squire", "even:2", 10, level=6)} == {0}


def test_a_wounded_class_may_be_out_of_danger_with_a_foe_in_sight():
    arena = Arena(["foreman", "lamplighter:2"], 1, [], [])
    assert all(ArenaFight(arena, "0", number).run().turns for number in range(3))


def test_a_fight_that_never_ends_is_a_draw(pack):
    assert outcomes(pack, "post", "post", 1) == [FightResult(None, MAX_TURNS, 0)]


@pytest.mark.parametrize(
    ("team", "message"), [("evan", 'Did you mean "even"'), ("even:0", "not a team"), ("even:31", "30 members at most")]
)
def test_a_bad_team_is_named(pack, team, message):
    with pytest.raises(MudError, match=message):
        outcomes(pack, team, "post", 1)


def test_the_command_counts_and_tells(pack):
    counted = json.loads(mud("arena", "even", "post", "--world", pack, "--runs", 5, "--json").stdout)
    assert (counted["runs"], counted["left"]) == (5, {"team": "even", "wins": 5, "health_left": 100})
    told = mud("arena", "post", "even", "--world", pack, "--watch").stdout.splitlines()
    assert told[-2] == "The post dies."
    assert told[-1].startswith("even (right) wins after ")
