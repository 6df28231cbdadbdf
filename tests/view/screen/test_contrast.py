"""Whatever matters can be read, over every tile of every region, in every light and at every depth of colour."""

import pytest

from mud.rules.items.identification import Guise
from mud.rules.kinds import Kind
from mud.rules.sides import Maker
from mud.rules.space import change_tile, place, spawn
from mud.rules.terrain.fire import Flame
from mud.rules.terrain.gas import Gas, release_gas
from mud.rules.tiles import Tile
from mud.view.display.cells import BACKGROUND_MASK
from mud.view.knowledge.light import LEVELS
from mud.view.screen.drawing.theme import NO_BACKGROUND, Display, text_style
from mud.view.screen.panes import lighting
from mud.view.screen.panes.map_pane import HERO
from mud.view.screen.panes.tints import FRIENDLY_MARK_GLYPH, MARK_GLYPH, marked, over_ground, over_shadow
from tests.screen_harness import ScreenHarness, open_hall
from tests.stage import Notebook, world
from tests.view.screen.terminals import COLOUR_DEPTHS, SENDERS, contrast, shown, shown_cells

VITAL, CLEAR, DIMMED = 4, 3, 2
REMEMBERED, LIT = [0], range(1, LEVELS)

on_every_terminal = pytest.mark.parametrize(("depth", "sender"), [(d, s) for d in COLOUR_DEPTHS for s in SENDERS])


def definitions(model):
    return list(world()[1].all(model).values())


def tile_cells(depth, levels, wanted=lambda tile: True):
    """Return the canvas cell of each tile in each light, by the tile's id and the level."""
    display, tiles = Display(depth), list(filter(wanted, definitions(Tile)))
    table = lighting.cell_table(tuple(lighting.paint_of(tile, display) for tile in tiles), display)
    return {(tile.id, level): table.item(256 * level + i) for i, tile in enumerate(tiles, 1) for level in levels}


def too_faint(cells, least, depth, sender):
    """Return the contrast of each canvas cell that has less than the least, by its key in `cells`."""
    keys = {cell: key for key, cell in cells.items()}
    assert keys
    seen = zip(keys.values(), shown_cells(list(keys), depth, sender), strict=True)
    return {key: round(cell.contrast, 2) for key, cell in seen if cell.contrast < least}


def seen_at(game, cell, sender="server"):
    x, y = game.position_of(cell)
    return shown(game.frontend.frame(), game.screen.display.colours, sender)[y][x]


@on_every_terminal
def test_every_tile_can_be_read_and_hazards_best(depth, sender):
    def matters(tile):
        return tile.hazard or tile.stairs or tile.opens_to

    assert too_faint(tile_cells(depth, LIT, matters), VITAL, depth, sender) == {}
    assert too_faint(tile_cells(depth, REMEMBERED, matters), CLEAR, depth, sender) == {}
    assert too_faint(tile_cells(depth, LIT), CLEAR, depth, sender) == {}
    assert too_faint(tile_cells(depth, REMEMBERED), DIMMED, depth, sender) == {}


@on_every_terminal
def test_every_hero_foe_and_item_can_be_read_on_every_tile(depth, sender):
    looks = [*definitions(Kind), *(look for guise in definitions(Guise) for look in guise.looks)]
    figures = {look.colour: ord("g") | text_style(look.colour, NO_BACKGROUND) for look in looks} | {"own": HERO}
    # A lighter ground is the harder case, so each tile is tried beside the lamp.
    brightest = tile_cells(depth, [LEVELS - 1], lambda tile: tile.walkable)
    grounds = {cell & BACKGROUND_MASK: key for key, cell in brightest.items()}
    cells = {
        (draw.__name__, colour, tile): draw(figure, ground, depth)
        for draw in (over_ground, over_shadow)
        for colour, figure in figures.items()
        for ground, tile in grounds.items()
    }
    assert too_faint(cells, VITAL, depth, sender) == {}


@on_every_terminal
def test_a_marked_cell_stands_out_from_every_tile(depth, sender):
    grounds = tile_cells(depth, range(LEVELS), lambda tile: tile.walkable)
    marks = [marked(cell, MARK_GLYPH[0], Display(depth)) for cell in grounds.values()]
    pairs = zip(shown_cells(list(grounds.values()), depth, sender), shown_cells(marks, depth, sender), strict=True)
    for key, (ground, mark) in zip(grounds, pairs, strict=True):
        assert contrast(ground.paper, mark.paper) >= CLEAR and mark.contrast >= VITAL, key


