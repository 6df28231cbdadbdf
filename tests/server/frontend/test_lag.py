"""Lag is counted in ticks here, so the result does not depend on how busy the machine is."""

import re

import pytest

from mud.core.ticks import TICKS_PER_SECOND
from mud.host.frontends.line import LineFrontend
from mud.rules.abilities.casting import WoundUp
from mud.rules.combat.hurtbox import Hurt
from tests.stage import Stage

ROOM = "\n".join(
    ["#" * 21, *["#" + "." * 19 + "#"] * 8, "#........@.h........#", *["#" + "." * 19 + "#"] * 8, "#" * 21]
)
UNDYING = "[monster.goblin_hewer]\nhealth = 5000\nmind = { asleep = 0 }\n[class.oak]\ninherit = 'tester'\nhealth = 5000"
WIND_UP = 24  # Ticks. The warning is repeated while it lasts, and one step is enough.


def duel(lag_ms, seed):
    """A hero fights on, and steps where line mode says is safe. Returns the wind-ups, and how many hit."""
    stage = Stage(ROOM, UNDYING, "oak", seed, live=True, shared=True, h="goblin_hewer")
    lag, on_the_wire, warned = lag_ms * TICKS_PER_SECOND // 1000, {}, [-WIND_UP]

    def read(messages):
        now = stage.zone.now
        for message in messages:
            if now >= warned[-1] + WIND_UP and (advice := re.search(r"Safe: (\w+)", message.text)):
                warned.append(now)
                on_the_wire[now + lag], on_the_wire[now + lag + WIND_UP] = advice[1], "attack"

    frontend = stage.player.frontend = LineFrontend(read)
    frontend.player = stage.player
    frontend.type("attack")
    for _ in range(600):
        if line := on_the_wire.pop(stage.zone.now, None):
            frontend.type(line)
        stage.host.run_until_idle(1)
    return len(stage.seen(WoundUp)), sum(hurt.target == stage.hero for hurt in stage.seen(Hurt))


@pytest.mark.parametrize("seed", "123")
@pytest.mark.parametrize("lag_ms", [250, 500])
def test_a_player_with_lag_can_dodge_every_wind_up(lag_ms, seed):
    wind_ups, hits = duel(lag_ms, seed)
    assert wind_ups >= 5
    assert hits == 0


def test_one_whose_lag_outlasts_the_wind_up_is_hit():
    assert duel(1500, "1")[1] > 0
