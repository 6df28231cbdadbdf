"""The states that a player can be in, and the table of what each kind of input does in each."""

from enum import Enum, auto

from mud.host.input.entries import Entry, Hover, Interrupt, Key, KeyCommand, Line, TypedCommand, UrgentCommand


class InputState(Enum):
    """What a player is in the middle of, which decides how their input is handled."""

    __hash__ = object.__hash__  # Enum's own is written in Python, and every piece of input is looked up by state.

    FREE = auto()
    WAITING = auto()  # For the hero's turn: an order has yet to be stepped, or the hero is busy.
    IN_MENU = auto()  # A numbered menu was the last thing shown.
    ASKED = auto()  # A question was the last thing shown.
    TRAVELLING = auto()  # The hero is between two zones, so there is no View.


class Handling(Enum):
    """What the dispatcher does with one piece of input."""

    RUN = auto()
    WAIT = auto()  # It stays in the queue, and other kinds of input may pass it.
    ANSWER = auto()  # It is offered to the menu or question. If it is no answer, that closes and it runs as usual.
    DROP = auto()


FREE, WAITING, IN_MENU, ASKED, TRAVELLING = InputState
RUN, WAIT, ANSWER, DROP = Handling

# fmt: off
_TABLE: dict[type[Entry], tuple[Handling, ...]] = {
    #               FREE  WAITING  IN_MENU  ASKED   TRAVELLING
    Line:          (RUN,  RUN,     RUN,     RUN,    RUN),
    TypedCommand:  (RUN,  WAIT,    ANSWER,  ANSWER, WAIT),
    UrgentCommand: (RUN,  RUN,     RUN,     RUN,    WAIT),
    KeyCommand:    (RUN,  WAIT,    RUN,     RUN,    WAIT),
    Key:           (RUN,  WAIT,    RUN,     RUN,    WAIT),
    Hover:         (RUN,  RUN,     RUN,     RUN,    DROP),
    Interrupt:     (RUN,  RUN,     RUN,     RUN,    DROP),
}
# fmt: on

_COLUMNS = {state: {kind: row[column] for kind, row in _TABLE.items()} for column, state in enumerate(InputState)}


def handling(entry: Entry, state: InputState, *, solo_turns: bool) -> Handling:
    """Return what to do with a piece of input. `solo_turns` says that the hero plays alone and in turns.

    Only then does a key wait for the act before it, so that it means the same however fast it was typed. In live time
    or on a server, the screen must answer while the hero is busy.
    """
    if state is WAITING and isinstance(entry, Key) and not solo_turns:
        return RUN
    return _COLUMNS[state][type(entry)]
