import pytest

from mud.rules.items import stacks
from mud.sim.scopes import Scope
from tests.chaos.random_commands import RandomCommands
from tests.chaos.runner import run_chaos


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_quick_batch(seed, tmp_path):
    seen = run_chaos(seed, 300, tmp_path, reload_one_in=25)
    assert seen["steps"] == 300 and seen["reloads"] > 3 and seen["Arrived"] > 1


def test_a_game_reloaded_after_every_step_stays_equal(tmp_path):
    assert run_chaos(4, 60, tmp_path, reload_one_in=1)["reloads"] >= 60


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(100, 300))
def test_a_million_steps(seed, tmp_path):
    assert run_chaos(seed, 5000, tmp_path)["steps"] == 5000


def test_it_notices_state_that_is_not_saved_and_leaves_the_seed_and_a_recording(tmp_path, monkeypatch):
    fill = Scope.rebuild

    def forgetful(scope, *arguments):
        fill(scope, *arguments)
        if scope.zone:
            scope.zone.rng.state = 0

    monkeypatch.setattr(Scope, "rebuild", forgetful)
    with pytest.raises(AssertionError, match="gone its own way") as failure:
        run_chaos(1, 300, tmp_path, reload_one_in=5)
    assert "Seed 1 " in failure.value.__notes__[0] and (tmp_path / "1.rec").exists()


def test_it_notices_an_item_that_is_copied(tmp_path, monkeypatch):
    create = stacks.create_item
    monkeypatch.setattr(stacks, "create_item", lambda zone, kind, count, plus: create(zone, kind, count + 1, plus))
    monkeypatch.setattr(RandomCommands, "next", RandomCommands._handling)  # So that a stack is sure to be split.
    with pytest.raises(AssertionError, match=r"there are \d+ of|came and"):
        run_chaos(1, 1000, tmp_path)