@pytest.mark.parametrize("glyph", sorted({*MARK_GLYPH, *FRIENDLY_MARK_GLYPH}))
def test_nothing_else_has_the_glyph_of_a_mark(glyph):
    drawn = [each for model in (Kind, Tile, Gas, Flame) for each in definitions(model)]
    assert {"healing_potion", "chasm", "fire"} <= {each.id for each in drawn}
    assert [each.id for each in drawn if glyph in (each.glyph, each.symbol)] == []


def blow_on_carpet(**options):
    """Return a game in which a blow will land on the hero at 12,12, a potion, a chasm and two bare cells of carpet."""
    game = ScreenHarness(open_hall(), kind="veteran", **options)
    for x in range(9, 16):
        for y in range(9, 16):
            change_tile(game.zone, (x, y), "chasm" if (x, y) in ((12, 13), (12, 14)) else "carpet")
    spawn(game.zone, "healing_potion", (11, 12))
    game.wind_up(game.spawn("test_ogre", (15, 12)), (12, 12))
    return game


@pytest.mark.parametrize(("depth", "sender"), [*on_every_terminal.args[1], ("none", "server")])
def test_a_blow_on_carpet_hides_neither_the_hero_nor_a_potion_nor_a_chasm(depth, sender):
    game = blow_on_carpet(colours=depth)
    under = [seen_at(game, cell, sender) for cell in ((12, 12), (11, 12), (12, 13), (13, 12))]
    beside = [seen_at(game, cell, sender) for cell in ((14, 12), (12, 14), (15, 12))]
    assert [cell.char for cell in under + beside] == list('@!:×":O')
    assert min(cell.contrast for cell in under + beside[1:]) >= VITAL
    assert min(contrast(mark.paper, ground.paper) for mark in under for ground in beside) >= CLEAR


@on_every_terminal
@pytest.mark.parametrize("keys", ["", "x", "1", "i", "a", "m", "?"])
def test_every_letter_and_figure_on_the_screen_can_be_read(keys, depth, sender):
    game = blow_on_carpet(colours=depth)
    game.press(*keys)
    cells = [cell for row in shown(game.frontend.frame(), depth, sender) for cell in row if cell.char.isalnum()]
    assert cells and {cell for cell in cells if cell.contrast < CLEAR} == set()


@pytest.mark.parametrize("depth", [*COLOUR_DEPTHS, "none"])
def test_the_players_own_hero_can_be_told_from_another_under_one_mark(depth):
    game = ScreenHarness(open_hall(), live=True, shared=True, colours=depth)
    other = game.host.add_player("Bo", "adept", Notebook())
    game.settle()
    place(game.zone, other.view.hero, (13, 12))
    game.wind_up(game.spawn("test_ogre", (15, 12)), (12, 12))
    own, others = seen_at(game, (12, 12)), seen_at(game, (13, 12))
    assert {(12, 12), (13, 12)} <= set(game.view.marked_cells) and own.char == others.char == "@"
    assert own.bold and own.underlined and not others.bold and not others.underlined


@pytest.mark.parametrize("depth", [*COLOUR_DEPTHS, "none"])
def test_gas_shows_on_a_cell_that_holds_an_item(depth):
    game = ScreenHarness(open_hall(), colours=depth)
    game.spawn("test_tonic", (16, 12))
    before = seen_at(game, (16, 12))
    release_gas(game.zone, (16, 12), "chokedamp", 5, Maker())
    game.press(".")
    after = seen_at(game, (16, 12))
    assert (after.char, after.paper) != (before.char, before.paper) and after.contrast >= CLEAR


@on_every_terminal
@pytest.mark.parametrize("unicode", [True, False])
def test_the_floors_map_shows_a_chasm_unlike_ground_and_the_unexplored(unicode, depth, sender):
    def glyphs(tile):
        game = ScreenHarness(open_hall(), colours=depth, unicode=unicode)
        for cell in ((14, 12), (14, 13)):
            change_tile(game.zone, cell, tile)
        game.press(".", "m")
        rows = shown(game.frontend.frame(), depth, sender)[: game.screen.layout.map.height]
        return {cell.char: cell.contrast for row in rows for cell in row[: game.screen.layout.map.width]}

    with_floor = glyphs("floor")
    [chasm] = [ratio for char, ratio in glyphs("chasm").items() if char not in with_floor]
    assert chasm >= VITAL
