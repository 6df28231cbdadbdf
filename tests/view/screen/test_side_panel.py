"""What the side panel finds room for, from the smallest window to a large one."""

import re

import pytest

from mud.rules.combat.health import Health
from mud.rules.habitat import Boss
from mud.rules.items.improving import Improvements
from mud.rules.kinds import Kind
from mud.rules.movement.interact import record_use
from mud.rules.space import change_tile, place, spawn
from mud.view.messages import capital
from tests.screen_harness import CONTENT, MemoryPreferences, ScreenHarness, open_hall
from tests.stage import Notebook, world
from tests.view.screen.terminals import shown

SMALL = [(60, 20), (80, 24)]
BOSSES = [kind for kind in world(CONTENT)[1].all(Kind).values() if kind.part(Boss)]


def veteran(size, picture=None, **options):
    """Return a game whose hero has nine abilities."""
    game = ScreenHarness(open_hall() if picture is None else picture, size, kind="veteran", **options)
    assert len(game.view.abilities) == 9
    return game


def crowd(game, count):
    game.spawn("dummy", *((8 + i % 9, 9 - i // 9) for i in range(count)))


def ability_keys(game):
    start = next(row for row, line in enumerate(game.panel) if line.startswith("Abilities"))
    return "".join(re.findall(r"(?<!\S)\d(?= )", "\n".join(game.panel[start:])))


@pytest.mark.parametrize("size", SMALL)
@pytest.mark.parametrize("colours", ["true", "none"])
@pytest.mark.parametrize("kind", BOSSES, ids=lambda kind: kind.id)
def test_a_boss_has_its_whole_name_and_its_health_above_a_crowd(kind, colours, size):
    game = veteran(size, colours=colours)
    crowd(game, 20)
    game.zone.set(game.spawn(kind.id, (12, 19)), Health(77, 431, 431))
    name, panel = capital(kind.name), game.panel
    first = next(row for row, line in enumerate(panel) if line.startswith("In sight")) + 1
    assert panel[first] == f"{kind.glyph} {name}" and "77/431" in panel[first + 1]
    layout = game.screen.layout
    assert re.search(rf"{name} +77/431", game.lines[layout.log.y][: layout.log.width])


@pytest.mark.parametrize("colours", ["true", "256", "16", "none"])
def test_a_bosss_bar_empties_with_its_health(colours):
    game = veteran((80, 24), colours=colours)
    boss, log, lengths = game.spawn("foreman", (12, 19)), game.screen.layout.log, []
    for health in (400, 200, 20):
        game.zone.set(boss, Health(health, 400, 400))
        bar = shown(game.frontend.frame(), colours)[log.y][2 : log.width]
        is_shaded = game.screen.display.has_shades
        lengths.append(sum(cell.paper == bar[0].paper if is_shaded else cell.char == "=" for cell in bar))
    full, half, last = lengths
    assert full >= 20 and abs(2 * half - full) <= 2 and 0 < last <= full // 8


@pytest.mark.parametrize(("size", "count"), [((60, 20), 10), ((80, 24), 14)])
def test_nine_abilities_leave_a_line_for_every_foe(size, count):
    game = veteran(size)
    crowd(game, count)
    assert sum("Dummy" in line for line in game.panel) == count
    assert ability_keys(game) == "123456789"


@pytest.mark.parametrize("size", SMALL)
def test_foes_beyond_the_last_line_are_counted_and_their_glyphs_shown(size):
    game = veteran(size)
    crowd(game, 17)
    game.spawn("test_ogre", (12, 19))
    listed = sum("Dummy" in line for line in game.panel)
    assert f"  and {18 - listed} more {'d' * (17 - listed)}O" in game.panel


def test_under_three_blows_in_the_smallest_window_the_abilities_give_way():
    game = veteran((60, 20))
    ogres = [spawn(game.zone, "test_ogre", (10 + i, 15)) for i in range(3)]
    crowd(game, 7)
    for ogre in ogres:
        game.wind_up(ogre, game.view.cell)
    assert sum(line.startswith("MOVE! Slam") for line in game.panel) == 3
    assert sum("Dummy" in line or "Ogre" in line for line in game.panel) == 10


@pytest.mark.parametrize("size", SMALL)
def test_nine_abilities_do_not_hide_who_has_work_in_the_town(size):
    game = veteran(size, picture="")
    assert sum(line.endswith("work") for line in game.panel) >= 4
    assert ability_keys(game) == "123456789"


def test_nine_abilities_do_not_hide_the_health_of_allies():
    game = veteran((60, 20), live=True, shared=True)
    for x, name in enumerate(("Bo", "Cy", "Di"), 13):
        other = game.host.add_player(name, "adept", Notebook())
        game.settle()
        place(game.zone, other.view.hero, (x, 14))
    assert sum("40/40" in line for line in game.panel) == 3
    assert ability_keys(game) == "123456789"


def test_a_large_window_fills_its_panel_and_foes_come_before_the_extras():
    game = veteran((160, 48))
    change_tile(game.zone, (14, 12), "chasm")
    crowd(game, 2)
    text = "\n".join(game.panel)
    assert all(word in text for word in ("Backdraught", "Leather coat", "Potion of healing", "Armour 1"))
    assert re.search(r": Chasm +danger", text)
    assert sum(map(bool, game.panel)) >= len(game.panel) * 2 / 3
    game.spawn("dummy", *((8 + i % 9, 15 + i // 9) for i in range(27)))
    assert sum("Dummy" in line for line in game.panel) == 29


@pytest.mark.parametrize("kind", ["warden", "lamplighter", "cutpurse", "yardmaster"])
def test_a_new_hero_alone_in_a_large_window_is_told_what_its_abilities_do(kind):
    game = ScreenHarness(open_hall(), (160, 48), kind=kind)
    text = " ".join(" ".join(game.panel).split())
    assert all(fact in text for slot in game.view.abilities for fact in slot.ability.facts(game.view.catalog))
    assert sum(map(bool, game.panel)) > len(game.panel) / 2


def test_a_cut_list_of_gear_does_not_count_its_stats_as_items():
    game = veteran((160, 31))
    crowd(game, 5)
    start = next(row for row, line in enumerate(game.panel) if line.startswith("Gear"))
    assert "  and more" in game.panel[start : start + 4]


def test_the_floors_map_warns_of_a_blow_while_it_covers_the_panel():
    game = veteran((60, 20), picture=open_hall(61, 25))
    ogre = game.spawn("test_ogre", (33, 12))
    assert "MOVE!" not in game.press("m")
    game.press("escape")
    game.wind_up(ogre, game.view.cell)
    game.press("m")
    assert "MOVE!" in game.lines[-1]


def test_the_hint_about_a_blow_takes_the_place_of_the_one_about_fighting():
    game = veteran((80, 24), store=MemoryPreferences(hints=["explore"]))
    ogre = game.spawn("test_ogre", (15, 12))
    assert "fights the nearest foe" in game.lines[-1]
    game.wind_up(ogre, game.view.cell)
    assert "Step off them!" in game.lines[-1]


def test_chains_leave_the_panel_as_soon_as_the_captive_is_freed():
    game = veteran((80, 24))
    x, y = game.view.cell
    chains = game.spawn("chained_timberman", (x + 1, y))
    game.press(".")
    assert "T Chained timberman" in game.panel
    record_use(game.zone, game.view.hero, chains)
    game.press(".")
    assert "T Chained timberman" not in game.panel
    assert any("@&" in line for line in game.lines)


def test_an_improvement_that_was_put_off_is_shown():
    game = veteran((80, 24))
    game.zone.set(game.view.hero, Improvements(2))
    game.press(".")
    assert any("Improvements: 2" in line for line in game.panel)
