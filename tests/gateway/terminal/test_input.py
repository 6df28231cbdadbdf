import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.gateway.terminal.keys import KeyDecoder
from mud.gateway.terminal.line_reader import MAX_LINE, LineReader, TooLong
from mud.link.values import UndecodableInput


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"a\r\nb\nc\r\0d\re\n\n", ["a", "b", "c", "d", "e", ""]),
        ("José漢\x7f\x08e\n".encode(), ["Jose"]),
        (b"\x7f\x7flook\n", ["look"]),
        (b"wrong\x15say one two \x17three\n", ["say one three"]),
        (b"wrong\x03look\n", ["look"]),
        (b"caf\xe9 \xc3\n", [UndecodableInput()]),
        (b"caf\xe9\x7fe\nlook\xc3\rlook\n", ["cafe", UndecodableInput(), "look"]),
        (b"say \x1b[2J\x1b]0;title\x07hi\x1b\n", ["say hi"]),
        ("say a\u2028b\u202ec\x85d\x0be\n".encode(), ["say a bcde"]),
        (b"x" * MAX_LINE + b"\n", ["x" * MAX_LINE]),
        (b"x" * MAX_LINE + b" quit\nlook\n", [TooLong(), "look"]),
    ],
)
def test_lines(data, lines):
    assert LineReader().feed(data) == lines
    reader = LineReader()
    assert [line for byte in data for line in reader.feed(bytes([byte]))] == lines


def test_an_endless_line_is_not_kept():
    reader = LineReader()
    for _ in range(100):
        reader.feed(b"x" * 4096)
    assert len(reader.typed) <= MAX_LINE


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        ("\x1b[A\x1bOB\x1b[1;2D\x1b[1;5C\x1b[1;6A\x1b[d", "up down shift+left ctrl+right ctrl+shift+up shift+left"),
        (
            "\x1b[H\x1bOH\x1b[1~\x1b[7~\x1b[F\x1b[4~\x1b[5~\x1b[6;2~",
            "home home home home end end pageup shift+pagedown",
        ),
        ("\x1bOP\x1b[11~\x1b[[A\x1b[15~\x1b[24~", "f1 f1 f1 f5 f12"),
        ("\x1bOw\x1bOx\x1bOy\x1bOu\x1bOq\x1bO2s\x1bOM\x1bOk", "home up pageup kp_begin end shift+pagedown enter +"),
        ("\t\x1b[Z\x7f\x08\x03\x1b[3~\r\n\n\r\0", "tab shift+tab backspace backspace ctrl+c delete enter enter enter"),
        ("K?é漢\x1bx\x1b\x1b[A", "K ? é 漢 escape x escape up"),
        ("\x1b[<0;10;10M\x1b[?1;2c\x1b[99~\x1b[24;80R\x9b\u202eq", "q"),
    ],
)
def test_keys(data, keys):
    decoder = KeyDecoder()
    assert decoder.feed(data.encode()) == keys.split()
    assert [key for byte in data.encode() for key in decoder.feed(bytes([byte]))] == keys.split()


def test_esc_alone_is_a_key_once_nothing_follows():
    decoder = KeyDecoder()
    assert (decoder.feed(b"\x1b"), decoder.held) == ([], "\x1b")
    assert (decoder.expire(), decoder.held) == (["escape"], "")


@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([b"look", b" ", b"\r\n", b"\r", b"\n", b"\xc3", b"\xa9", b"\x7f", b"x" * 600])))
def test_taking_plain_lines_gives_what_feeding_them_would(packets):
    quick, lines = LineReader(), []
    for packet in (b"".join(packets[start : start + 3]) for start in range(0, len(packets), 3)):
        unread = bytearray(packet)
        while (line := quick.take_plain_line(unread)) is not None:
            lines.append(line)
        lines += quick.feed(bytes(unread))
    assert lines == LineReader().feed(b"".join(packets))
