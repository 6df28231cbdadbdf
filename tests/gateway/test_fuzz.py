"""A little of what `fuzz.py` does at length, with the inputs that most often trip a parser."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.gateway import fuzz

AWKWARD = ["²", "٣.dummy", "9" * 400, "-1,-1", "9999999999,0", "0.dummy", "at", "all at me", "%s {0} $actor [a|b]", "İ"]


@pytest.mark.parametrize("words", AWKWARD, ids=range(len(AWKWARD)))
def test_every_command_takes_awkward_words(words):
    lines = [f"{verb.name} {words}\n".encode() for verb in fuzz.new_stage().host.verbs if verb.name != "quit"]
    for start in range(0, len(lines), fuzz.MAX_LINES):
        fuzz.lines(b"".join(lines[start : start + fuzz.MAX_LINES]))


@settings(max_examples=25, deadline=None)
@given(st.binary(max_size=40) | st.text(st.characters(max_codepoint=127), max_size=40).map(str.encode))
def test_any_bytes_are_taken(data):
    for target in (fuzz.telnet, fuzz.commands, fuzz.keys):
        target(data)
