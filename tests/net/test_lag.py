"""Lag is counted in ticks here, so the result does not depend on how busy the machine is."""

import re

import pytest

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.lineface import LineFace
from mud.rules.abilities.casting import WoundUp
from mud.rules.hurtbox import Hurt
from tests.stage import Stage

ROOM = "\n".join(
    ["#" * 21, *["#" + "." * 19 + "#"] * 8, "#........@.h........#", *["#" + "." * 19 + "#"] * 8, "#" * 21]
)
UNDYING = "[monster.goblin_hewer]\nhealth = 5000\nmind = { asleep = 0 }\n[class.oak]\ninherit = 'tester'\nhealth = 5000"


def duel(lag_ms, seed):
    """A hero fights on, and steps where line mode says is safe. Returns the wind-ups, and how many hit."""
    stage = Stage(ROOM, UNDYING, "oak", seed, live=True, shared=True, h="goblin_hewer")
    lag, on_the_wire = lag_ms * TICKS_PER_SECOND // 1000, {}

    def read(messages):
        for message in messages:
            if advice := re.search(r"will hit you here! Safe: (\w+)", message.text):
                on_the_wire[stage.zone.now + lag] = advice[1]
                on_the_wire[stage.zone.now + lag + 30] = "attack"

    face = stage.player.face = LineFace(read)
    face.player = stage.player
    face.type("attack")
    for _ in range(600):
        if line := on_the_wire.pop(stage.zone.now, None):
            face.type(line)
        stage.table.settle(1)
    return len(stage.seen(WoundUp)), sum(hurt.target == stage.hero for hurt in stage.seen(Hurt))


@pytest.mark.parametrize("seed", "123")
@pytest.mark.parametrize("lag_ms", [250, 500])
def test_a_player_with_lag_can_dodge_every_wind_up(lag_ms, seed):
    wind_ups, hits = duel(lag_ms, seed)
    assert wind_ups >= 5
    assert hits == 0


def test_one_whose_lag_outlasts_the_wind_up_is_hit():
    assert duel(1500, "1")[1] > 0
