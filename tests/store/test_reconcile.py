import pytest

from mud.core.component import component
from mud.core.errors import MudError
from mud.rules.abilities.caster import Caster
from mud.rules.combat.health import Health
from mud.rules.effects.statuses import active_statuses
from mud.rules.items.equipment import Equip, Worn
from mud.rules.items.handling import Get
from mud.rules.items.stacks import InventoryLetter, Marked, items_in
from mud.rules.kinds import Identity
from mud.rules.movement.interact import Interact
from mud.rules.movement.walking import Move
from mud.rules.multiplayer.lost_packs import lost_packs_here
from mud.rules.space import cell_of
from mud.rules.states.machines import is_locked
from mud.rules.stats import stat
from mud.rules.turns import Wait
from mud.sim.directives import Leave, Send
from mud.sim.features import load_world
from mud.sim.staging import Affect, Conjure, Grant
from mud.store.backups import backups_of
from mud.store.reconcile.records import SET_ASIDE
from tests.stage import PROPS, at_depth, zone_behind
from tests.store.saved_host import Notebook, async_test, edit, saved_host

# The ids end in _x to keep clear of the built-in pack's.
PACK = """
[item.pike_x]
name = "pike_x"
glyph = ")"
equip = { slot = "weapon", modifiers = { damage = 7 }, attack = "poke_x" }

[attack.poke_x]
inherit = "melee"

[ability.jab_x]
name = "jab_x"
inherit = "melee"

[monster.yak_x]
inherit = "dummy"
name = "yak_x"

[class.monk_x]
inherit = "tester"
name = "monk_x"

[status.rapt_x]
name = "rapt_x"
lasts = 10000
modifiers = { damage = 3 }

[status.dazed_yak]
name = "dazed"
lasts = 10000
state = "stunned"

[tile.moss_x]
name = "moss_x"
glyph = ","

[tile.hedge_x]
name = "hedge_x"
glyph = "#"
walkable = false
"""
FIELD = ("#######", "#@,..h#", "#...y.#", "#....>#", "#######")
LEGEND = {",": "moss_x", "h": "hedge_x", "y": "yak_x"}


def kinds(zone, entities=None):
    return sorted(
        zone.need(e, Identity).kind for e in (zone.entities.query(Identity) if entities is None else entities)
    )


async def take(game, player, kind):
    await game.order(player.key, Conjure(kind, player.view.cell), Get())
    zone = zone_behind(player.view)
    return next(item for item in items_in(zone, player.view.hero) if zone.need(item, Identity).kind == kind)


async def play_with_the_pack(path, server=False):
    async with saved_host(path, PACK, server, FIELD, **LEGEND) as game:
        ada = await game.join("Ada", "monk_x")
        await game.order("ada", Equip(await take(game, ada, "pike_x")), Grant(ada.view.hero, "jab_x"))
        assert stat(zone_behind(ada.view), ada.view.hero, "damage") == 8
        return await game.rows()


@async_test
async def test_gear_whose_mark_is_gone_is_kept_aside_though_it_clings_and_returns_with_its_pack(path):
    slot = '[slot.fist_x]\nname = "fists"\nmarked = 100\n'
    club = slot + '[item.club_x]\nname = "club"\nglyph = ")"\nequip = { slot = "fist_x" }\n'
    mark = '[mark.glue_x]\nname = "of glue"\nslots = ["fist_x"]\nclings = 5000\nmodifiers = { damage = 7 }\n'
    async with saved_host(path, club + mark, picture=()) as game:
        ada = await game.join("Ada")
        await game.order("ada", Equip(await take(game, ada, "club_x")))
        assert stat(zone_behind(ada.view), ada.view.hero, "damage") == 8
    for toml, marks in ((club, []), (club + mark, ["glue_x"])):
        async with saved_host(path, toml) as game:
            view = (await game.join("Ada")).view
            zone = zone_behind(view)
            assert [zone.need(item, Marked).mark for item in items_in(zone, view.hero)] == marks
            assert stat(zone, view.hero, "damage") == 1


