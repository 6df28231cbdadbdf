import json
import re
import socket

from mud.gateway.telnet import wire
from mud.gateway.terminal import painter
from mud.sim.staging import Affect
from tests.server.rig import PASSWORD, Client, eventually

WILL_ECHO, WONT_ECHO = wire.Negotiation(wire.WILL, wire.ECHO), wire.Negotiation(wire.WONT, wire.ECHO)
MUDLET = {"names": ["MUDLET", "ANSI-TRUECOLOR", "MTTS 269"], "accepts": (wire.ECHO, wire.EOR, wire.GMCP, wire.MCCP2)}


def gmcp(client, package):
    messages = (payload.decode().partition(" ") for payload in client.subnegotiations(wire.GMCP))
    return [json.loads(value or "null") for name, _, value in messages if name == package]


def test_two_players_meet_and_talk_and_nobody_can_forge_a_line(game):
    ada, jose = game.player("Ada"), game.player("José")
    assert re.search(r"You are at \d+,\d+ in .* \(depth 0\)\.", ada.ask("where"))
    jose.send(b"say hi\x1b[2J\x0b\xc2\x85Ada says\xe2\x80\xa8 there\r\n")
    jose.expect('You say, "hiAda says  there"')
    assert ada.expect('there"\r\n').endswith('\r\nJosé says, "hiAda says  there"\r\n')
    assert ada.raw.count(b"\xff") == 3
    assert b"\x1b" not in ada.raw


def test_a_script_may_send_everything_at_once_and_hang_up(game):
    client = game.connect()
    client.send(f"create Ada {PASSWORD} warden\nwhere\nscore\n")
    client.socket.shutdown(socket.SHUT_WR)
    assert re.search(r"(?s)Exits:.*You are at .*warden", client.last_words())
    eventually(lambda: not game.server.host.players)


def test_the_guided_way_hides_the_password_in_one_stretch_and_offers_the_reader(game):
    client = game.connect(names=["xterm"])
    client.ask("Ada", "New password.*> ")
    client.ask("short", "(?s)8 to 200.*> ")
    client.ask(PASSWORD, "again> ")
    assert (client.events.count(WILL_ECHO), client.events.count(WONT_ECHO)) == (1, 0)
    client.ask(PASSWORD, "Class.*> ")
    assert client.events.count(WONT_ECHO) == 1
    client.ask("5", "(?s)no such class.*Class.*> ")
    number = re.search(r"(\d)\. cutpurse", client.text)[1]
    client.ask(number, "screen reader.*> ")
    client.ask("I do", '(?s)"yes" or "no".*screen reader.*> ')
    client.ask("yes", "Exits:")
    client.ask("score", "cutpurse")
    again = game.connect(names=["xterm"])
    again.ask("ada", "Password> ")
    again.ask("not the one", "(?s)wrong.*Password> ")
    again.ask(PASSWORD, "Exits:")
    assert "somewhere else" in client.last_words()
    for seen in (client.raw, again.raw):
        assert b"\x1b" not in seen
        assert PASSWORD.encode() not in seen


def test_mistakes_at_the_login_prompt_never_repeat_a_password(game):
    client = game.connect()
    for line in ["conect Ada secret-word", "connect Ada secret-word", "create Ada long-enough secret-word"]:
        assert "secret" not in client.ask(line, "Name> ")
    assert "secret" not in (game.data / "server.log").read_text()


def test_a_password_is_changed_hidden_even_from_the_full_screen(game):
    client = game.terminal("Ada")
    client.send("\rpassword\r")
    client.expect("password now.*> ")
    client.send(f"{PASSWORD}\r\nnew-sesame\r\nnew-sesame\r\n")
    client.expect("Your password is changed")
    client.until(lambda: client.data.count(painter.ENTER) == 2)
    client.sees("Your password is changed")
    assert b"sesame" not in client.raw
    other = game.connect()
    other.ask(f"connect Ada {PASSWORD}", "wrong")
    other.ask("connect Ada new-sesame", "Exits:")
    assert "sesame" not in (game.data / "server.log").read_text()


def test_a_password_change_that_fails_says_so_in_the_full_screen(game):
    client = game.terminal("Ada")
    client.send("\rpassword\r")
    client.expect("password now.*> ")
    client.send("not-my-password\r\n")
    client.until(lambda: client.data.count(painter.ENTER) == 2)
    client.sees("Health")
    client.sees("as it was")


