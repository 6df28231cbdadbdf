"""Titles, descriptions, friends, being away, players' channels, the prompt and the pager, through real sockets."""

import re

from mud.rules.multiplayer.socials import Social
from tests.server.rig import eventually
from tests.server.talk.test_one_game import meet

FAST_TALK = {"chat_per_second": 100}


def heard_so_far(game, client, name):
    """Return all that a client has been sent by now, by way of a line that follows it from realm 1."""
    assert game.call(lambda: game.server.presence.notify(name, "That is all."))
    return client.expect("That is all")


def test_titles_descriptions_afk_and_friends_across_realms(host):
    game = host(realms=2, limits=FAST_TALK)
    ada, bob = meet(game, 1, 2)
    for verb in ("watch", "trade"):
        bob.ask(f"{verb} ada", "Ada is in realm 1. Go there first")
    bob.ask("title " + "x" * 31, "the most is 30")
    bob.ask('title the "Bold"; {0}', "Your title is now")
    bob.ask("describe Tall, and [red]sooty.", "Your description is now")
    assert game.run(game.server.records.get("manners", "bob"))["description"] == "Tall, and [red]sooty."
    bob.ask("afk tea", "You are away")
    eventually(lambda: game.server.presence.remote[2]["bob"].away)
    card = ada.ask("finger b", "sooty")
    assert """Bob "the 'Bold'; {0}", level 1""" in card
    assert 'in realm 2, away\r\nBob is away: "tea"' in card
    ada.ask("tell bob hello", 'Bob is away: "tea"')

    bob.ask("realm 1", "(?s)realm 1.*Exits:")
    ada.ask("who bob", "in Lantern's End, away")
    ada.ask("look at bob", "sooty")
    bob.ask("examine me", "sooty")
    bob.ask("reply back", "(?s)no longer away.*You tell Ada")
    bob.ask("afk", "You are away")
    bob.ask("north", "no longer away")

    game.run(game.server.moderation.impose("mutes", "bob", "", "Ada"))
    bob.ask("title rude", "You are muted")
    assert not re.search("Bold|sooty", ada.ask("finger bob;look bob;where", "You are at"))
    game.run(game.server.moderation.lift("mutes", "bob"))
    assert "Bold" not in ada.ask("ignore bob;finger bob;who;ignore bob", "no longer ignore")

    bob.ask("quit", "Saved")
    game.run(game.server.chat.wait_until_saved())
    ada.ask("finger bob", r"(?s)Bold.*level 1 \w+, last on just now.*sooty")
    ada.ask("finger zed", 'Nobody is called "zed"')


def test_friends_hear_of_a_login_but_not_of_a_move_nor_from_one_who_ignores_them(host):
    game = host(realms=2)
    ada = game.player("Ada")
    for name in ("Bob", "Cy"):
        game.run(game.server.accounts.create(name, "open-sesame"))
        ada.ask(f"friend {name.lower()}", f"{name} is now among your friends")
    game.run(game.server.records.put("manners", "cy", {"ignored": ["ada"]}))
    game.run(game.server.records.put("manners", "bob", {"friends": {"ada": "Ada"}}))
    game.player("Cy", "connect", realm=2)
    bob = game.player("Bob", "connect", realm=2)
    assert "Friends who are playing: Ada." in bob.text
    assert "friend Cy" not in ada.expect("Your friend Bob has arrived")
    bob.ask("realm 1", "(?s)realm 1.*Exits:")
    assert "Your friend" not in heard_so_far(game, ada, "ada")
    ada.ask("friend cy;friends", r"(?s)Cy is no longer.*Bob, level 1")


def test_an_owner_keeps_order_on_a_channel_that_outlasts_the_directory(host, caplog):
    game = host(realms=2, limits=FAST_TALK)
    ada, bob, cy = meet(game, 1, 2, 2)
    bob.ask("channel create Guild;channels lock guild;topic guild Delves; at dusk", "topic of guild is changed")
    ada.ask("channels", r"guild \(off, locked; 1 joined, Bob owns it\): Delves; at dusk")
    ada.ask("channels guild", "guild is locked")
    bob.ask("guild secret", r"\[guild\] Bob: secret")
    assert "secret" not in ada.ask("history guild", "You are not on guild")
    bob.ask("channels invite guild a", "Ada is invited")
    ada.expect("Bob invites you")
    ada.ask("channels guild;history guild", "Bob: secret")
    ada.ask("channels close guild", "Only Bob")
    ada.ask("guild hello; all", "hello; all")
    bob.expect(r"\[guild\] Ada: hello; all")
    bob.ask("channels ban guild ada;channels unlock guild;guild hush", "Bob: hush")
    ada.expect("Bob has banned you")
    assert "hush" not in ada.ask("channels guild", "You are banned from guild")
    assert "[guild]" not in cy.ask("channels guild", "You are on guild")

    game.stop_realm(1)
    cy.ask("channels guild", "while realm 1 is out of reach")
    cy.ask("finger ada", "out of reach")
    cy.ask("title the Patient", "is not saved yet")
    cy.ask("guild still here", "still here")
    bob.expect("Cy: still here")
    assert not [each for each in caplog.records if "saved yet" in each.message and each.levelname == "ERROR"]
    game.start_realm(1)
    eventually(lambda: (game.run(game.server.records.get("manners", "cy")) or {}).get("title") == "the Patient")
    admin = game.player("Dee", role="admin", realm=1)
    admin.ask("channels close guild", "guild is closed")
    bob.expect("Dee has closed the channel guild")
    bob.ask("channels create guild;history guild", "no lines to show")
    vocabulary = game.server.host.players["dee"].vocabulary
    assert [word for word in game.server.host.sim.catalog.all(Social) if vocabulary.get(word)] == []