@async_test
async def test_what_is_gone_is_kept_aside_reported_and_returns_with_its_pack(path):
    await play_with_the_pack(path)
    async with saved_host(path) as game:
        ada = await game.join("Ada")
        zone, hero = zone_behind(ada.view), ada.view.hero
        assert len(kinds(zone)) == 1 and "default" in ada.view.kind.tags
        assert [zone.ground.tile(cell).id for cell in [(2, 1), (5, 1)]] == ["floor", "wall"]
        assert (zone.need(hero, Caster).known, zone.need(hero, Caster).attack) == ((), "melee")
        assert stat(zone, hero, "damage") < 8
        for name in ("pike_x", "yak_x", "monk_x", "jab_x", "moss_x", "hedge_x"):
            assert any(f'"{name}"' in line and "kept aside" in line for line in ada.frontend.said)
        await game.order("ada", Move((1, 1)), Move((1, 0)), Move((1, 0)))  # To where the yak stood.
        other = await take(game, ada, "iron_key")
    assert len(backups_of(path, "refit")) == 1

    async with saved_host(path) as game:
        assert not any("kept aside" in line for line in (await game.join("Ada")).frontend.said)
    async with saved_host(path, PACK) as game:
        ada = await game.join("Ada")
        zone = zone_behind(ada.view)
        assert kinds(zone) == ["iron_key", "monk_x", "pike_x", "yak_x"]
        assert [zone.ground.tile(cell).id for cell in [(2, 1), (5, 1)]] == ["moss_x", "hedge_x"]
        assert [known.ability for known in zone.need(hero, Caster).known] == ["jab_x"]
        [pike] = set(items_in(zone, hero)) - {other}
        assert zone.need(pike, InventoryLetter) != zone.need(other, InventoryLetter) and not zone.has(pike, Worn)
        assert (stat(zone, hero, "damage"), zone.need(hero, Caster).attack) == (1, "melee")
        assert [creature.cell != ada.view.cell for creature in ada.view.creatures] == [True]
        assert any('"pike_x"' in line and "back" in line for line in ada.frontend.said)
        assert await game.store.records.all(SET_ASIDE) == {}


@async_test
async def test_an_item_finds_its_hero_wherever_it_has_gone(path):
    await play_with_the_pack(path, server=True)
    async with saved_host(path, server=True) as game:
        await game.order("ada", Leave())
    async with saved_host(path, PACK, server=True) as game:
        ada = await game.join("Ada")
        assert kinds(zone_behind(ada.view), items_in(zone_behind(ada.view), ada.view.hero)) == ["pike_x"]


@async_test
async def test_a_status_that_is_gone_takes_its_modifiers_and_its_hold_with_it(path):
    async with saved_host(path, PACK, picture=("#@.d#",), d="dummy") as game:
        ada = await game.join("Ada")
        [dummy] = [creature.id for creature in ada.view.creatures]
        for status in ("rapt_x", "dazed_yak"):
            await game.order("ada", Affect(dummy, f'{{"do": "status", "status": "{status}"}}'))
        assert is_locked(zone_behind(ada.view), dummy) and stat(zone_behind(ada.view), dummy, "damage") == 4
    for toml in ("", PACK):
        async with saved_host(path, toml) as game:
            zone = zone_behind((await game.join("Ada")).view)
            await game.order("ada", Wait())
            assert (active_statuses(zone, dummy), is_locked(zone, dummy), stat(zone, dummy, "damage")) == ((), False, 1)


def renamed(tmp_path):
    pack = tmp_path / "pack"
    pack.mkdir()
    pairs = {
        "item": ("pike_x", "lance_x"),
        "ability": ("jab_x", "stab_x"),
        "tile": ("moss_x", "turf_x"),
        "status": ("rapt_x", "awed_x"),
    }
    pairs |= {"monster": ("yak_x", "ox_x"), "class": ("monk_x", "friar_x")}
    toml = PACK
    for section, (old, new) in pairs.items():
        toml = toml.replace(f"[{section}.{old}]", f"[{section}.{new}]")
    renames = "".join(f'renames.{section}.{old} = "{new}"\n' for section, (old, new) in pairs.items())
    (pack / "pack.toml").write_text(f'name = "later"\nversion = "1.0.0"\n{renames}')
    (pack / "all.toml").write_text(PROPS + toml)
    return load_world([pack])


