import pytest
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.events import Key

from mud.tui.key_events import key_name


@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("a", "a"),
        (">", ">"),
        ("+", "+"),
        (" ", " "),
        ("щ", "щ"),
        ("\t", "tab"),
        ("\r", "enter"),
        ("\x7f", "backspace"),
        ("\x05", "ctrl+e"),
        ("\x1b[Z", "shift+tab"),
        ("\x1b[1;2A", "shift+up"),
        # The Kitty protocol: the key's code, its modifiers, and perhaps the text that it types.
        ("\x1b[46;2;62u", ">"),
        ("\x1b[97;2u", "A"),
        ("\x1b[46u", "."),
        ("\x1b[32u", " "),
        ("\x1b[27u", "escape"),
        ("\x1b[13;129u", "enter"),
        ("\x1b[9;2u", "shift+tab"),
        ("\x1b[101;5u", "ctrl+e"),
        ("\x1b[101;3u", "alt+e"),
        ("\x1b[57417u", "left"),
        ("\x1b[57427~", "kp_begin"),
        ("\x1b[57427u", "kp_begin"),
        ("\x1b[57441;2u", None),
        ("\x1b[57360;130u", None),
        ("\x1b[57439u", None),
    ],
)
def test_what_a_terminal_sends_gets_the_key_maps_name(sent, name):
    assert [key_name(event) for event in XTermParser().feed(sent)] == [name]


def test_no_modifier_that_textual_knows_is_a_key():
    assert {key_name(Key(key, None)) for key in MODIFIER_FUNCTIONAL_KEYS} == {None}
