import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.gateway.telnet import wire
from mud.gateway.telnet.codec import GmcpMessage, TelnetCodec
from mud.gateway.telnet.options import OptionSet
from mud.gateway.telnet.wire import CHARSET, DO, DONT, ECHO, EOR, GMCP, MCCP2, MSSP, NAWS, SGA, TTYPE, WILL, WONT
from mud.gateway.telnet.wire import command as iac
from mud.gateway.telnet.wire import subnegotiation as sb
from mud.gateway.terminal.detection import MAX_SIZE
from mud.link.encodings import ASCII, ENCODINGS
from mud.link.values import TerminalInfo
from tests.gateway.fuzz import outcome
from tests.support import shared


def tell(codec, *messages):
    """Give the codec these messages, and return what it sends in answer."""
    codec.data_to_send()
    for message in messages:
        list(codec.receive(message))
    return codec.data_to_send()


def named(*names):
    codec = TelnetCodec()
    tell(codec, iac(WILL, TTYPE), *(sb(TTYPE, b"\0" + name.encode()) for name in names))
    return codec


def assert_cuts_change_nothing(data):
    whole = outcome([data])
    for at in range(1, len(data)):
        assert outcome([data[:at], data[at:]]) == whole
    assert outcome([bytes([byte]) for byte in data]) == whole


PIECES = [
    *(bytes([byte]) for byte in b"\xff\xfa\xf0\xf4\xf7\xfb\xfc\xfd\xfe\x01\x18\x1f\r\n\0\x7f\x17\x1b[O1;2A~a "),
    *("é漢".encode(), b"\xe6", b"\x1b[1;2A", b"\x1b[[A", sb(NAWS, b"\0\xff\0\x28"), sb(TTYPE, b"\0xterm")),
    *(iac(DO, MCCP2), iac(DONT, MCCP2), iac(DO, GMCP), sb(GMCP, b"Core.Ping")),
]


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=20))
def test_the_result_never_depends_on_where_packets_split(pieces):
    assert_cuts_change_nothing(b"".join(pieces))


@pytest.fixture(scope="module")
def captures():
    clients = json.loads(shared("telnet/captures.json").read_text())
    return {
        (client, scenario): [bytes.fromhex(step["got"]) for step in steps]
        for client, scenarios in clients.items()
        for scenario, steps in scenarios.items()
    }


def test_every_capture_reads_the_same_however_it_is_cut(captures):
    for steps in captures.values():
        assert_cuts_change_nothing(b"".join(steps))


@pytest.mark.parametrize(
    ("client", "full_screen", "colours", "utf8", "width"),
    [
        ("telnet", True, "256", True, 250),
        ("busybox", True, "256", True, 100),
        ("plink", True, "256", True, 250),
        ("tintin", False, "true", True, 250),
        ("tf5", False, "16", False, 250),
        ("nc", False, "none", True, 80),
    ],
)
def test_real_clients_are_told_apart(captures, client, full_screen, colours, utf8, width):
    terminal = outcome(captures[client, "opts"])["terminal"]
    assert (terminal.is_terminal, terminal.colours, terminal.utf8, terminal.width) == (
        full_screen,
        colours,
        utf8,
        width,
    )


@pytest.mark.parametrize("client", ["telnet", "busybox", "plink", "nc"])
@pytest.mark.parametrize("scenario", ["line", "char", "charbin", "pw"])
def test_real_clients_give_the_same_lines_in_every_mode(captures, client, scenario):
    assert outcome(captures[client, scenario])["lines"] == ["ab", "", "é漢", "", "", ""]


@pytest.mark.parametrize("client", ["telnet", "busybox", "plink", "tintin"])
@pytest.mark.parametrize("scenario", ["char", "charbin"])
def test_real_clients_give_the_same_keys(captures, client, scenario):
    expected = "a b enter x backspace enter é 漢 enter up left enter escape enter enter ctrl+c"
    assert outcome(captures[client, scenario])["keys"] == expected.split()


