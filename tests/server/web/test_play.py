"""Playing by the page's socket."""

from tests.server.rig import eventually


def choices(page):
    return [choice["label"] for choice in (page.parts.get("menu") or {}).get("choices", ())]


def test_a_new_hero_walks_by_key_button_and_click(site):
    game = site()
    ada = game.browser().register("Ada", kind="cutpurse").connect()
    assert "cutpurse" in ada.panel
    x, y = game.cell("Ada")
    ada.key("left")
    eventually(lambda: game.cell("Ada") == (x - 1, y))
    ada.send(type="button", action="east")
    eventually(lambda: game.cell("Ada") == (x, y))
    left, top = game.call(lambda: game.server.host.players["ada"].frontend._screen.screen.map_pane.top_left)
    ada.send(type="click", x=x - 3 - left, y=y - top)
    eventually(lambda: game.cell("Ada") == (x - 3, y))


def test_a_menu_row_is_chosen_only_if_it_is_still_the_one_that_was_seen(site):
    ada = site().browser().register("Ada").connect()
    ada.send(type="button", action="more")
    ada.until(lambda: "Character" in choices(ada))
    index = choices(ada).index("Character")
    ada.send(type="choose", index=index + 1, label="Character")
    ada.send(type="choose", index=9999, label="Character")
    ada.send(type="choose", index=index, label="Character")
    ada.until(lambda: ada.parts["menu"]["title"] == "Character")


def test_a_browser_and_a_telnet_player_talk(site):
    game = site()
    ada, bob = game.browser().register("Ada").connect(), game.player("Bob")
    ada.line("say <b>hello</b>")
    bob.expect("Ada says.*<b>hello</b>")
    bob.send("tell ada well met\r\n")
    ada.expect("Bob tells you.*well met")


def test_line_mode_completes_commands_and_names_and_gives_way_to_the_map(site):
    game = site()
    game.player("Bartholomew")
    ada = game.browser().register("Ada").connect(lines=True)
    for typed, wanted in [("inv", "inventory"), ("tell bar", "tell Bartholomew")]:
        ada.send(type="complete", text=typed)
        ada.until(lambda typed=typed: ada.parts.get("completions", {}).get("text") == typed)
        assert wanted in ada.parts["completions"]["lines"]
    ada.line("display screen")
    ada.until(lambda: ada.on_screen and "@" in ada.map)


def test_a_solo_run_is_played_and_watched_like_the_shared_game(site):
    game = site()
    ada = game.browser().register("Ada").connect()
    ada.ask("watch allow visitors", "Anyone may watch")
    visitor = game.browser().watch("Ada")
    ada.line("solo 7 cutpurse")
    ada.until(lambda: "cutpurse" in ada.panel)
    ada.send(type="button", action="down")
    for page in (ada, visitor):
        page.until(lambda page=page: "Depth 1" in page.panel)
    assert ada.parts["allows_visitors"]
    ada.line("solo leave")
    ada.until(lambda: "lamplighter" in ada.panel)