def test_a_prompt_and_a_pager_are_kept_and_never_hold_back_a_login_or_talk(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("prompt %q", '"%q" is not a code')
    ada.ask("prompt L%L %s 100%%; {0} >", r"\nL1 100%; \{0\} > $")
    ada.ask("pager 4", "from 5 to 200")
    ada.ask("pager 5", "5 lines at a time")
    ada.ask("quit", "Saved")
    ada = game.player("Ada", "connect")
    assert "More" not in ada.text
    assert "For more" not in ada.ask("help", r"More \(\d+ left\).*> $")
    bob.ask("tell ada psst", "psst")
    ada.expect("psst")
    pages = [ada.ask("")]
    while "More (" in pages[-1]:
        pages.append(ada.ask(""))
    assert len(pages) > 2
    assert "For more: help" in "".join(pages)
    ada.ask("help", r"More \(")
    assert "For more" not in ada.ask("q", r"L1 100%.*> $")
    ada.ask("help", r"More \(")
    ada.ask("where", r"(?s)You are at.*L1 100%")
    assert "More (" not in ada.ask("pager off\r\nprompt default\r\nhelp", r"(?s)For more.*hp.*> $")


def test_the_full_screen_keeps_its_keys_and_shows_the_same_answers(game):
    ada, bob = game.terminal("Ada"), game.player("Bob")
    bob.ask("describe Tall and sooty.", "is now")
    ada.send("'hello\r:where\r")
    ada.sees("You are at")
    ada.send("::waves\r")
    bob.expect(r'(?s)Ada says, "hello".*\* Ada waves')
    ada.send("\rfinger bob\r")
    ada.sees("Tall and sooty")


def test_a_player_on_a_solo_run_talks_as_ever(game):
    ada, bob = game.player("Ada"), game.player("Bob")
    ada.ask("channels create guild", "You have made")
    bob.ask("channels guild", "You are on guild")
    ada.ask("solo 7", "(?s)You begin a run.*> $")
    ada.ask("guild hello; all", "hello; all")
    bob.expect("Ada: hello; all")
    ada.ask("wave;afk", r"(?s)You are away.*> $")
    bob.ask("finger ada", "on a solo run, away")
    ada.ask("wait", "no longer away")
    ada.ask("prompt solo", "solo > $")
    assert game.run(game.server.records.get("profiles", "ada"))["shelves"]["lines"]["prompt"] == "solo"


def test_friends_ignoring_and_channels_follow_a_rename_and_a_deletion_in_another_realm(host):
    game = host(realms=2, limits=FAST_TALK)
    admin, bob, cy = meet(game, 1, 2, 2)
    game.give_role("Ada", "admin")
    admin.expect("Your role is now admin")
    bob.ask("channels create guild;title the Bold", "Your title")
    bob.ask("chat regrettable", "regrettable")
    cy.ask("friend bob;channels guild;ignore bob", "You now ignore")
    admin.ask("rename bob Rob", "Rob")
    cy.ask("ignore;friends;channels", r"(?s)ignore Rob.*Rob, level 1.*Rob owns it")
    admin.ask("finger rob;history", r'(?s)Rob "the Bold".*no lines to show')
    admin.ask("delete rob confirm", "deleted")
    cy.ask("ignore;friends;channels", r"(?s)ignore nobody.*no friends.*Cy owns it")
    assert game.run(game.server.records.get("last on", "rob")) is None


def test_giving_a_channel_away_does_not_bring_its_topic_past_ignore(host):
    game = host(limits=FAST_TALK)
    ada, bob = game.player("Ada"), game.player("Bob")
    bob.ask("channels create guild;topic guild Ada smells", "topic of guild is changed")
    ada.ask("ignore bob;channels guild", "You are on guild")
    bob.ask("channels give guild ada", "now owns")
    assert "smells" not in ada.ask("channels", r"(?s)Ada owns it.*> ")