@settings(max_examples=200, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([True, False, "deliver"])), max_size=30))
def test_two_ends_always_fall_silent_and_agree(moves):
    queues = [[], []]
    ends = [OptionSet(WILL, WONT, queues[1].append, [ECHO]), OptionSet(DO, DONT, queues[0].append, [ECHO])]

    def deliver(end):
        if queues[end]:
            ends[end].receive(ECHO, queues[end].pop(0)[1] in (WILL, DO))

    for end, move in moves:
        deliver(end) if move == "deliver" else ends[end].want(ECHO, move)
    for _ in range(6):
        deliver(0)
        deliver(1)
    assert queues == [[], []]
    assert (ECHO in ends[0]) == (ECHO in ends[1])


def test_a_client_that_acknowledges_everything_cannot_start_a_loop():
    acknowledge = {WILL: DO, DO: WILL, WONT: DONT, DONT: WONT}
    codec = TelnetCodec()
    sent = codec.data_to_send() + tell(codec, iac(WILL, 99), iac(DO, 99))
    for _ in range(3):
        asked = [event for event in wire.TelnetParser().feed(sent) if isinstance(event, wire.Negotiation)]
        sent = tell(codec, *(iac(acknowledge[event.verb], event.option) for event in asked))
    assert sent == b""


def test_a_client_that_never_negotiates_gets_no_telnet_after_the_opening():
    codec = TelnetCodec()
    assert codec.data_to_send() == iac(DO, TTYPE) + iac(DO, NAWS) + iac(WILL, MSSP)
    list(codec.receive(b"hello\n"))
    codec.set_input(keys=False, hidden=True)
    codec.send(b"> ")
    codec.end_prompt()
    codec.send_gmcp("Char.Vitals", {})
    assert codec.data_to_send() == b"> "


def test_a_prompt_ends_in_eor_if_agreed_and_otherwise_in_ga():
    codec = named("mudlet")
    codec.end_prompt()
    assert codec.data_to_send() == iac(wire.GO_AHEAD)
    tell(codec, iac(DO, EOR))
    codec.end_prompt()
    assert codec.data_to_send() == iac(wire.END_OF_RECORD)


def test_a_second_password_is_hidden_though_the_client_never_confirmed_wont_echo():
    codec = named("tintin++")
    codec.set_input(keys=False, hidden=True)
    tell(codec, iac(DO, ECHO))
    codec.set_input(keys=False, hidden=False)
    tell(codec, b"password\r\n")
    codec.set_input(keys=False, hidden=True)
    assert codec.data_to_send() == iac(WILL, ECHO)


def test_a_clients_own_wish_for_character_mode_is_refused_until_we_want_it():
    codec = named("xterm")
    assert tell(codec, iac(DO, ECHO), iac(DO, SGA)) == iac(WONT, ECHO) + iac(WONT, SGA)
    codec.set_input(keys=True, hidden=False)
    assert not codec.refuses_keys
    tell(codec, iac(DONT, SGA))
    assert codec.refuses_keys


def test_every_timing_mark_is_answered():
    assert tell(named("xterm"), iac(DO, wire.TIMING_MARK) * 2) == iac(WILL, wire.TIMING_MARK) * 2


def test_output_is_compressed_from_agreement_until_refusal():
    codec = named("mudlet")
    assert tell(codec, iac(DO, MCCP2)) == sb(MCCP2, b"")
    inflate = zlib.decompressobj()
    codec.send(b"one \xff")
    assert inflate.decompress(codec.data_to_send()) == b"one \xff\xff"
    assert inflate.decompress(tell(codec, iac(DONT, MCCP2))) == iac(WONT, MCCP2)
    assert inflate.eof
    codec.send(b"two")
    assert codec.data_to_send() == b"two"


def test_a_crawler_gets_the_status():
    assert sb(MSSP, b"\x01PLAYERS\x023") in tell(TelnetCodec(lambda: {"PLAYERS": "3"}), iac(DO, MSSP))