@async_test
async def test_renames_are_followed_while_the_game_runs(path, tmp_path):
    await play_with_the_pack(path)
    async with saved_host(path, PACK) as game:
        ada = await game.join("Ada")
        hero = ada.view.hero
        await game.order("ada", Affect(hero, '{"do": "status", "status": "rapt_x"}'))
        await game.loop.swap_content(*renamed(tmp_path))
        await game.order("ada", Wait())
        zone = zone_behind(ada.view)
        assert kinds(zone) == ["friar_x", "lance_x", "ox_x"] and zone.ground.tile((2, 1)).id == "turf_x"
        assert [known.ability for known in zone.need(hero, Caster).known] == ["stab_x"]
        assert stat(zone, hero, "damage") == 11
        await game.order("ada", Affect(hero, '{"do": "cleanse", "statuses": ["awed_x"]}'))
        assert stat(zone, hero, "damage") == 8
        assert await game.store.records.all(SET_ASIDE) == {}


@async_test
async def test_content_that_is_only_added_changes_no_row(path):
    before = await play_with_the_pack(path)
    async with saved_host(path, PACK + '[monster.gnu_x]\ninherit = "yak_x"') as game:
        assert await game.rows() == before
    assert backups_of(path) == []


@async_test
async def test_a_component_of_a_plugin_that_is_not_enabled_is_kept(path):
    async with saved_host(path) as game:
        hero = (await game.join("Ada")).view.hero
    edit(path, "INSERT INTO components VALUES ('zone/main/gloamdeep/1', ?, 'karma', '{\"points\":3}')", hero)
    async with saved_host(path) as game:
        assert any('"karma"' in line for line in (await game.join("Ada")).frontend.said)

        @component
        class Karma:
            points: int

        registry, catalog = load_world(text=PROPS + '[monster.gnu_x]\ninherit = "dummy"')
        registry.component(Karma)
        await game.loop.swap_content(registry, catalog)
        assert game.sim.find_hero("ada")[0].get(hero, Karma) == Karma(3)


SET = "UPDATE components SET data = json_set(data, {}) WHERE entity = ? AND kind = '{}'"
DAMAGE = [
    (SET.format("'$.current', -3", "health"), "health.current is -3"),
    (SET.format("'$.current', 5000", "health"), "health is 5000"),
    (SET.format("'$.cell', json('[90, 1]')", "position"), "position.cell is 90,1"),
    (SET.format("'$.cells', 'AA=='", "memory"), "memory.cells"),
    (SET.format("'$.key', 'eve'", "hero"), "hero.key"),
    ("UPDATE components SET data = x'ff7b' WHERE entity = ? AND kind = 'hero'", "invalid json"),
    ("DELETE FROM components WHERE entity = ? AND kind = 'health'", "health is missing"),
]


@pytest.mark.parametrize(("damage", "named"), DAMAGE)
@async_test
async def test_a_local_save_with_a_value_out_of_range_is_refused_by_name_and_left_untouched(path, damage, named):
    async with saved_host(path) as game:
        hero = (await game.join("Ada")).view.hero
    edit(path, damage, hero)
    before = path.read_bytes()
    with pytest.raises(MudError, match=f"game.db is damaged in zone/main/gloamdeep/1, entity {hero}: .*{named}"):
        async with saved_host(path):
            pass
    assert path.read_bytes() == before


@pytest.mark.parametrize(("damage", "named"), DAMAGE)
@async_test
async def test_one_damaged_hero_stops_neither_the_server_nor_its_own_player(path, damage, named, caplog):
    async with saved_host(path, server=True) as game:
        ada, bo = (await game.join("Ada")).view.hero, (await game.join("Bo")).view.hero
    edit(path, damage, ada)
    async with saved_host(path, server=True) as game:
        assert named in caplog.text
        assert (await game.join("Bo")).view.hero == bo
        player = await game.join("Ada")
        assert player.view.hero != ada and any("you start afresh" in line for line in player.frontend.said)
        assert [kept["entity"] for kept in (await game.store.records.all(SET_ASIDE)).values()] == [ada]


