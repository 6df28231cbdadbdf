import pytest

from mud.host.commands.parties import PartyRequests
from mud.host.input.queue import MAX_QUEUED
from mud.host.social.chat import ChatService
from mud.host.social.turn_timeout import HURRY_SECONDS, NOTICE_SECONDS, PASS_SECONDS, TurnTimeout
from mud.rules.combat.health import kill
from mud.rules.combat.hurtbox import invulnerable
from mud.rules.effects.motion import Summoned
from mud.rules.items.piles import give_item, put_down
from mud.rules.items.stacks import Stack, change_gold, create_item
from mud.rules.kinds import Identity, kind_of
from mud.rules.multiplayer.lingering import LINGER_TICKS
from mud.rules.multiplayer.parties import MAX_PARTY
from mud.rules.multiplayer.restock import RESTOCK_INTERVAL, ROUNDS_PER_ITEM
from mud.rules.perception.sight import sees
from mud.rules.progression.endings import Feats
from mud.rules.progression.experience import Experience
from mud.rules.sides import Maker, Side, maker_of
from mud.rules.space import Moved, Position, spawn
from mud.sim.changes import hash_of
from mud.sim.delves import delves
from mud.sim.directives import Send
from mud.sim.party_directives import party_keys
from mud.sim.staging import Affect
from mud.view.knowledge.items import inventory_of
from tests.stage import Stage, at_depth, zone_behind


@pytest.fixture
def town():
    stage = Stage(live=True, shared=True)
    stage.bo, stage.cy = stage.join("Bo"), stage.join("Cy")
    for player in stage.host.players.values():
        player.frontend.said.clear()
    return stage


def say(stage, player, line, steps=3):
    before = len(player.frontend.said)
    player.type(line)
    stage.host.run_until_idle(steps)
    return "\n".join(player.frontend.said[before:])


def team_up(stage, other):
    say(stage, stage.player, f"invite {other.name}")
    say(stage, other, "join ada")


def test_say_is_heard_on_the_floor_exactly_as_typed_and_is_never_stepped(town):
    town.host.order("cy", Send(at_depth(1)))
    town.host.run_until_idle(2)
    steps, text = town.sim.steps, "[@click=app.quit]x; $actor {0} %s [a|b]"
    town.player.type(f"say {text}")
    assert town.player.frontend.said[-1] == f'You say, "{text}"'
    assert town.bo.frontend.said[-1] == f'Ada says, "{text}"'
    assert not any("says" in line for line in town.cy.frontend.said)
    assert (town.sim.steps, town.host.orders) == (steps, [])


def test_escapes_and_line_breaks_cannot_forge_chat(town):
    town.player.type('emote waves\r\nCy says, "hi"\x1b[2J')
    assert town.bo.frontend.said == ['* Ada waves  Cy says, "hi"']


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("'s lamp dies", "* Ada's lamp dies"),
        ("\u2019s lamp dies", "* Ada\u2019s lamp dies"),
        ("'ll go first", "* Ada'll go first"),
        (", smiling, waves", "* Ada, smiling, waves"),
        ("; then silence", "* Ada; then silence"),
        ("... sighs", "* Ada... sighs"),
        ("!", "* Ada!"),
        ("'sings' badly", "* Ada 'sings' badly"),
        (":) grins", "* Ada :) grins"),
        (".oO(hmm)", "* Ada .oO(hmm)"),
    ],
)
def test_an_emote_that_starts_with_an_ending_or_a_stop_joins_the_name(town, typed, shown):
    town.player.type(f"emote {typed}")
    assert town.bo.frontend.said == [shown]


def test_tell_reply_and_ignore(town):
    say(town, town.player, "tell b psst")
    assert say(town, town.bo, "reply what") == 'You tell Ada, "what"'
    say(town, town.bo, "ignore ada")
    for line in ("tell bo hello?", "say hello?", "chat hello?", "invite bo"):
        say(town, town.player, line)
    assert town.bo.frontend.said == ['Ada tells you, "psst"', 'You tell Ada, "what"', "You now ignore Ada."]
    assert "Nobody here is called" in say(town, town.player, "tell zed hi")


def test_a_pest_who_has_left_can_be_ignored_and_a_doubtful_name_is_not_guessed(town):
    town.host.remove_player(town.cy)
    assert say(town, town.player, "ignore Cy") == "You now ignore Cy."
    say(town, town.join("Cy"), "tell ada boo")
    assert town.player.frontend.said[-1] == "You now ignore Cy."
    town.join("Bea")
    assert say(town, town.player, "tell b hi") == "That could be Bo or Bea. Type more of it."


