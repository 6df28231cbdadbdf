"""The page in a real Chromium."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.server.rig import PASSWORD, TIMEOUT, Client, eventually, serving
from tests.support import ENVIRONMENT, MUD, ROOT

AXE = ROOT / ".venv/page/node_modules/axe-core/axe.min.js"
RECORD_TEXTS = """element => {
    const texts = [];
    new MutationObserver(() => texts.push(element.textContent)).observe(element, {childList: true});
    return texts;
}"""
HOSTILE = "<img src=x onerror=alert(1)><b>bold</b>"


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"(^| ){name}$"))


def make_hero(page, name, kind="Warden", press="click"):
    form = page.locator("#register")
    form.get_by_label("Name").fill(name)
    form.get_by_label("Password").fill(PASSWORD)
    getattr(form.get_by_role("radio", name=kind), press)()
    getattr(button(page, "Begin"), press)()
    expect(page.locator("#panel")).to_contain_text(name)
    return page


def command(page, line):
    page.locator("#command").fill(line)
    page.keyboard.press("Enter")


def settled_map(game, page, name):
    """Wait until a player's map keeps its size. Return its top left cell, its columns and rows, and its box."""

    def window():
        screen = game.server.host.players[name.lower()].frontend._screen.screen
        return screen.map_pane.top_left, screen.canvas.width, screen.canvas.height

    def settled():  # The page measures itself again once its buttons have come.
        stage, box = page.locator("#stage").bounding_box(), page.locator("#stage canvas").bounding_box()
        first = game.call(window)
        page.wait_for_timeout(250)
        is_still = (stage, box) == (page.locator("#stage").bounding_box(), page.locator("#stage canvas").bounding_box())
        return is_still and first == game.call(window) and (*first, box)

    return eventually(settled)


def point_at(game, page, name, cell):
    """Return where in the window a cell of a player's map is."""
    (left, top), columns, rows, box = settled_map(game, page, name)
    x, y = (cell[0] - left + 0.5) / columns, (cell[1] - top + 0.5) / rows
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def meet_a_foe(game, page, name):
    """Go down in a delve, and have a foe appear. Return its cell."""
    game.give_role(name, "builder")
    expect(page.locator("#log")).to_contain_text("Your role is now")
    command(page, "delve 1")
    expect(page.locator("#panel")).to_contain_text("Depth 1")
    command(page, "spawn rat")
    expect(page.locator("#panel")).to_contain_text("In sight")
    return game.call(lambda: game.server.host.players[name.lower()].view.foes[0].cell)


def fight(page, strike):
    def has_won():
        strike()
        page.wait_for_timeout(50)
        return re.search(r"rat dies", page.locator("#log").inner_text())

    eventually(has_won)


def test_a_newcomer_makes_a_hero_walks_chats_and_fights(game, visit):
    bob, page = game.player("Bob"), visit(game.address)
    expect(page.locator("#online")).to_contain_text("Bob")
    make_hero(page, "Ada")
    expect(page.locator("#panel")).to_contain_text("warden")

    x, y = game.cell("Ada")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Numpad8")
    eventually(lambda: game.cell("Ada") == (x - 1, y - 1))
    page.mouse.click(*point_at(game, page, "Ada", (x - 4, y)))
    eventually(lambda: game.cell("Ada") == (x - 4, y))

    page.keyboard.press("'")
    expect(page.locator("#command")).to_be_focused()
    page.keyboard.type("hello, Bob\n")
    bob.expect('Ada says, "hello, Bob"')
    bob.send(f"say {HOSTILE}\r\n")
    expect(page.locator("#chat")).to_contain_text(HOSTILE)
    assert page.locator("#logs img, #logs b").count() == 0

    page.keyboard.press("i")
    page.get_by_role("dialog", name="Inventory").get_by_role("button", name="potion of healing").click()
    page.get_by_role("dialog").get_by_role("button", name="Drop").click()
    expect(page.locator("#log")).to_contain_text("You drop")

    page.mouse.move(*point_at(game, page, "Ada", meet_a_foe(game, page, "Ada")))
    expect(page.locator("#card")).to_contain_text(re.compile("[Rr]at.*You hit it"))
    fight(page, lambda: page.keyboard.press("Tab"))


