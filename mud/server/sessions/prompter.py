"""Asks a client questions outside the game, a line at a time."""

import asyncio

from mud.link.interfaces import ClientLink
from mud.link.values import RefusedInput, TypedLine, UndecodableInput
from mud.server.accounts.authenticator import SHORTENED_LOGIN
from mud.server.frontend.encoding_advice import undecodable_advice
from mud.view.messages import Message


class Prompter:
    """The channel by which a login dialogue asks a client questions. It reads input only while it awaits an answer.

    So what follows a login in the same packet means what it would have meant a moment later.
    """

    def __init__(self, client: ClientLink) -> None:
        self.client = client
        self.awaits_answer = False
        self._hidden = False
        self._input_arrived = asyncio.Event()

    def say(self, *lines: str) -> None:
        self.client.show([Message(line) for line in lines])

    async def ask(self, question: str, *, hidden: bool = False) -> str:
        """Return the line that answers a question.

        Input stays hidden until a question that is not hidden, since some clients distrust a switch that flickers.
        """
        if hidden and not self._hidden and not self.client.terminal.hides_input:
            self.say("Your client will show what you type.")
        self._hidden = hidden
        self.client.expect_lines(hidden=hidden)
        self.awaits_answer = True
        try:
            while True:
                self.client.prompt(question)
                if (line := await self._read_line()) is not None:
                    return line.strip()
        finally:
            self.awaits_answer = False

    def input_arrived(self) -> None:
        self._input_arrived.set()

    async def _read_line(self) -> str | None:
        """Return the next line, or None if it was refused."""
        while True:
            while not self.client.has_input:
                self._input_arrived.clear()
                await self._input_arrived.wait()
            await asyncio.sleep(0)  # Input that is already here must not keep the event loop from everyone else.
            for typed in self.client.read():
                match typed:
                    case TypedLine(text):
                        return text
                    case RefusedInput(reason, is_line):
                        self.client.show([Message(reason, "warning")])
                        if is_line:
                            return None
                    case UndecodableInput():
                        advice = undecodable_advice(self.client.encoding, " at the main prompt")
                        self.client.show([Message(advice, "warning"), Message(SHORTENED_LOGIN)])
                        return None