def test_channels_can_be_left_and_the_muted_are_told(town):
    say(town, town.cy, "channels chat")
    say(town, town.player, "chat hello")
    assert town.bo.frontend.said == ["[chat] Ada: hello"]
    assert "[chat] Ada: hello" not in town.cy.frontend.said
    town.host.service(ChatService).admit_message = lambda player: "until lifted"
    assert say(town, town.player, "say hi") == "You are muted until lifted."


def test_who_lists_everyone(town):
    assert say(town, town.player, "who").splitlines()[1::2] == ["Bo, level 1 tester, in Lantern's End", "3 playing."]


def test_a_party_needs_an_invitation_and_shares_experience():
    stage = Stage("#@..m#", '[monster.m]\ninherit = "dummy"\nlevel = 2', live=True, shared=True, m="m")
    bo, cy = stage.join("Bo"), stage.join("Cy")
    assert say(stage, bo, "join ada") == "Ada has not invited you."
    team_up(stage, bo)
    kill(stage.zone, stage.one("m"), maker_of(stage.zone, stage.hero))
    stage.host.run_until_idle(1)
    assert [stage.zone.need(p.view.hero, Experience).points for p in (stage.player, bo, cy)] == [4, 4, 0]
    assert say(stage, bo, "party").splitlines() == ["Ada: 100/100, 1 west", "Bo: 100/100, in a drawn map (depth 1)"]
    say(stage, bo, "party leave")
    assert "Nobody else" in say(stage, stage.player, "party")


def test_a_party_cannot_be_overfilled_by_logging_out(town):
    team_up(town, town.bo)
    town.host.remove_player(town.bo)
    for number in range(MAX_PARTY - 1):
        team_up(town, town.join(f"Extra{number}"))
    assert "Your party filled up while you were away." in town.join("Bo").frontend.said
    assert len(party_keys(town.sim, "ada")) == MAX_PARTY


def go_home(stage, player):
    stage.host.order(player.key, Send(at_depth(0)))
    stage.host.run_until_idle(2)


def delve_together(town):
    team_up(town, town.bo)
    say(town, town.player, "delve")
    say(town, town.bo, "delve")
    return town.view.place.address.instance


def test_a_guest_who_stays_does_not_keep_the_owner_from_a_new_delve(town):
    first = delve_together(town)
    go_home(town, town.player)
    say(town, town.player, "delve new")
    assert town.view.place.address.instance != first == town.bo.view.place.address.instance
    go_home(town, town.bo)
    say(town, town.cy, "delve")
    assert [delve.owner for delve in delves(town.sim).values()] == ["ada", "cy"]


@pytest.mark.parametrize("closed", [False, True])
def test_a_guest_who_falls_gets_its_pack_back_whatever_the_owner_does(town, closed):
    first = delve_together(town)
    zone, bo = town.zone, town.bo.view.hero
    change_gold(zone, bo, 100)
    give_item(zone, create_item(zone, "dart", 3), bo)
    kill(zone, bo, Maker())
    say(town, town.player, "wait")
    go_home(town, town.player)
    say(town, town.player, "party leave")
    say(town, town.player if closed else town.bo, "delve new" if closed else "delve")
    town.reload()
    assert town.bo.view.place.address.instance == ("main" if closed else first)
    say(town, town.bo, "use bo's pack", 20)
    assert ([item.look.name for item in inventory_of(town.bo.view).items], inventory_of(town.bo.view).gold) == (
        ["3 darts"],
        75,
    )
    assert town.sim.hash == hash_of(town.sim.rows())


def test_a_live_delve_says_so_and_keeps_no_ghost_when_it_goes_back_to_turns(town):
    team_up(town, town.bo)
    say(town, town.player, "delve")
    say(town, town.player, "pace live")
    assert "runs in live time" in say(town, town.bo, "delve")
    spawn(town.zone, "dummy", town.cell())
    town.host.remove_player(town.bo)
    town.host.run_until_idle(2)
    assert "bo" in town.sim.roster.present
    say(town, town.player, "pace turns")
    assert "bo" not in town.sim.roster.present


