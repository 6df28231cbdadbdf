"""Tracks telnet's options by the Q method of RFC 1143, so that negotiation never loops.

We never ask for what is already so or already asked, and never answer an answer.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from mud.gateway.telnet.wire import command


class OptionState(Enum):
    """Where one option stands. A WANT state awaits the peer's answer, and THEN is a change of mind meanwhile."""

    NO = auto()
    YES = auto()
    WANT_NO = auto()
    WANT_YES = auto()
    WANT_NO_THEN_YES = auto()
    WANT_YES_THEN_NO = auto()


NO, YES, WANT_NO, WANT_YES, WANT_NO_THEN_YES, WANT_YES_THEN_NO = OptionState

# Each table gives the next state, and what to send: True is WILL or DO, False is WONT or DONT.
_Transitions = dict[OptionState, tuple[OptionState, bool | None]]
_WE_ENABLE: _Transitions = {NO: (WANT_YES, True), WANT_NO: (WANT_NO_THEN_YES, None), WANT_YES_THEN_NO: (WANT_YES, None)}
_WE_DISABLE: _Transitions = {
    YES: (WANT_NO, False),
    WANT_YES: (WANT_YES_THEN_NO, None),
    WANT_NO_THEN_YES: (WANT_NO, None),
}
_THEY_AGREE: _Transitions = {
    NO: (YES, True),
    WANT_NO: (NO, None),
    WANT_NO_THEN_YES: (YES, None),
    WANT_YES: (YES, None),
    WANT_YES_THEN_NO: (WANT_NO, False),
}
_THEY_REFUSE: _Transitions = {
    YES: (NO, False),
    WANT_NO: (NO, None),
    WANT_NO_THEN_YES: (WANT_YES, True),
    WANT_YES: (NO, None),
    WANT_YES_THEN_NO: (NO, None),
}


class OptionSet:
    """The options of one end: ours (we send WILL and WONT) or theirs (we send DO and DONT)."""

    def __init__(self, yes: int, no: int, send: Callable[[bytes], None], allowed: Iterable[int] = ()) -> None:
        self.enabled: set[int] = set()
        self.turning_off: set[int] = set()  # The peer has yet to confirm it.
        self._verbs = {True: yes, False: no}
        self._send = send
        self._allowed = set(allowed)
        self._states: dict[int, OptionState] = {}

    def __contains__(self, option: int) -> bool:
        return option in self.enabled

    def refused(self, option: int) -> bool:
        """Return whether we want an option on, and the peer has said no."""
        return option in self._allowed and self._states.get(option) is NO

    def want(self, option: int, on: bool = True) -> None:
        """Ask the peer to turn an option on or off, unless it is so already."""
        if on:
            self._allowed.add(option)
        else:
            self._allowed.discard(option)
        self._follow(_WE_ENABLE if on else _WE_DISABLE, option)

    def receive(self, option: int, agrees: bool) -> None:
        """Handle the peer's WILL or DO (`agrees`), or its WONT or DONT."""
        if agrees and option not in self._allowed and self._states.get(option, NO) is NO:
            self._send(command(self._verbs[False], option))
        else:
            self._follow(_THEY_AGREE if agrees else _THEY_REFUSE, option)

    def assume_off(self, option: int) -> None:
        """Stop waiting for the peer to confirm that an option is off, which it has no right to refuse."""
        if option in self.turning_off:
            self._follow(_THEY_REFUSE, option)

    def _follow(self, table: _Transitions, option: int) -> None:
        if step := table.get(self._states.get(option, NO)):
            self._states[option], reply = step
            self.enabled = {each for each, state in self._states.items() if state is YES}
            self.turning_off = {each for each, state in self._states.items() if state in (WANT_NO, WANT_NO_THEN_YES)}
            if reply is not None:
                self._send(command(self._verbs[reply], option))
