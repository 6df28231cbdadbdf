"""Changed maps and links reach a world that has been played, at a reload or at the next start."""

import pytest

from mud.rules.kinds import Identity
from mud.rules.movement.travel import Destination
from mud.rules.space import Position
from mud.rules.zone import Address
from mud.sim.directives import Leave, Send
from mud.sim.staging import Conjure
from tests.stage import at_depth, world, zone_behind
from tests.store.saved_host import async_test, saved_host

YARD = Destination(Address("main", "yard"))
SMALL = ["########", "#@.L.G.#", "#.1..#.#", "#+######", "#...2..#", "########"]


def yard(rows, more=""):
    return (
        '[town.yard]\ninherit = "drawn"\nname = "the yard"\nmap = """\n'
        + "\n".join(rows)
        + '"""\nspots = { well = "1", shed = "2" }\nlegend.L = { kind = "lever", wire = "G" }\n'
        + 'legend.G = "portcullis"\nlegend.c = { kind = "crate" }\n'
        + '[person.hob]\nname = "Hob"\nglyph = "h"\ntown = { spot = "well" }\n'
        + '[fixture.crate]\nname = "crate"\nglyph = "c"\ncontainer.capacity = 3\nuse.prompt = "open"\n'
        + more
    )


def cells_of(player, kind):
    zone = zone_behind(player.view)
    return [zone.need(e, Position).cell for e in zone.entities.query(Position) if zone.need(e, Identity).kind == kind]


async def do(game, player, line):
    before = len(player.frontend.said)
    player.type(line)
    await game.settle()
    return "\n".join(player.frontend.said[before:])


async def reload(game, toml):
    await game.loop.swap_content(*world(toml))
    await game.settle()


@async_test
async def test_a_redrawn_map_moves_its_people_and_keeps_what_play_has_changed(tmp_path):
    async with saved_host(tmp_path / "s.db", yard(SMALL), server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(YARD))
        await do(game, ada, "use lever")
        await do(game, ada, "go 2,4")
        wider = ["############", "#@.L.G.....#", "#....#...1.#", "#+##########", "#...2......#", "############"]
        await reload(game, yard(wider))
        view = ada.view
        assert view.cell == (2, 4) and view.memory.shape == (6, 12) and view.tile((10, 1)).walkable
        assert cells_of(ada, "hob") == [(9, 2)] and len(cells_of(ada, "lever")) == 1
        assert view.tile((5, 1)).walkable and view.tile((1, 3)).id == "open_door"
        assert "will not go back" in await do(game, ada, "use lever")


@pytest.mark.parametrize("away", [False, True])
@async_test
async def test_a_hero_whose_ground_is_drawn_away_is_put_on_open_ground(tmp_path, away):
    async with saved_host(tmp_path / "s.db", yard(SMALL), server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(Destination(YARD.address, (6, 4))))
        if away:
            await game.order("ada", Send(at_depth(0)))
        await reload(game, yard(["#####", "#@12#", "#...#", "#####"]))
        if away:
            await game.order("ada", Send(Destination(YARD.address, (6, 4))))
        assert ada.view.tile(ada.view.cell).is_safe and ada.view.cell[0] < 4 and not ada.view.tile((6, 4)).walkable
        assert [thing.look.name for thing in ada.view.things] == ["Hob"]


@async_test
async def test_a_hero_who_is_walled_in_is_let_out(tmp_path):
    async with saved_host(tmp_path / "s.db", yard(SMALL), server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(Destination(YARD.address, (6, 4))))
        await reload(game, yard([row.replace("+", "#") for row in SMALL]))
        assert ada.view.cell[1] < 3


@async_test
async def test_what_a_removed_container_held_is_left_behind(tmp_path):
    with_crate = [row.replace("2.", "2c") for row in SMALL]
    async with saved_host(tmp_path / "s.db", yard(with_crate), server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(Destination(YARD.address, (6, 4))), Conjure("dart", (6, 4)))
        await do(game, ada, "get dart")
        await do(game, ada, "open crate")
        assert "You put" in await do(game, ada, "put dart in crate")
        await reload(game, yard(SMALL))
        assert (cells_of(ada, "crate"), cells_of(ada, "dart")) == ([], [(5, 4)])


LINK = '[link.hole]\nat = { depth = 2 }\nto = "yard"\ntile = "link_portal"\n'


@pytest.mark.parametrize("server", [True, False])
@async_test
async def test_a_floor_that_was_made_already_gains_a_new_link_and_loses_an_old_one(tmp_path, server):
    def portals(player):
        ground = zone_behind(player.view).ground
        return [(x, y) for y in range(32) for x in range(64) if ground.tile((x, y)).id == "link_portal"]

    async with saved_host(tmp_path / "s.db", yard(SMALL), server) as game:
        await game.join("Ada")
        await game.order("ada", Send(at_depth(2)), Leave())
    async with saved_host(tmp_path / "s.db", yard(SMALL, LINK), server) as game:
        ada = await game.join("Ada")
        [cell] = portals(ada)
        await game.order("ada", Send(YARD))
        await do(game, ada, "enter")
        assert (ada.view.place.depth, ada.view.cell) == (2, cell)
        await reload(game, yard(SMALL))
        assert not portals(ada)


@pytest.mark.parametrize("server", [True, False])
@async_test
async def test_an_area_that_goes_sends_its_heroes_home_and_comes_back_as_it_was(tmp_path, server):
    async with saved_host(tmp_path / "s.db", yard(SMALL), server) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(YARD), Conjure("dart", (4, 1)))
        await reload(game, "")
        assert ada.view.place.name == "Lantern's End"
        await reload(game, yard(SMALL))
        await game.order("ada", Send(YARD))
        assert (cells_of(ada, "dart"), cells_of(ada, "hob")) == ([(4, 1)], [(2, 2)])
        assert len(cells_of(ada, "lever")) == 1


@pytest.mark.parametrize(("made", "changed"), [([50, 24], [200, 100]), ([130, 70], [40, 20])])
@async_test
async def test_a_floor_keeps_the_size_that_it_was_made_with_and_still_gains_a_link(tmp_path, made, changed):
    async with saved_host(tmp_path / "s.db", yard(SMALL, f"[area.gloamdeep]\nsize = {made}"), True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(at_depth(2)))
        await reload(game, yard(SMALL, f"{LINK}\n[area.gloamdeep]\nsize = {changed}"))
        await game.order("ada", Send(YARD))
        await do(game, ada, "enter")
        assert (ada.view.place.depth, ada.view.memory.shape) == (2, (made[1], made[0]))
        await game.order("ada", Send(at_depth(3)))
        assert ada.view.memory.shape == (changed[1], changed[0])
