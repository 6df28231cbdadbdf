"""Gathers the text for all of one gateway's clients, and the requests for their input, into `OutputBatch` messages."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count

from mud.link.batcher import Batcher
from mud.link.process_link import SERVING_FAILED, ProcessLink
from mud.link.session_messages import OutputBatch
from mud.link.values import StyledLine


class PendingOutput:
    """What one client is to be sent: lines, then a prompt, and then a request for input. It grows until `is_sent`."""

    __slots__ = ("drop", "is_sent", "lines", "number", "prompt", "wants_input")

    def __init__(self, number: int, drop: Callable[[str], None]) -> None:
        self.number, self.drop = number, drop
        self.lines: list[StyledLine] = []
        self.prompt: str | None = None
        self.wants_input = self.is_sent = False


def output_batcher(link: ProcessLink) -> Batcher[PendingOutput]:
    return Batcher(link, _pack, on_failure=lambda output: output.drop(SERVING_FAILED))


def _pack(outputs: list[PendingOutput]) -> OutputBatch:
    indexes: dict[StyledLine, int] = defaultdict(count().__next__)  # A line gets the next when it is first looked up.
    index_of, clients = indexes.__getitem__, []
    for output in outputs:
        output.is_sent = True
        clients.append((output.number, [*map(index_of, output.lines)], output.prompt, output.wants_input))
    return OutputBatch(list(indexes), clients)
