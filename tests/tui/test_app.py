import pytest
from textual.command import CommandPalette
from textual.screen import ModalScreen

from mud.host.local_choice import daily_seed
from mud.rules.combat.health import kill
from mud.rules.sides import Maker
from mud.view.screen.drawing.theme import Display
from tests.stage import zone_behind
from tests.tui.harness import piloted, running_app, screen_text, settled, until, wait_for_text

MARKUP = "[@click=app.quit]x [/oops] {0} %s"


@piloted
async def test_a_named_hero_starts_on_the_map_and_resumes_where_it_stood(tmp_path):
    async with running_app(tmp_path) as (app, pilot):
        x, y = app.game.view().cell
        await pilot.press("left", "h")
        await settled(app)
        left = app.game.host.sim.hash
        await pilot.press("S")
    async with running_app(tmp_path) as (app, pilot):
        assert (app.game.view().cell, app.game.host.sim.hash) == ((x - 2, y), left)


@piloted
async def test_a_menu_is_a_modal_screen_that_the_mouse_works(tmp_path):
    async with running_app(tmp_path) as (app, pilot):
        await pilot.press("=")
        await wait_for_text(app, "Wait a turn")
        assert isinstance(app.screen, ModalScreen)
        row = next(y for y, line in enumerate(screen_text(app).split("\n")) if "Wait a turn" in line)
        await pilot.click(offset=(20, row))
        await wait_for_text(app, "Press a key: Wait a turn")
        await pilot.press("f5", "escape")
        await until(lambda: app.screen is app.play_screen)
    assert 'wait = ["F5", ".", "Pad5"]' in (tmp_path / "keys.toml").read_text()


@piloted
async def test_hovering_examines_and_a_click_travels(tmp_path):
    async with running_app(tmp_path) as (app, pilot):
        (x, y), (left, top) = app.game.view().cell, app.play_screen.frontend.screen.map_pane.top_left
        await pilot.hover(offset=(x - left, y - top))
        await wait_for_text(app, "You, ")
        await pilot.click(offset=(x - left - 3, y - top))
        await until(lambda: app.game.view().cell == (x - 3, y))


@piloted
async def test_the_palette_runs_an_action(tmp_path):
    async with running_app(tmp_path) as (app, pilot):
        await pilot.press("ctrl+p", *"Inventory")
        await until(lambda: isinstance(app.screen, CommandPalette) and "Explore" not in screen_text(app))
        await wait_for_text(app, "Inventory  (i)")
        assert "40/40" in screen_text(app)
        assert "│ Inventory  " in screen_text(app).split("Inventory  (i)")[0]
        await pilot.press("enter")
        await wait_for_text(app, "places filled")


@piloted
async def test_a_players_text_shows_as_typed_in_the_game(tmp_path):
    async with running_app(tmp_path, name="[b]{0}%s[/oops]") as (app, pilot):
        app.play_screen.frontend.paste(f"say {MARKUP}")
        await wait_for_text(app, f"> say {MARKUP}")
        await pilot.press("enter")
        await wait_for_text(app, f'You say, "{MARKUP}"')
        await pilot.press("@")
        await wait_for_text(app, "[b]{0}%s[/oops], a level 1")


@piloted
async def test_from_the_title_through_a_whole_run_to_the_scores(tmp_path):
    name = "[/oops]{0}%s"
    async with running_app(tmp_path, name="") as (app, pilot):
        await pilot.press("n", "enter")
        await wait_for_text(app, "name has 1 to")
        await pilot.press(*name, "enter")
        await wait_for_text(app, "Health")
        assert (app.game.view().name, app.game.view().kind.id) == (name, "adept")
    async with running_app(tmp_path, name="") as (app, pilot):
        await wait_for_text(app, f"{name}, level 1 adept, in town")
        await pilot.press("n", *name, "enter")
        await wait_for_text(app, f"{name} is still alive")
        await pilot.press("escape", "c")
        await wait_for_text(app, "Health")
        await pilot.press(">")
        await wait_for_text(app, "Depth 1")
        await settled(app)
        view = app.game.view()
        kill(zone_behind(view), view.hero, Maker(name="a test"))
        await pilot.press(".")
        await wait_for_text(app, "Your light is out")
        await pilot.press("enter")
        await wait_for_text(app, "New hero")
        assert "Continue" not in screen_text(app)
        await pilot.press("s")
        await wait_for_text(app, f"{name} the adept")


@piloted
async def test_a_key_that_the_player_bound_wins_over_the_apps_own(tmp_path):
    (tmp_path / "keys.toml").write_text('inventory = ["Ctrl+Z", "Ctrl+P"]')
    async with running_app(tmp_path) as (app, pilot):
        for key in ("ctrl+z", "ctrl+p"):
            await pilot.press(key)
            await wait_for_text(app, "places filled")
            await pilot.press("escape")
            await until(lambda: app.screen is app.play_screen)


@piloted
async def test_the_title_answers_a_letter_of_another_alphabet(tmp_path):
    async with running_app(tmp_path, name="") as (app, pilot):
        await pilot.press("т")
        await wait_for_text(app, "т does nothing. Switch your keyboard")


@piloted
async def test_a_resize_redraws(tmp_path):
    async with running_app(tmp_path) as (app, pilot):
        await pilot.resize_terminal(50, 12)
        await wait_for_text(app, "too small")
        await pilot.resize_terminal(160, 48)
        await wait_for_text(app, "Health")
        assert len(screen_text(app).split("\n")) == 48


@pytest.mark.parametrize(
    ("environment", "display"),
    [
        ({"NO_COLOR": "1", "LC_ALL": "C.UTF-8"}, Display("none")),
        ({"NO_COLOR": "1", "LC_ALL": "C"}, Display("none", False)),
    ],
)
@piloted
async def test_the_environment_says_what_the_terminal_can_show(tmp_path, monkeypatch, environment, display):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    async with running_app(tmp_path) as (app, pilot):
        await pilot.press("i")
        await wait_for_text(app, "places filled")
        assert app.terminal_display == display and screen_text(app).isascii() != display.unicode


@piloted
async def test_enter_at_the_title_leads_to_the_dungeon_that_was_asked_for(tmp_path):
    async with running_app(tmp_path, name="Old"):
        pass
    for keys in (["enter", "D", "enter"], ["enter"]):
        async with running_app(tmp_path, name="", seed=daily_seed()) as (app, pilot):
            await pilot.press(*keys)
            await wait_for_text(app, "Health")
            assert (app.game.name, app.game.seed) == ("D", daily_seed())
