ARRIVED = r"(?s)You are in realm {}\..*> $"


def move(client, realm):
    return client.ask(f"realm {realm}", ARRIVED.format(realm))


def test_a_hero_moves_on_the_same_connection_and_is_found_there_at_the_next_login(host):
    game = host(realms=2)
    ada = game.player("Ada")
    assert "You are in realm 1.\r\nRealm 2: 0 playing." in ada.ask("realm", r"(?s)realm N.*> ")
    pack = ada.ask("inventory")
    move(ada, 2)
    assert ada.ask("inventory") == pack
    assert [list(game.realms[number].host.players) for number in (1, 2)] == [[], ["ada"]]
    ada.ask("quit", "Saved")
    game.player("Ada", "connect").ask("realm", "You are in realm 2")