def test_a_delve_is_private_to_a_party_waits_for_turns_and_can_be_come_back_to(town):
    team_up(town, town.bo)
    for player in (town.player, town.bo, town.cy):
        say(town, player, "delve")
    assert town.zone is zone_behind(town.bo.view) is not zone_behind(town.cy.view)
    assert (town.view.place.live, town.zone.now) == (False, 0)
    first = town.cy.view.place.address.instance
    town.host.order("cy", Send(at_depth(0)))
    town.host.run_until_idle(2)
    town.reload()
    say(town, town.cy, "delve")
    assert town.cy.view.place.address.instance == first


def test_live_time_needs_everyone_and_one_is_enough_to_go_back(town):
    team_up(town, town.bo)
    paces = []
    for player, line in [(town.player, "delve"), (town.bo, "delve")]:
        say(town, player, line)
    for player, line in [(town.player, "pace live"), (town.bo, "pace live"), (town.player, "pace turns")]:
        say(town, player, line)
        paces.append(town.view.place.live)
    assert paces == [False, True, False]


@pytest.mark.parametrize(("seconds", "line"), [(HURRY_SECONDS, "hurry"), (PASS_SECONDS, "")])
def test_an_idle_delver_is_passed_over(town, seconds, line):
    team_up(town, town.bo)
    say(town, town.player, "delve")
    say(town, town.bo, "delve")
    timeout = town.host.service(TurnTimeout)
    timeout.clock = lambda: 0
    say(town, town.player, "wait")
    timeout.check()
    assert "more seconds" in say(town, town.player, "hurry")
    assert town.zone.now == 0
    timeout.clock = lambda: NOTICE_SECONDS
    timeout.check()
    assert "waits for Bo" in town.player.frontend.said[-1]
    assert "waits for you" in town.bo.frontend.said[-1]
    timeout.clock = lambda: seconds
    timeout.check()
    say(town, town.player, line)
    assert town.zone.now == 8


def test_a_chosen_seed_holds_nothing_to_take(town):
    say(town, town.player, "delve 7")
    sections = {kind_of(town.zone, entity).section for entity in town.zone.entities.query(Identity, Position)}
    assert town.view.place.barren
    assert "item" not in sections


def test_a_new_delve_replaces_the_last_and_the_limit_closes_the_longest_unused(town):
    town.host.service(PartyRequests).max_delves = 2
    for player, line in [(town.player, "delve"), (town.player, "delve new"), (town.bo, "delve"), (town.cy, "delve")]:
        say(town, player, line)
        if player is town.player:
            town.host.order(player.key, Send(at_depth(0)))
            town.host.run_until_idle(2)
    assert [delve.owner for delve in delves(town.sim).values()] == ["bo", "cy"]
    assert len({row.scope for row in town.sim.rows() if "delve" in row.scope}) == 2
    assert town.sim.hash == hash_of(town.sim.rows())
    assert "in use" in say(town, town.player, "delve")


@pytest.mark.parametrize(("picture", "stays"), [("#@.d#", LINGER_TICKS), ("#@..#", 1)])
def test_a_hero_who_drops_in_a_fight_lingers_and_otherwise_leaves_at_once(picture, stays):
    stage = Stage(picture, live=True, shared=True)
    stage.host.remove_player(stage.player)
    assert len(stage.host.run_until_idle(500)) == stays
    assert not stage.sim.roster.present


def test_coming_back_while_lingering_keeps_the_hero_and_gives_no_protection():
    stage = Stage("#@.d#", live=True, shared=True)
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle(50)
    stage.player = stage.join("Ada")
    assert not invulnerable(stage.zone, stage.hero)
    stage.host.run_until_idle(200)
    assert stage.view


def test_logging_in_again_protects_until_the_hero_acts():
    stage = Stage("#@..#", live=True, shared=True)
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle()
    stage.player = stage.join("Ada")
    stage.host.run_until_idle(20)
    assert invulnerable(stage.zone, stage.hero)
    stage.do("east")
    assert not invulnerable(stage.zone, stage.hero)


