"""Moves among seeded faults. To find one again, run the same seed: it gives the same history."""

import asyncio

import pytest

from mud.sim.features import load_world
from mud.sim.replays.recording import parse_lines
from mud.sim.replays.replay import check_lines
from mud.store.recorder import recorded_lines
from tests.chaos.invariants import write_pack
from tests.server.cluster.simulation import CRASHES, SimulatedServer
from tests.server.cluster.virtual_time import VirtualLoop, use_virtual_time


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    return load_world([write_pack(tmp_path_factory.mktemp("pack"))], [])


@pytest.fixture
def simulate(tmp_path_factory, content, monkeypatch, caplog):
    use_virtual_time(monkeypatch)
    monkeypatch.setattr("mud.rules.items.piles.LITTER_LIFETIME", 10**9)  # Or what is dropped could not be counted.

    def simulate(seed, moves, heroes=6, **options):
        server = SimulatedServer(tmp_path_factory.mktemp("realms"), content, seed, heroes=heroes, **options)
        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            server.census = runner.run(server.run(moves))
        assert not [record for record in caplog.records if record.exc_info]
        print(dict(server.counts), f"and {server.crashes.total()} crashes")
        return server

    return simulate


@pytest.mark.parametrize("moves", [150, pytest.param(10_000, marks=pytest.mark.soak)])
@pytest.mark.slow
def test_no_fault_loses_or_copies_a_hero_or_an_item_or_a_coin(simulate, content, moves):
    server = simulate(seed=1, moves=moves)
    assert set(server.crashes) == set(CRASHES)
    assert all(server.counts[fault] for fault in ("dropped", "repeated", "delayed"))
    assert server.counts["arrival"] == server.counts["departure"] >= moves
    for save in server.saves.values():
        result = check_lines(parse_lines(recorded_lines(save)), *content)
        assert result.steps and result.problem is None


@pytest.mark.parametrize(
    ("seed", "moves"), [(1, 100), *(pytest.param(seed, 300, marks=pytest.mark.soak) for seed in range(2, 12))]
)
@pytest.mark.slow
def test_realms_that_are_restored_to_any_moments_end_with_each_hero_once(simulate, seed, moves):
    assert simulate(seed, moves, restores=True).counts["restored"]


def test_a_seed_gives_the_same_history(simulate):
    first, second = (simulate(seed=2, moves=20) for _ in range(2))
    assert (first.counts, first.census.places, first.census.purses) == (
        second.counts,
        second.census.places,
        second.census.purses,
    )