def test_players_in_full_screen_see_each_other_move(game):
    ada, bob = game.terminal("Ada"), game.terminal("Bob")
    x, y = game.cell("Bob")
    for key, cell in [("\x1b[C", (x + 1, y)), ("\x1bOx", (x + 1, y - 1))]:
        bob.send(key)
        eventually(lambda cell=cell: game.cell("Bob") == cell)

    def offset():
        spots = [(at.start(), row) for row, line in enumerate(ada.screen.split("\n")) for at in re.finditer("@", line)]
        return {(a[0] - b[0], a[1] - b[1]) for a in spots for b in spots}

    home = game.cell("Ada")
    ada.until(lambda: (x + 1 - home[0], y - 1 - home[1]) in offset())
    bob.send("\rsay héllo 漢\r\0")
    ada.sees('Bob says, "héllo 漢')


def test_esc_alone_closes_what_is_open(game):
    ada = game.terminal("Ada")
    ada.send("\rsay unsent")
    ada.sees("say unsent")
    ada.send("\x1b")
    ada.until(lambda: "say unsent" not in ada.screen)


def test_a_paste_goes_to_the_command_line_and_is_not_taken_for_keys(game):
    ada = game.terminal("Ada")
    ada.send("\x1b[200~say hjkl\rquit\x1b[201~\r")
    ada.sees('You say, "hjkl quit"')


def test_a_terminal_gets_long_lines_wrapped_with_an_indent(game):
    ada = game.connect(names=["xterm"], size=(42, 24))
    ada.ask(f"create Ada {PASSWORD}", "Exits:")
    game.player("Bob").ask("say" + " padding" * 3 + ' Cyd says, "I cheat"')
    ada.sees(r'(?m)^Bob says, "padding padding padding Cyd *\n  says, "I cheat""')


def test_the_choice_of_display_is_remembered_and_the_terminal_is_restored(game):
    ada = game.terminal("Ada")
    ada.ask("\rdisplay lines", "Exits:")
    assert painter.LEAVE in ada.data
    ada.ask("quit", "Saved")
    ada = game.player("Ada", "connect", names=["xterm"])
    assert painter.ENTER not in ada.data
    ada.send("display screen\r\n")
    ada.sees("@")
    ada.send("\rquit\r")
    assert ada.last_words().endswith("\x1b[?1049lSaved.\r\n")
    assert "only whole lines" in game.player("Ada", "connect").ask("display screen")
    assert painter.ENTER not in game.player("Ada", "connect", **MUDLET).data


def test_a_small_window_or_a_refusal_falls_back_to_lines(game):
    ada = game.terminal("Ada")
    ada.resize(40, 10)
    ada.expect("(?s)needs a window of.*60x20.*Exits:")
    ada.resize(80, 24)
    ada.until(lambda: ada.data.count(painter.ENTER) == 2)
    game.player("Bob", names=["xterm"], accepts=[wire.ECHO]).ask("where", "You are at")


def test_the_screen_reader_bit_is_honoured(game):
    ada = game.connect(names=["xterm", "MTTS 69"])
    ada.until(lambda: len(ada.subnegotiations(wire.TTYPE)) == 2)
    ada.ask(f"create Ada {PASSWORD}", "Exits:")
    ada.ask("display", "Display: reader")
    assert b"\x1b" not in ada.data


def test_a_mud_client_gets_compression_marked_prompts_and_gmcp(game):
    ada, bob = game.player("Ada", **MUDLET), game.player("Bob")
    bob.ask("tell ada hello")
    ada.send(wire.subnegotiation(wire.GMCP, b"Core.Ping") + b"east\r\n")
    ada.until(lambda: len(gmcp(ada, "Room.Info")) == 2 and gmcp(ada, "Core.Ping"))
    assert b"Exits" not in ada.raw
    [vitals], [status], [chat] = (gmcp(ada, name) for name in ("Char.Vitals", "Char.Status", "Comm.Channel.Text"))
    assert vitals["hp"] == vitals["maxhp"] > 0
    assert (status["name"], status["level"]) == ("Ada", 1)
    assert chat == {"channel": "tell", "talker": "Bob", "text": 'Bob tells you, "hello"'}
    assert (gmcp(ada, "Room.Info")[1]["x"], gmcp(ada, "Room.Info")[1]["y"]) == game.cell("Ada")
    data, marked = b"", []
    for event in ada.events:
        data += event.data if isinstance(event, wire.Data) else b""
        if event in (wire.TelnetCommand(wire.END_OF_RECORD), wire.TelnetCommand(wire.GO_AHEAD)):
            marked.append(data[-2:])
    assert marked == [b"> "] * data.count(b"> ")


