import json

from tests.server.solo.rig import IN_RUN, daily_seed, finished_ids, play_and_give_up, wait_for_chores
from tests.server.web.conftest import site  # noqa: F401


def test_no_page_gives_the_daily_seed_to_one_who_has_not_tried(site):  # noqa: F811
    game = site()
    play_and_give_up(game.player("Ada"))
    wait_for_chores(game)
    [run_id], seed = finished_ids(game), daily_seed(game)
    tables = [f"/runs/table?{query}" for query in ("", "table=all", "table=recent", "player=ada")]
    for browser in (game.browser(), game.browser().register("Bob")):
        for path in [*tables, f"/runs/{run_id}/story"]:
            answer = browser.request("GET", path)
            assert run_id in answer.text and seed not in answer.text and answer.headers["Cache-Control"] == "no-store"
        assert browser.request("GET", f"/runs/{run_id}/recording").status == 403
    story = json.loads(game.browser().log_in("Ada").request("GET", f"/runs/{run_id}/story").text)
    assert story["run"]["seed"] == seed


def test_a_bad_address_is_refused_with_its_cause(site):  # noqa: F811
    browser = site().browser()
    assert "no such run" in browser.request("GET", f"/runs/{'0' * 16}/recording").text
    assert browser.request("GET", "/runs/..%2Fserver.db/recording").status == 404
    for query in ("table=2026-02-30", "player=%00%ff", "table=" + "x" * 3000):
        assert browser.request("GET", f"/runs/table?{query}").status == 422


def test_a_visitor_may_watch_a_solo_run_and_is_shut_out_of_the_daily_one(site):  # noqa: F811
    game = site()
    ada = game.player("Ada")
    ada.ask("watch allow visitors")
    visitor = game.browser().watch("Ada")
    ada.ask("solo 7", IN_RUN)
    ada.ask("down")
    visitor.until(lambda: "Depth 1" in str(visitor.parts.get("panel")))
    ada.ask("daily yardmaster", IN_RUN)
    ada.ask("down")
    visitor.until(lambda: visitor.closed)
    assert "yardmaster" not in str(visitor.messages)