def test_the_common_dungeon_restocks_out_of_sight_and_a_boss_returns_for_a_newcomer():
    toml = '[monster.chief]\ninherit = "dummy"\nboss = { depth = 1 }\n[monster.filler]\ninherit = "dummy"\n'
    stage = Stage(toml=toml + "found = { depths = 1 }", live=True, shared=True, depth=1)
    zone = stage.zone
    for entity in zone.entities.query(Identity):
        if kind_of(zone, entity).section == "monster":
            kill(zone, entity, maker_of(zone, stage.hero) if entity == stage.one("chief") else Maker())
    stage.host.run_until_idle(1)
    stage.events.clear()
    while not (come := [m.entity for m in stage.seen(Moved) if m.origin is None]):
        assert zone.now <= 2 * RESTOCK_INTERVAL
        stage.host.run_until_idle(1)
    assert not any(sees(zone, stage.hero, entity) for entity in come)
    assert not stage.all("chief")
    newcomer = stage.join("Bo")
    assert stage.all("chief")
    assert (zone.need(stage.hero, Feats).bosses, zone.need(newcomer.view.hero, Feats).bosses) == (("chief",), ())


WARREN = "\n".join(["#" * 32, "#@." + "#" * 29, "##." + "#" * 29, *["##" + "." * 29 + "#"] * 3, "#" * 32])


def rounds_pass(stage, rounds):
    for _ in range(rounds):
        stage.zone.tick(stage.zone.now + RESTOCK_INTERVAL)


def test_restocking_brings_escorts_and_takes_away_strays():
    toml = '[monster.lord]\ninherit = "dummy"\nfound = { depths = 1, weight = 1000, escort = ["dummy"] }'
    stage = Stage(WARREN.replace("..#", "L.#", 1), toml, live=True, shared=True, L="lord")
    stray = spawn(stage.zone, "dummy", (20, 4), Summoned(lord := stage.one("lord")))
    kill(stage.zone, lord, Maker())
    while not stage.all("lord"):
        assert stage.zone.now < 20 * RESTOCK_INTERVAL
        for other in stage.zone.entities.query(Side):
            if other not in (stage.hero, stray):
                kill(stage.zone, other, Maker())
        rounds_pass(stage, 1)
    rounds_pass(stage, ROUNDS_PER_ITEM)
    assert stage.one("dummy") != stray


def test_litter_does_not_stop_a_floor_from_restocking():
    toml = '[item.gem]\nname = "gem"\nglyph = "*"\nfound = { depths = 1 }'
    stage = Stage(WARREN.replace("..#", "g.#", 1), toml, live=True, shared=True, g="gem")
    put_down(stage.zone, stage.one("gem"), stage.cell(), stage.hero)
    rounds_pass(stage, ROUNDS_PER_ITEM)
    assert len(stage.zone.entities.query(Stack, Position)) == 2


def test_a_hero_who_dies_after_quitting_a_fight_was_warned_and_is_told():
    stage = Stage("#@.d#", live=True, shared=True)
    stage.player.type("quit")
    assert "you stay in it for 5 seconds" in stage.player.frontend.farewell
    zone, hero = stage.zone, stage.hero
    stage.host.remove_player(stage.player)
    stage.host.run_until_idle(10)
    stage.host.order("", Affect(hero, '{"do": "die"}', zone.scope))
    stage.host.run_until_idle(500)
    for told in (1, 0):
        stage.host.remove_player(player := stage.join("Ada"))
        stage.host.run_until_idle(5)
        assert sum("you were killed by something at depth 1" in line for line in player.frontend.said) == told


def test_a_second_death_elsewhere_does_not_strand_a_pack_in_a_friends_delve(town):
    first = delve_together(town)
    say(town, town.bo, "party leave")
    for _ in range(2):
        change_gold(zone_behind(town.bo.view), town.bo.view.hero, 100)
        kill(zone_behind(town.bo.view), town.bo.view.hero, Maker())
        say(town, town.player, "wait", 10)
        town.host.order("bo", Send(at_depth(1)))
        town.host.run_until_idle(2)
    go_home(town, town.bo)
    say(town, town.bo, "delve")
    assert town.bo.view.place.address.instance == first


def test_stop_and_chat_go_ahead_of_a_full_queue_on_the_stairs_too(town):
    town.host.order("ada", Send(at_depth(1)))
    town.host.run_until_idle(1)
    assert town.view is None
    town.player.type(";".join(["north"] * MAX_QUEUED))
    for line in ("stop", "say one", "say two"):
        town.player.type(line)
    town.host.run_until_idle(4)
    assert [line for line in town.player.frontend.said if "You say" in line] == ['You say, "one"', 'You say, "two"']
    assert not town.player.queue and town.cell() == town.zone.place.start