def test_a_phone_plays_by_touch_alone(game, visit):
    page = make_hero(visit(game.address, phone=True), "Ada", press="tap")
    x, y = game.cell("Ada")
    page.get_by_role("button", name="Step west").tap()
    eventually(lambda: game.cell("Ada") == (x - 1, y))
    page.touchscreen.tap(*point_at(game, page, "Ada", (x - 4, y - 1)))
    eventually(lambda: game.cell("Ada") == (x - 4, y - 1))

    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [390, 844]
    for each in page.locator("#controls button, #abilities button").all():
        box = each.bounding_box()
        assert min(box["width"], box["height"]) >= 40 and box["x"] + box["width"] <= 390
        assert box["y"] + box["height"] <= 844

    button(page, "Pack").tap()
    row = page.get_by_role("button", name="potion of healing")
    row.tap()
    expect(row).to_have_attribute("aria-current", "true")
    row.tap()
    page.get_by_role("button", name="Drop").tap()
    expect(page.locator("#log")).to_contain_text("You drop")
    button(page, "Say").tap()
    page.keyboard.insert_text("by thumb")
    button(page, "Send").tap()
    expect(page.locator("#log")).to_contain_text('You say, "by thumb"')

    foe = point_at(game, page, "Ada", meet_a_foe(game, page, "Ada"))
    finger = page.context.new_cdp_session(page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": foe[0], "y": foe[1]}]})
    expect(page.get_by_role("dialog")).to_contain_text("You hit it")
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    button(page, "Close").tap()
    fight(page, page.locator("#buttons").get_by_role("button", name="Fight").tap)

    columns = game.call(lambda: game.server.host.players["ada"].frontend.client.terminal.width)
    for kind, reach in [("touchStart", 30), ("touchMove", 60), ("touchMove", 90)]:
        points = [{"x": 195 + side * reach, "y": 300} for side in (-1, 1)]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    eventually(lambda: game.server.host.players["ada"].frontend.client.terminal.width < columns)


def test_the_map_has_a_pixel_for_each_of_the_screen_s_at_any_zoom(game, visit):
    page = make_hero(visit(game.address, device_scale_factor=1.25), "Ada")
    canvas = page.locator("#stage canvas")
    button(page, "Options").click()
    columns = settled_map(game, page, "Ada")[1]
    for name in ("larger", "smaller", "smaller"):
        button(page, name).click()
        columns = eventually(lambda before=columns: (now := settled_map(game, page, "Ada")[1]) != before and now)
        shown, drawn = canvas.evaluate("canvas => [canvas.getBoundingClientRect().width, canvas.width]")
        assert shown * 1.25 == pytest.approx(drawn, abs=0.05)


def test_line_mode_is_played_by_keyboard_alone(game, visit):
    page = visit(game.address)
    expect(page.locator("#register").get_by_label("Name")).to_be_focused()
    for keys in ("Ada", "Tab", PASSWORD, "Tab", "Tab", "Tab", "Space", "Shift+Tab", "Enter"):
        (page.keyboard.type if keys in ("Ada", PASSWORD) else page.keyboard.press)(keys)
    log, line = page.get_by_role("log", name="Messages"), page.get_by_role("textbox", name="Command")
    expect(log).to_contain_text("Exits:")
    expect(line).to_be_focused()
    page.keyboard.type("inven")
    page.keyboard.press("Tab")
    expect(line).to_have_value("inventory ")
    page.keyboard.type("\nwhere\n")
    expect(log).to_contain_text(re.compile("leather coat.*You are at"))
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    expect(line).to_have_value("inventory ")
    page.keyboard.press("Escape")
    page.keyboard.type("password\n")
    expect(page.locator("#command")).to_have_attribute("type", "password")
    page.keyboard.type(f"{PASSWORD}\n")
    expect(page.locator("#prompt")).to_contain_text("New password")
    page.keyboard.press("Enter")
    expect(log).to_contain_text("Your password is as it was")
    page.keyboard.press("ArrowUp")
    expect(line).to_have_value("password")
    assert PASSWORD not in log.inner_text()


def test_a_reload_and_a_dropped_link_resume_until_the_player_logs_out(game, visit):
    page = make_hero(visit(game.address), "Ada")
    expect(page.locator("#log")).to_contain_text("You are the white @")
    page.reload()
    expect(page.locator("#panel")).to_contain_text("Ada")
    first = game.call(lambda: game.server.host.players["ada"])
    game.call(lambda: [each._transport.abort() for each in list(game.gateway._limiter.connections)])
    eventually(lambda: game.server.host.players.get("ada") not in (None, first))
    expect(page.locator("#outage")).to_be_empty()
    command(page, "where")
    expect(page.locator("#log")).to_contain_text("You are at")

    button(page, "Options").click()
    page.get_by_label("Let visitors watch me").check()
    expect(page.locator("#log")).to_contain_text("Anyone may watch")
    visitor = visit(game.address)
    eventually(lambda: visitor.reload() and visitor.locator("#online li").text_content().endswith("Watch"))
    visitor.get_by_role("link", name="Watch Ada").click()
    expect(visitor.locator("#panel")).to_contain_text("Ada")

    button(page, "Options").click()
    button(page, "Log out").click()
    form = page.locator("#login")
    form.get_by_label("Name").fill("Ada")
    form.get_by_label("Password").fill("not-the-one")
    page.keyboard.press("Enter")
    expect(form.get_by_role("alert")).to_have_text("That password is wrong.")
    expect(form.get_by_label("Password")).to_have_attribute("autocomplete", "current-password")


def test_the_page_stays_connected_through_a_restart(tmp_path, visit):
    with serving(tmp_path, "--seed", 1, "--web-port", 0) as process:
        sockets, address = [], re.fullmatch(r"web on (\S+)\n", process.stdout.readline())[1]
        page = make_hero(visit(address, before=lambda page: page.on("websocket", sockets.append)), "Ada")
        (bob := Client(process.port)).ask(f"create Bob {PASSWORD}", "Exits:")
        subprocess.run([*MUD, "account", "role", "Bob", "admin", "--data", tmp_path], check=True, env=ENVIRONMENT)
        bob.expect("Your role is now")
        page.keyboard.press("ArrowLeft")
        command(page, "where")
        place = page.get_by_text("You are at").inner_text(timeout=TIMEOUT * 1000)
        notices = page.locator("#outage").evaluate_handle(RECORD_TEXTS)
        bob.send("restart now\r\n")
        expect(page.locator("#log")).to_contain_text("The world is back")
        assert "The world is restarting" in notices.json_value()[0]
        expect(page.locator("#outage")).to_be_empty()
        command(page, "where")
        expect(page.get_by_text(place)).to_have_count(2)
        assert [each.is_closed() for each in sockets] == [False]
        bob.socket.close()


@pytest.mark.parametrize("phone", [False, True], ids=["desktop", "phone"])
def test_axe_finds_no_fault(game, visit, phone):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is not installed. `make lint` installs it")

    def faults():
        page.evaluate(AXE.read_text())
        violations = page.evaluate("axe.run({preload: false})")["violations"]
        return [(each["id"], node["html"], node["failureSummary"]) for each in violations for node in each["nodes"]]

    game.player("Bob").ask("watch allow visitors")
    page = visit(game.address, phone=phone)
    expect(page.get_by_role("link", name="Watch Bob")).to_be_visible()
    assert faults() == []
    make_hero(page, "Ada")
    assert faults() == []
    page.keyboard.press("i")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert faults() == []
    button(page, "Text").click()
    for line in ("look", "help", "say hello", "nonsense"):
        command(page, line)
    expect(page.locator("#log")).to_contain_text(re.compile("Exits:.*You say"))
    assert faults() == []
