"""A plugin's `Tick` and `Ref` fields work however they are annotated."""

from __future__ import annotations

from typing import Annotated, NamedTuple

import pytest
from pydantic import Field

from mud import Game, MudError
from mud.core.ticks import rebase
from mud.plugin import VERBS, Entity, Ref, Spawned, Tick, Verb, component, perceive


class Lap(NamedTuple):
    runner: Entity
    at: Tick


@component
class Candle:
    until: Tick
    kind: Annotated[str, Ref("monster")] = "moth"


@component
class Diary:
    plain: int
    maybe: Tick | None
    bounded: Annotated[Tick, Field(ge=0)]
    many: tuple[Tick, ...]
    pairs: tuple[tuple[str, int, Tick], ...]
    by_name: dict[str, Tick]
    lap: Lap
    inner: tuple[Candle, ...]


def register(registry):
    def light(zone, spawned):
        if spawned.entity in zone.entities:
            zone.set(spawned.entity, Candle(zone.now + 1000))

    def read(view, rest):
        candle = perceive(view, view.hero, Candle)
        return f"{candle.until - view.now} {candle.kind}"

    registry.component(Candle)
    registry.on(Spawned, light)
    registry.hook(VERBS, lambda: [Verb("candle", "", "", read)])


def test_every_tick_is_rebased_and_nothing_else():
    def diary(t):
        return Diary(1, t, t, (t, t), (("a", 1, t),), {"a": t}, Lap(1, t), (Candle(t),))

    assert rebase(diary(5), 10) == diary(15)


def test_the_time_that_is_left_goes_down_the_stairs():
    hero = Game(plugins=[register]).join("Ada")
    for _ in range(30):
        hero.do("wait")
    before = int(hero.do("candle").split()[0])
    hero.do("down")
    assert before < 800
    assert 0 < int(hero.do("candle").split()[0]) <= before


def test_a_renamed_id_is_followed(tmp_path):
    game = Game(plugins=[register], toml='monster.moth.inherit = "rat"')
    game.join("Ada")
    game.save(tmp_path / "game.db")
    (pack := tmp_path / "pack").mkdir()
    (pack / "pack.toml").write_text('name = "p"\nversion = "1"\nrenames.monster.moth = "rat"')
    assert Game.load(tmp_path / "game.db", plugins=[register], packs=[pack]).join("Ada").do("candle").endswith("rat")


def test_a_type_that_cannot_be_found_is_refused_by_name():
    Moment = Tick

    @component
    class Lost:
        at: Moment

    with pytest.raises(MudError, match=r"fields of .*Lost can't be read: name 'Moment' is not defined"):
        Game(plugins=[lambda registry: registry.component(Lost)])
