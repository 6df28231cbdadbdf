"""The queue in which all of one player's input waits."""

from collections.abc import Iterator
from dataclasses import replace

from mud.host.input.entries import Entry, Hover, Interrupt, Key, KeyCommand, Line, TypedCommand, UrgentCommand

MAX_QUEUED = 40  # Commands, once aliases are expanded. As many urgent ones may wait besides.
MAX_KEYS_AHEAD = 1000  # So that a whole line fits, from a terminal that pastes it key by key.

_ORDINARY = TypedCommand, KeyCommand

# Each entry joins the queue behind all others of its own rank or a lower one.
_RANKS: dict[type[Entry], int] = {
    UrgentCommand: 0,
    TypedCommand: 1,
    KeyCommand: 1,
    Line: 2,
    Key: 3,
    Hover: 3,
    Interrupt: 3,
}


class InputQueue:
    """A player's input, in the order in which it is tried: urgent commands, other commands, lines, and then keys.

    So the commands that one line or key gives are tried before the next line or key.
    """

    def __init__(self) -> None:
        self._entries: list[Entry] = []

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def count_commands(self) -> int:
        """Return how many commands are waiting for their turn. Urgent ones are not among them."""
        return sum(isinstance(entry, _ORDINARY) for entry in self._entries)

    def count_urgent(self) -> int:
        return sum(isinstance(entry, UrgentCommand) for entry in self._entries)

    def add(self, entry: Entry) -> None:
        rank, index = _RANKS[type(entry)], len(self._entries)
        while index and _RANKS[type(self._entries[index - 1])] > rank:
            index -= 1
        self._entries.insert(index, entry)

    def add_first(self, command: TypedCommand | KeyCommand) -> None:
        """Put a command ahead of all others that are not urgent."""
        self._entries.insert(self.count_urgent(), command)

    def overtake(self, index: int) -> None:
        """Move a command ahead of all others that are not urgent, and mark those that it passes."""
        ahead, command, behind = self._entries[:index], self._entries[index], self._entries[index + 1 :]
        assert isinstance(command, TypedCommand)
        ahead = [replace(each, overtaken=True) if isinstance(each, _ORDINARY) else each for each in ahead]
        if behind and isinstance(behind[0], TypedCommand):
            behind[0] = replace(behind[0], may_overtake=True)  # It leads what is left of the line.
        self._entries = ahead + behind
        self.add_first(command)

    def forbid_overtaking(self, index: int) -> None:
        if isinstance(command := self._entries[index], TypedCommand):
            self._entries[index] = replace(command, may_overtake=False)

    def drop_overtaken(self) -> bool:
        """Drop the commands that a later one has passed. Return whether there were any."""
        before = len(self._entries)
        self._entries = [each for each in self._entries if not (isinstance(each, _ORDINARY) and each.overtaken)]
        return len(self._entries) < before

    def pop(self, index: int) -> Entry:
        return self._entries.pop(index)

    def has_keys_before(self, index: int) -> bool:
        return any(isinstance(entry, Key) for entry in self._entries[:index])

    def drop_commands(self) -> None:
        """Drop the commands that are waiting for their turn."""
        self._entries = [entry for entry in self._entries if not isinstance(entry, _ORDINARY)]

    def drop_keys(self, before: int | None = None) -> None:
        """Drop the keys that were typed ahead: all of them, or those before a place in the queue."""
        self._entries[:before] = [entry for entry in self._entries[:before] if not isinstance(entry, Key)]

    def clear(self) -> None:
        self._entries.clear()