@async_test
async def test_a_servers_save_is_checked_only_as_each_part_is_read(path, caplog):
    damage, _ = DAMAGE[0]
    async with saved_host(path, server=True) as game:
        ada, bo = (await game.join("Ada")).view.hero, (await game.join("Bo")).view.hero
        await game.order("ada", Leave())
    edit(path, damage, ada)
    async with saved_host(path, server=True) as game:
        bystander = game.host.add_player("Bo", "tester", Notebook())
        await game.loop.step()
        assert not caplog.text
        player = await game.join("Ada")
        assert player.view.hero != ada and any("you start afresh" in line for line in player.frontend.said)
        assert bystander.view.hero == bo
    caplog.clear()
    async with saved_host(path, server=True) as game:
        await game.join("Ada")
        assert not caplog.text


@async_test
async def test_a_damaged_hero_comes_back_once_its_record_is_repaired(path):
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        hero, key = ada.view.hero, await take(game, ada, "iron_key")
        await game.order("ada", Leave())
    edit(path, DAMAGE[0][0], hero)
    async with saved_host(path, server=True) as game:
        stand_in = (await game.join("Ada")).view.hero
    edit(path, "UPDATE records SET value = replace(value, ':-3,', ':3,') WHERE section = 'kept'")
    async with saved_host(path, server=True) as game:
        view = (await game.join("Ada")).view
        assert (view.hero, zone_behind(view).need(hero, Health).current, items_in(zone_behind(view), hero)) == (
            hero,
            3,
            [key],
        )
        assert [kept["entity"] for kept in (await game.store.records.all(SET_ASIDE)).values()] == [stand_in]


@async_test
async def test_a_server_keeps_a_hero_whose_item_or_roster_entry_is_damaged(path):
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        hero, key = ada.view.hero, await take(game, ada, "iron_key")
    edit(path, SET.format("'$.count', 0", "stack"), key)
    edit(path, "UPDATE components SET data = '{' WHERE kind = 'presence'")
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        assert (ada.view.hero, items_in(zone_behind(ada.view), hero)) == (hero, [])
        assert cell_of(zone_behind(ada.view), hero) and any(
            "Something of yours was damaged" in line for line in ada.frontend.said
        )


@async_test
async def test_a_monster_in_mid_fall_goes_whole_when_its_pack_does(path):
    async with saved_host(path, PACK, False, FIELD, **LEGEND) as game:
        zone = zone_behind((await game.join("Ada")).view)
        [yak] = [entity for entity in zone.entities.query(Identity) if kinds(zone, [entity]) == ["yak_x"]]
        await game.order("ada", Affect(yak, '"fall"'), Wait())
        assert {row.scope for row in await game.rows() if row.entity == yak} == {"world"}
    async with saved_host(path) as game:
        await game.join("Ada")
        assert not [row for row in await game.rows() if row.entity == yak]


@async_test
async def test_an_item_returns_to_its_hero_after_the_lost_pack_that_held_it_is_recovered(path):
    async with saved_host(path, PACK, server=True) as game:
        ada = await game.join("Ada")
        await take(game, ada, "pike_x")
        await game.order("ada", Affect(ada.view.hero, '{"do": "die"}'))
    async with saved_host(path, server=True) as game:
        ada = await game.join("Ada")
        await game.order("ada", Send(at_depth(1)))
        assert any('"pike_x"' in line for line in ada.frontend.said)
        await game.order("ada", Interact(*lost_packs_here(zone_behind(ada.view))))
        assert not lost_packs_here(zone_behind(ada.view))
    async with saved_host(path, PACK, server=True) as game:
        ada = await game.join("Ada")
        [pike] = items_in(zone_behind(ada.view), ada.view.hero)
        assert kinds(zone_behind(ada.view), [pike]) == ["pike_x"] and zone_behind(ada.view).has(pike, InventoryLetter)


@async_test
async def test_maximum_health_follows_gear_that_changes_or_goes(path):
    def hat(bonus):
        return f"{PACK}\n[item.hat_x]\ninherit = 'pike_x'\nequip.modifiers.max_health = {bonus}"

    async with saved_host(path, hat(50)) as game:
        await game.order("ada", Equip(await take(game, await game.join("Ada"), "hat_x")))
    for toml, maximum in ((hat(50), 150), (hat(10), 110), (PACK, 100)):
        async with saved_host(path, toml) as game:
            assert (await game.join("Ada")).view.health.maximum == maximum
