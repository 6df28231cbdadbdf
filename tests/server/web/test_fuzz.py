"""Whatever a page sends is either understood or refused, and harms nobody else."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from mud.core.errors import MudError
from mud.core.text import MAX_LINE, clean
from mud.gateway.web import protocol
from mud.link.limits import UNLIMITED
from mud.link.values import TypedLine
from mud.view.screen.actions import ACTIONS
from mud.view.screen.drawing.page_layout import MAX_PAGE_COLUMNS, MAX_PAGE_ROWS

SEEDED = settings(derandomize=True, database=None, deadline=None)
STAYING = [action for action in ACTIONS if action.name != "quit"]
KEYS = [key for action in STAYING for key in action.keys if key not in ("enter", ":")]  # Those could begin "quit".
LINES = ["look", "inventory", "map", "help", "who", "talk maud", "examine me", "display lines", "display screen", ""]


def message(*kinds, **fields):
    return st.fixed_dictionaries({"type": st.sampled_from(kinds), **fields})


PLACES = st.integers(-1, 70) | st.integers(-1, 10_000)
SOUND = st.one_of(
    message("key", key=st.sampled_from([*KEYS, "escape", "é", "界", "alt+ctrl+shift+f12", "nosuchkey"])),
    message("button", action=st.sampled_from([*(action.name for action in STAYING), "more", "nothing"])),
    message("hover", "click", "examine", x=PLACES, y=PLACES),
    message("highlight", "choose", index=st.integers(0, 12), label=st.sampled_from(["", "Explore", "leather coat"])),
    message("line", text=st.sampled_from(LINES) | st.text().map("say {}".format)),
    message("complete", text=st.text() | st.sampled_from(LINES)),
    message(
        "view",
        columns=st.integers(5, MAX_PAGE_COLUMNS),
        rows=st.integers(5, MAX_PAGE_ROWS),
        panel_width=st.integers(22, 60),
        panel_height=st.integers(10, 100),
        text_width=st.integers(30, 100),
        log_height=st.integers(2, 100),
        touch=st.booleans(),
    ),
)
VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@st.composite
def damaged(draw):
    sound = draw(SOUND)
    return json.dumps(sound | {draw(st.sampled_from([*sound, "extra"])): draw(VALUES)})


@settings(SEEDED, max_examples=300)
@given(st.text() | VALUES.map(json.dumps) | damaged())
def test_any_text_is_decoded_or_refused(text):
    try:
        found = protocol.decode(text)
    except MudError as error:
        assert str(error) == protocol.MALFORMED
    else:
        assert not isinstance(found, TypedLine) or (found.text == clean(found.text) and len(found.text) <= MAX_LINE)


def test_any_run_of_sound_messages_leaves_the_page_connected(site, monkeypatch):
    monkeypatch.setattr("mud.gateway.web.client.CONTROLS_PER_SECOND", UNLIMITED)
    monkeypatch.setattr("mud.host.loop.TICK_SECONDS", 0.005)  # Each move that is sent takes eight ticks.
    game = site(
        load_test=True,
        limits=dict.fromkeys(["lines_per_second", "keys_per_second", "input_bytes_per_second"], UNLIMITED),
    )
    ada = game.browser().register("Ada").connect()

    def has_caught_up(marker):
        ada.send(type="complete", text=marker)  # Input is read in order, so its answer comes after all the rest.
        ada.until(lambda: ada.parts.get("completions", {}).get("text") == marker)

    markers = (f"marker{number}" for number in range(UNLIMITED))

    @settings(SEEDED, max_examples=25)
    @given(st.lists(SOUND, min_size=8, max_size=16))
    def play(messages):
        for each in messages:
            ada.send(**each)
        has_caught_up(next(markers))

    play()
    assert not ada.closed and game.server.host.players
