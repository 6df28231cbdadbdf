import re

import pytest

from mud.view.screen.actions import ACTIONS
from mud.view.screen.keys.names import BadKey, key_label, parse_key
from tests.support import ROOT


@pytest.mark.parametrize(
    ("key", "spellings"),
    [
        ("ctrl+e", ["ctrl+e", "Ctrl+E", "CTRL+E", "Ctrl-E", "Control + e", " ctrl e "]),
        ("f5", ["F5", "f5"]),
        ("tab", ["Tab", "TAB"]),
        (" ", [" ", "Space", "space bar"]),
        ("kp_begin", ["Pad5", "kp_begin", "Numpad 5", "KP_5"]),
        ("home", ["Home", "Pad7"]),
        ("pagedown", ["PgDn", "Page Down", "page_down"]),
        ("enter", ["Enter", "Return"]),
        ("up", ["Up", "Up Arrow", "↑"]),
        ("alt+ctrl+shift+left", ["Shift+Ctrl+Alt+Left", "option-control-shift-left"]),
        ("E", ["E", "Shift+e", "shift+E"]),
        ("e", ["e", " e "]),
        ("+", ["+"]),
        ("-", ["-"]),
    ],
)
def test_a_key_may_be_written_in_many_ways(key, spellings):
    assert {parse_key(written) for written in spellings} == {key}


def test_every_key_is_read_back_as_it_is_shown():
    for key in (*(key for action in ACTIONS for key in action.keys), "alt+x", "shift+kp_begin", "ctrl+f12"):
        assert parse_key(key_label(key)) == key


def test_every_key_in_the_manuals_table_is_accepted():
    manual = (ROOT / "docs" / "playing.md").read_text(encoding="utf-8")
    table = manual.split("| Key | Does | Name in")[1].split("\n\n")[0]
    written = [key for row in table.splitlines()[2:] for key in re.findall(r"`([^`]+)`", row.split("|")[1])]
    assert {parse_key(key) for key in written} >= {" ", "tab", "kp_begin", "ctrl+f", "f1", "enter"}


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("Esc", "always closes"),
        ("Shift+1", "the character that it types"),
        ("Ctrl+1", "a letter from A to Z"),
        ("Ctrl+Shift+E", "one of Ctrl, Alt and Shift"),
        ("Spcae", 'Did you mean "space"'),
        ("F13", "Write one character"),
        ("Cmd+E", "Write one character"),
        ("e_", "Write one character"),
        ("Ctrl+", "Write one character"),
        ("", "Write one character"),
    ],
)
def test_what_is_no_key_is_refused_with_the_reason(written, words):
    with pytest.raises(BadKey, match=words):
        parse_key(written)
