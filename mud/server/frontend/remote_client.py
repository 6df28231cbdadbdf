"""The RemoteClient: a client of some gateway, as a realm sees it."""

from collections.abc import Callable, Sequence

from mud.link import session_messages as messages
from mud.link.batcher import Batcher
from mud.link.encodings import UTF8
from mud.link.values import ClientInput, Frame, SessionClaim, StyledLine, TextStyle
from mud.server.frontend.output import PendingOutput
from mud.view.screen.drawing.theme import Display


class RemoteClient:
    """A `ClientLink` whose calls become messages to the gateway."""

    def __init__(self, batcher: Batcher[PendingOutput], number: int, opened: messages.OpenSession) -> None:
        self.link, self.number, self._batcher = batcher.link, number, batcher
        self.address, self.protocol, self.terminal = opened.address, opened.protocol, opened.terminal
        self.claim, self.opening = opened.claim, opened.opening
        self.end_session: Callable[[str], None] = lambda farewell: None
        self.falling_behind = False
        self._chosen_encoding = opened.encoding
        self._inputs: list[ClientInput] = []
        self._output = PendingOutput(number, self.drop)  # The latest.
        self._output.is_sent = True
        self.input_is_here = self._input_wanted = self._dropped = self._is_gone = False

    @property
    def congested(self) -> bool:
        return self.falling_behind or self.link.congested

    @property
    def has_input(self) -> bool:
        """Whether there is input to `read`. If not, some is asked for, and the session is told when it comes."""
        self.ask_for_input()
        return self.input_is_here

    @property
    def encoding(self) -> str:
        return self._chosen_encoding or self.terminal.encoding or UTF8

    def ask_for_input(self) -> None:
        if not (self.input_is_here or self._input_wanted):
            self._input_wanted = True
            (self._new_output() if self._output.is_sent else self._output).wants_input = True

    def add_input(self, typed: ClientInput) -> None:
        self._inputs.append(typed)

    def finish_input(self, *last: ClientInput) -> None:
        self._inputs += last
        self.input_is_here, self._input_wanted = True, False

    def read(self) -> list[ClientInput]:
        inputs, self._inputs, self.input_is_here = self._inputs, [], False
        return inputs

    def remember(self, account: str | None = None, **notes: str) -> None:
        """Have the gateway keep whose this session is, and notes for whoever takes it up. An empty note is removed."""
        kept = {name: note for name, note in (self.claim.notes | notes).items() if note}
        self.claim = SessionClaim(account or self.claim.account, kept)
        self.send(self.claim)

    def hand_over(self, realm: int) -> None:
        """Have another realm serve this client. Nothing more reaches it from here, so the session may then be ended."""
        self.send(messages.HandOver(realm))
        self._is_gone = True

    def send(self, value: object) -> None:
        output = self._output
        # A request for input may be overtaken. That only has the input read in the light of more.
        if not output.is_sent and (output.lines or output.prompt is not None):
            self._batcher.flush()
        if not self._is_gone:
            self.link.send(value, self.number)

    def choose_encoding(self, encoding: str) -> None:
        self._chosen_encoding = encoding
        self.send(messages.ChooseEncoding(encoding))

    def expect_lines(self, *, hidden: bool) -> None:
        self.send(messages.ExpectLines(hidden))

    def set_style(self, style: TextStyle) -> None:
        self.send(messages.SetStyle(style))

    def show(self, lines: Sequence[StyledLine]) -> None:
        if not lines:  # An empty output would hide the one before it from `send`.
            return
        output = self._output
        if output.is_sent or output.prompt is not None:
            output = self._new_output()
        output.lines += lines

    def prompt(self, text: str) -> None:
        output = self._output
        if output.is_sent or output.prompt is not None:
            output = self._new_output()
        output.prompt = text

    def open_screen(self, display: Display) -> None:
        self.send(messages.OpenScreen(display))

    def paint(self, frame: Frame) -> None:
        self.send(frame)

    def close_screen(self) -> None:
        self.send(messages.CloseScreen())

    def send_verbatim(self, text: str) -> None:
        self.send(messages.SendVerbatim(text))

    def send_gmcp(self, package: str, value: object = None) -> None:
        self.send(messages.SendGmcp(package, value))

    def drop(self, reason: str) -> None:
        self._dropped = True
        self.end_session(reason)

    def close(self, farewell: str) -> None:
        self.send(messages.CloseClient(farewell, self._dropped))
        self._is_gone = True

    def _new_output(self) -> PendingOutput:
        output = self._output = PendingOutput(self.number, self.drop)
        if not self._is_gone:
            self._batcher.add(output)
        return output