def test_charset_is_asked_once_and_either_end_may_choose():
    codec = named("mudlet")
    assert tell(codec, iac(DO, CHARSET), iac(WILL, CHARSET)) == sb(
        CHARSET, ";".join(["\x01", *ENCODINGS, ASCII]).encode()
    )
    tell(codec, sb(CHARSET, b"\x02US-ASCII"))
    assert not codec.terminal.utf8
    assert tell(codec, sb(CHARSET, b"\x01 latin1 utf-8")) == sb(CHARSET, b"\x02utf-8")
    assert (codec.terminal.utf8, codec.terminal.encoding) == (True, "UTF-8")
    assert tell(codec, sb(CHARSET, b"\x01;EBCDIC-US")) == sb(CHARSET, b"\x03")
    assert (codec.terminal.utf8, codec.terminal.encoding) == (True, "UTF-8")
    assert tell(codec, sb(CHARSET, b"\x01[TTABLE]\x01;KOI8-R")) == sb(CHARSET, b"\x02KOI8-R")
    assert (codec.terminal.utf8, codec.terminal.encoding) == (False, "KOI8-R")


def test_charset_keeps_to_its_rfc():
    assert tell(named("mudlet"), iac(DONT, CHARSET), iac(WILL, CHARSET)) == b""
    codec = named("mudlet")
    tell(codec, iac(DO, CHARSET), iac(WILL, CHARSET))
    assert tell(codec, sb(CHARSET, b"\x01;UTF-8")) == sb(CHARSET, b"\x03")  # It crossed the server's request.
    assert tell(codec, sb(CHARSET, b"\x04\x01;table")) == sb(CHARSET, b"\x05")
    tell(codec, sb(CHARSET, b"\x02rot13"))
    assert codec.terminal.encoding == ""


def test_windows_telnet_is_left_in_ansi():
    codec = TelnetCodec()
    tell(codec, iac(WILL, TTYPE))
    assert tell(codec, sb(TTYPE, b"\0ANSI")) == b""
    assert (codec.terminal.colours, codec.terminal.utf8) == ("16", False)
    assert tell(named("mushclient"), sb(TTYPE, b"\0ANSI")) == sb(TTYPE, b"\x01")


@pytest.mark.parametrize(
    ("payload", "value"), [(b'{"client": "x"}', {"client": "x"}), (b"", None), (b"{\xff", None), (b"[" * 8000, None)]
)
@pytest.mark.usefixtures("paused_collector")
def test_gmcp_from_the_client_is_read_or_ignored(payload, value):
    codec = named("mudlet")
    tell(codec, iac(DO, GMCP))
    assert list(codec.receive(sb(GMCP, b"Core.Hello " + payload))) == [GmcpMessage("core.hello", value)]


def test_mtts_bits_are_honoured():
    terminal = named("MUDLET", "ANSI-TRUECOLOR", "MTTS 73").terminal
    assert terminal == TerminalInfo("mudlet", colours="256", utf8=False, screen_reader=True)


def test_a_client_with_endless_names_is_asked_a_few_times():
    assert tell(named("a", "b", "c"), sb(TTYPE, b"\0d"), sb(TTYPE, b"\0e")) == b""


def test_a_window_is_bounded_and_zero_means_unknown():
    codec = named("xterm")
    tell(codec, sb(NAWS, b"\xff\xff\0\0"))
    assert (codec.terminal.width, codec.terminal.height) == (MAX_SIZE[0], 24)


def test_an_endless_subnegotiation_is_an_error_and_a_lost_se_is_not():
    with pytest.raises(wire.ProtocolError, match="over 8192 bytes"):
        tell(TelnetCodec(), iac(wire.SB, GMCP), *[b"x" * 1000] * 9)
    assert outcome([iac(wire.SB, GMCP) + b"junk" + iac(wire.NOP) + b"look\n"])["lines"] == ["look"]
