import pytest

from mud.cli.benches import bystander, population, restart, server
from tests.support import program


@pytest.mark.slow
def test_the_server_benchmark_stages_what_it_says():
    figures = server.run(players=12, seconds=1)
    assert (figures["players"], figures["zones"], figures["faults"]) == (12, 2, 0)
    assert figures["monsters"] >= 50
    assert figures["keys"] > 0
    assert figures["p99_ms"] > 0 < figures["cpu_ms_per_tick"]
    assert figures["baseline_cpu_ms_per_tick"] > 0


@pytest.mark.slow
def test_the_bystander_benchmark_is_answered_through_every_flood(monkeypatch):
    monkeypatch.setattr(bystander, "SECONDS", 0.2)
    figures = bystander.run(players=2)
    assert figures.keys() == bystander.FLOODS.keys()
    assert not any(each["flooder_dropped"] for each in figures.values())


@pytest.mark.slow
def test_the_restart_benchmark_sees_everyone_come_back(monkeypatch):
    monkeypatch.setattr(restart, "ROUNDS", 1)
    figures = restart.run(players=2)
    assert "not_measured" in figures or min(figures.values()) > 0


@pytest.mark.soak
def test_the_realms_benchmark_charges_every_process():
    program("nats-server")
    figures = server.run(players=8, seconds=1, realms=2)
    several, apart = (figures[name]["cpu_ms_per_player_second"] for name in ("2_realms", "2_realms_apart"))
    assert several.keys() == {"broker", "gateway", "realm 1", "realm 2", "total"}
    assert min(several.values()) > 0
    assert apart["realm 1"] < apart["realm 2"]


@pytest.mark.soak
def test_the_population_benchmark_logs_in_to_both_of_its_servers(monkeypatch):
    monkeypatch.setattr(population, "ROUNDS", 1)
    figures = population.run(accounts=200)
    assert (figures["large"]["letters"], figures["baseline"]["letters"]) == (2000, 200)
    assert min(figures["large_over_baseline"].values()) > 0