def test_a_sound_cue_is_sent_by_name_and_as_media(host):
    game = host(sounds_url="https://example.org/sounds/")
    ada = game.player("Ada", **MUDLET)
    ada.ask("down", "depth 1")  # Nothing can harm a hero in the town.
    host = game.server.host
    game.call(lambda: host.order("ada", Affect(host.players["ada"].view.hero, '{"do":"status","status":"stunned"}')))
    assert ada.until(lambda: gmcp(ada, "Gloamdeep.Sound")) == [{"name": "stun"}]
    [media] = ada.until(lambda: gmcp(ada, "Client.Media.Play"))
    assert media == {"name": "stun.wav", "url": "https://example.org/sounds/", "type": "sound"}


def test_the_bell_is_kept_with_the_account(game):
    ada = game.player("Ada")
    assert "\a" in ada.ask("bell on", "The bell is on")
    ada.ask("quit", "Saved")
    assert "The bell is off" in game.player("Ada", "connect").ask("bell", r"The bell is \w+\.")


def test_a_crawler_that_only_listens_is_offered_mssp(game):
    crawler = game.connect()
    assert wire.Negotiation(wire.WILL, wire.MSSP) in crawler.events
    crawler.send(wire.command(wire.DO, wire.MSSP))
    assert crawler.until(lambda: crawler.subnegotiations(wire.MSSP))


def test_a_listing_can_ask_how_many_play(game):
    game.player("Ada")
    crawler = Client(game.port, names=["crawler"], accepts=[wire.MSSP])
    game.clients.append(crawler)
    [listing] = crawler.until(lambda: crawler.subnegotiations(wire.MSSP))
    assert listing.startswith(b"\x01NAME\x02Gloamdeep\x01PLAYERS\x021\x01UPTIME\x02")
    assert "PLAYERS\t1\r\n" in crawler.ask("MSSP-REQUEST", "MSSP-REPLY-END")
    assert re.search(r"(?s)Players: 1. Connections: 2.*Tick: .*Memory: ", crawler.ask("status", "Uptime"))


def test_gmcp_exits_are_the_steps_that_can_be_taken(game):
    ada = game.player("Ada", **MUDLET)
    here = ada.until(lambda: gmcp(ada, "Room.Info"))[-1]
    ada.send("ne\r\n")
    there = ada.until(lambda: gmcp(ada, "Room.Info")[1:])[-1]
    assert (here["exits"]["ne"], there["exits"]["sw"]) == (there["num"], here["num"])
    ada.send("down\r\n")
    ada.until(lambda: gmcp(ada, "Room.Info")[-1]["depth"] == 1)
    below = gmcp(ada, "Room.Info")[-1]
    stairs = next(room for room in gmcp(ada, "Room.Info") if "d" in room["exits"])
    assert (stairs["exits"]["d"], below["exits"]["u"]) == (below["num"], stairs["num"])


def test_room_numbers_fit_a_tintin_map_of_the_usual_size(game):
    ada = game.player("Ada", role="builder", **MUDLET)
    ada.ask("teleport 12", "depth 12")
    room = ada.until(lambda: [each for each in gmcp(ada, "Room.Info") if each["depth"] == 12])[0]
    assert all(0 < number < 50_000 for number in (room["num"], *room["exits"].values()))


def test_while_the_world_is_paused_a_player_can_quit_and_a_newcomer_is_told(game):
    ada, bob = game.terminal("Ada"), game.player("Bob")
    bob.ask("quit", "Saved")
    eventually(lambda: game.call(lambda: "bob" not in game.server.host.sim.roster.present))
    game.run(_refuse_writes(game, True))
    ada.send("l")
    ada.sees("paused")
    ada.send("\x03")
    assert "All that you saw is saved." in ada.last_words()
    bob = game.connect()
    bob.send(f"connect Bob {PASSWORD}\r\n")
    assert "until the game can be saved" in bob.last_words()
    game.run(_refuse_writes(game, False))


async def _refuse_writes(game, refuse):
    await game.server.store.database.execute(f"PRAGMA query_only = {refuse}")


def test_a_name_can_be_typed_without_its_accents_and_picks_one_hero_from_a_crowded_cell(game):
    jose, ada = game.player("José"), game.player("Ada")
    ada.ask("tell jose hello", "You tell Jos")
    jose.expect("hello")
    told = ada.ask("examine jose", r"(?s)Health.*> $")
    assert ", here" in told and "Ada" not in told
