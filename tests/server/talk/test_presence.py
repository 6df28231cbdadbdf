from tests.server.rig import eventually


def names(game, realm):
    return game.call_in(realm, lambda server: [(each.name, each.realm) for each in server.presence.everyone()])


def test_presence_spans_realms_and_heals_when_one_leaves_and_comes_back(host):
    game = host(realms=2)
    ada, bob = game.player("Ada"), game.player("Bob", realm=2)
    for realm in (1, 2):
        eventually(lambda realm=realm: names(game, realm) == [("Ada", 1), ("Bob", 2)])
    assert "Bob, level 1" in ada.ask("who", "2 playing")

    bob.ask("ignore Cy", "You now ignore")
    assert game.call(lambda: game.server.presence.notify("bob", "Cy has written.", "Cy"))
    assert game.call(lambda: game.server.presence.notify("bob", "Ada has written.", "Ada"))
    assert "Cy has" not in bob.expect("Ada has written")
    assert not game.call(lambda: game.server.presence.notify("cy", "Nobody is there."))
    heard = game.call_in(2, lambda server: server.chat.heard_from(server.host.players["bob"], "ADA"))
    assert [speech.line for speech in heard] == ["Ada has written."]

    game.stop_realm(2)
    eventually(lambda: names(game, 1) == [("Ada", 1)])
    game.start_realm(2)
    for realm in (1, 2):
        eventually(lambda realm=realm: names(game, realm) == [("Ada", 1), ("Bob", 2)])
    bob.ask("quit", "Saved")
    eventually(lambda: names(game, 1) == [("Ada", 1)])
