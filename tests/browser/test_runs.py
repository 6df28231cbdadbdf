import re
from contextlib import AsyncExitStack

from playwright.sync_api import expect

from mud.sim.replays.replay import check_file
from tests.server.rig import PASSWORD, eventually
from tests.server.solo.conftest import film_in_this_process  # noqa: F401
from tests.server.solo.rig import IN_RUN, die, directory, play_and_give_up, wait_for_chores, world


def picture(page):
    return page.locator("#screen canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_run_is_found_from_the_front_page_played_and_proved(game, visit):
    ada = game.player("Ada")
    ada.ask("solo <b>7", IN_RUN)
    die(game, ada, "Ada")
    ada.until(lambda: f"Its page: {game.address}/runs/" in ada.text)
    ada.ask("solo leave")
    wait_for_chores(game)
    page = visit(game.address)
    page.get_by_role("link", name="Runs and scores").click()
    page.get_by_role("link", name="Latest").click()
    page.get_by_role("link", name=re.compile("killed by")).click()
    expect(page.locator("#figures")).to_contain_text("<b>7")
    expect(page.locator("#build")).to_contain_text("lamp pole")
    seek = page.locator("#seek")
    expect(page.locator("#film")).to_be_visible()
    page.wait_for_function("() => document.querySelector('#screen canvas').width > 300")
    first = picture(page)
    page.get_by_role("button", name="Came to the Lampworks").click()
    expect(seek).not_to_have_value("0")
    assert picture(page) != first
    seek.fill("0")
    assert picture(page) == first
    page.get_by_label("Speed").select_option("0.5")
    page.get_by_role("button", name="Play").click()
    expect(seek).not_to_have_value("0")
    page.get_by_label("Speed").select_option("16")
    expect(seek).to_have_value(seek.get_attribute("max"))
    expect(page.locator("#play")).to_have_text("Play")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the recording").click()
    assert check_file(download.value.path(), *world()).problem is None


def test_todays_run_opens_to_one_who_has_tried_and_logs_in(game, visit):
    ada = game.player("Ada")
    play_and_give_up(ada)
    wait_for_chores(game)
    page = visit(game.address, phone=True)
    page.goto(f"{game.address}/runs")
    page.get_by_role("link", name="As a lamplighter").click()
    expect(page.locator("#note")).to_contain_text("had their own try")
    assert page.request.get(f"{page.url}/recording").status == 403
    page.get_by_label("Name").fill("Ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.locator("#film")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    ada.ask("where", "depth 0")


def test_a_run_is_played_in_the_page_and_hears_chat_while_it_sleeps(host, visit):
    game = host(web={"port": 0}, solo={"idle_seconds": 0.05})
    game.player("Ada").ask("quit", "Saved")
    bob, page = game.player("Bob"), visit(f"http://127.0.0.1:{game.router.ports['web']}")
    page.locator("#show-login").click()
    page.locator("#login [name=username]").fill("Ada")
    page.locator("#login [name=password]").fill(PASSWORD)
    page.locator("#login button").click()

    def enter(line, place):
        page.locator("#command").fill(line)
        page.locator("#command").press("Enter")
        expect(page.locator("#panel")).to_contain_text(place)

    expect(page.locator("#panel")).to_contain_text("lamplighter")
    enter("solo 7 warden", "warden")
    enter("down", "Depth 1")
    bob.ask("chat still there")
    expect(page.locator("#logs")).to_contain_text("still there")
    page.reload()
    expect(page.locator("#log")).to_contain_text(re.compile("still there.*You go on with your run"))
    expect(page.locator("#panel")).to_contain_text("Depth 1")
    page.get_by_role("button", name="Options").click()
    page.get_by_role("button", name="Back to the shared world").click()
    expect(page.locator("#panel")).to_contain_text("lamplighter")
    page.get_by_role("button", name="Options").click()
    page.get_by_role("button", name="Solo run").click()
    expect(page.locator("#panel")).to_contain_text("warden")

    run = game.call(lambda: directory(game).run_of(game.server.host.players["ada"]))
    kept_awake = AsyncExitStack()
    game.run(kept_awake.enter_async_context(directory(game).open_runs.awake(run.ticket)))
    die(game, None, "Ada")
    game.run(kept_awake.aclose())
    eventually(lambda: not run.awake)  # As when its player reads the last page for a while.
    expect(page.locator("#log a")).to_have_attribute("href", re.compile("^/runs/"))
    page.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(page.locator("#panel")).to_contain_text("lamplighter")
    page.get_by_role("button", name="Options").click()
    page.get_by_role("button", name="Log out").click()
    expect(page.locator("#login")).to_be_visible()
    assert page.evaluate("sessionStorage.length") == 0


def test_a_server_that_hosts_no_runs_has_no_buttons_for_them(host, visit):
    game = host(web={"port": 0}, solo={"open_runs": 0})
    game.player("Ada").ask("quit", "Saved")
    page = visit(f"http://127.0.0.1:{game.router.ports['web']}")
    page.locator("#show-login").click()
    page.locator("#login [name=username]").fill("Ada")
    page.locator("#login [name=password]").fill(PASSWORD)
    page.locator("#login button").click()
    page.get_by_role("button", name="Options").click()
    expect(page.get_by_role("button", name="Who is on")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Solo run|Daily run"))).to_have_count(0)
