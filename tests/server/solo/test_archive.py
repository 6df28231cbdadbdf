from mud.link.run_messages import GetRunPage, GetRunTable
from mud.server.solo.archive import RECORD_BYTES
from mud.sim.changes import format_hash
from mud.sim.replays.replay import check_file
from tests.server.rig import eventually
from tests.server.solo.rig import (
    AT_HOME,
    IN_RUN,
    die,
    directory,
    finished_ids,
    in_run,
    play_and_give_up,
    wait_for_chores,
    world,
)
from tests.support import mud


def files_in(game, folder):
    return sorted((game.data / "solo" / folder).iterdir())


def test_a_finished_run_leaves_a_story_and_a_recording_that_replays(game, real_filming):
    ada = game.player("Ada")
    ada.ask("solo 7", IN_RUN)
    ada.ask("solo leave", AT_HOME)
    ada.ask("solo", IN_RUN)
    die(game, ada, "Ada")
    hash = in_run(game, "Ada", lambda run: run.host.sim.hash)
    [run_id] = eventually(lambda: finished_ids(game))
    ada.ask("solo leave", AT_HOME)
    wait_for_chores(game)
    assert not files_in(game, "playing")
    result = check_file(game.data / f"solo/finished/{run_id}.rec", *world())
    assert (result.problem, result.hash) == (None, format_hash(hash))
    page = game.run(game.server.peers.ask(1, GetRunPage(run_id, "")))
    proof = mud("replay", game.data / f"solo/finished/{run_id}.rec").stdout
    assert f"{page.run.cause} in the Lampworks (depth 1). Score {page.run.score}, on the seed 7." in proof
    told = [chapter.text for chapter in page.story.chapters]
    assert told[1] == "Came to the Lampworks, at depth 1." and told[-1].startswith("Killed by")
    assert page.story.worn and "Ada" not in repr(page.story)


def test_the_oldest_runs_make_way_and_the_best_go_last(host):
    game = host()
    ada = game.player("Ada")
    play_and_give_up(ada, "solo")
    wait_for_chores(game)
    [ranked] = finished_ids(game)
    one = RECORD_BYTES + sum(path.stat().st_size for path in files_in(game, "finished"))
    game.stop()
    game = host(solo={"storage_mb": 2.5 * one / 2**20})
    ada = game.player("Ada", "connect")
    for seed in "12":
        play_and_give_up(ada, "solo", seed)
        wait_for_chores(game)
    kept = game.run(game.server.peers.ask(1, GetRunTable("recent", ""))).runs
    assert len(kept) == 2 and ranked in finished_ids(game)
    assert {path.stem for path in files_in(game, "finished")} == {run.id for run in kept}
    assert sum(path.stat().st_size for path in files_in(game, "finished")) <= 2.5 * one


def test_a_damaged_entry_spoils_only_itself(game):
    ada = game.player("Ada")
    for _ in range(2):
        play_and_give_up(ada, "solo")
    wait_for_chores(game)
    damaged, sound = finished_ids(game)
    game.run(game.server.records.put("solo runs", damaged, {"id": 3}))
    directory(game).archive.files.part(sound, "story").write_text("{")
    assert [run.id for run in game.run(game.server.peers.ask(1, GetRunTable("all", ""))).runs] == [sound]
    assert game.run(game.server.peers.ask(1, GetRunPage(sound, ""))).recording_bytes
