import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mud.link import codec
from mud.link.codec import BadMessage, MessageDecoder, UnknownMessage, decode, encode
from mud.link.control_messages import Hello, LogIn
from mud.link.session_messages import InputReady, LineBatch, OpenSession, OutputBatch, SendGmcp
from mud.link.values import Frame, KeyPress, SessionClaim, TerminalInfo

seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)
text, small = st.text(), st.integers(0, 300)
json_values = st.recursive(
    st.none() | small | text, lambda each: st.lists(each) | st.dictionaries(text, each), max_leaves=5
)
outputs = st.tuples(small, st.lists(small), st.none() | text, st.booleans())
messages = st.one_of(
    st.just(InputReady()),
    st.builds(KeyPress, text),
    st.builds(LineBatch, st.lists(st.tuples(small, text))),
    st.builds(OutputBatch, st.lists(st.tuples(text, text)), st.lists(outputs)),
    st.builds(SendGmcp, text, json_values),
    st.builds(Frame, small, small, st.booleans(), st.binary(), st.binary(), st.dictionaries(small, text), st.none()),
    st.builds(OpenSession, text, text, st.builds(TerminalInfo, text), st.builds(SessionClaim, text), st.just("new")),
)
numbered = st.lists(st.tuples(messages, st.integers(0, 10**17)), max_size=5)


@seeded
@given(numbered, st.integers(1, 80))
def test_messages_come_out_as_they_went_in_wherever_the_bytes_are_cut(sent, size):
    data, decoder = b"".join(encode(*each) for each in sent), MessageDecoder()
    assert [each for start in range(0, len(data), size) for each in decoder.feed(data[start : start + size])] == sent


@seeded
@given(messages, st.lists(st.tuples(small, st.binary(max_size=4)), max_size=3))
def test_spoilt_bytes_are_a_message_that_can_be_sent_on_or_a_bad_message(sent, edits):
    data = bytearray(encode(sent))
    for place, junk in edits:
        data[place % len(data) : place % len(data) + 1] = junk or b" "
    try:
        received = MessageDecoder().feed(bytes(data))
    except BadMessage:
        return
    for value, number in received:
        assert isinstance(value, UnknownMessage) or decode(encode(value, number).rstrip()) == (value, number)


@pytest.mark.parametrize("line", [b"", b"key", b"key -1 {}", b"key 1 {}", b"key 1 [", b"gmcp 1 " + b"[" * 100_000])
def test_what_is_no_message_is_refused(line):
    with pytest.raises(BadMessage):
        decode(line)


def test_what_a_later_version_adds_is_passed_over():
    assert decode(b'key 7 {"key": "a", "held": true}') == (KeyPress("a"), 7)
    assert decode(b"smell 7 {}") == (UnknownMessage("smell"), 7)


def test_the_first_message_never_changes():
    assert encode(Hello(1, 2, "ab")) == b'hello 0 {"link_version":1,"realm":2,"node":"ab"}\n'


def test_a_message_has_a_greatest_size(monkeypatch):
    monkeypatch.setattr(codec, "MAX_MESSAGE_BYTES", 100)
    with pytest.raises(BadMessage):
        encode(KeyPress("k" * 100))
    with pytest.raises(BadMessage):
        MessageDecoder().feed(b"k" * 101)


def test_a_password_is_in_no_error_and_no_repr():
    assert "sesame" not in repr(LogIn("Ada", "::1", "sesame"))
    with pytest.raises(BadMessage) as error:
        decode(b'log_in? 1 {"password": "sesame"}')
    assert "sesame" not in str(error.value)
