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
        self.entries: list[Entry] = []  # It is always the same list. Only the dispatcher takes from it.

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def count_commands(self) -> int:
        """Return how many commands are waiting for their turn. Urgent ones are not among them."""
        return sum(isinstance(entry, _ORDINARY) for entry in self.entries)

    def count_urgent(self) -> int:
        return sum(isinstance(entry, UrgentCommand) for entry in self.entries)

    def add(self, entry: Entry) -> None:
        index = len(self.entries)
        while index and _RANKS[type(self.entries[index - 1])] > _RANKS[type(entry)]:
            index -= 1
        self.entries.insert(index, entry)

    def add_first(self, command: TypedCommand | KeyCommand) -> None:
        """Put a command ahead of all others that are not urgent."""
        self.entries.insert(self.count_urgent(), command)

    def overtake(self, index: int) -> None:
        """Move a command ahead of all others that are not urgent, and mark those that it passes."""
        ahead, command, behind = self.entries[:index], self.entries[index], self.entries[index + 1 :]
        assert isinstance(command, TypedCommand)
        ahead = [replace(each, overtaken=True) if isinstance(each, _ORDINARY) else each for each in ahead]
        if behind and isinstance(behind[0], TypedCommand):
            behind[0] = replace(behind[0], may_overtake=True)  # It leads what is left of the line.
        self.entries[:] = ahead + behind
        self.add_first(command)

    def forbid_overtaking(self, index: int) -> None:
        if isinstance(command := self.entries[index], TypedCommand):
            self.entries[index] = replace(command, may_overtake=False)

    def drop_overtaken(self) -> bool:
        """Drop the commands that a later one has passed. Return whether there were any."""
        before = len(self.entries)
        self.entries[:] = [each for each in self.entries if not (isinstance(each, _ORDINARY) and each.overtaken)]
        return len(self.entries) < before

    def has_keys_before(self, index: int) -> bool:
        return any(isinstance(entry, Key) for entry in self.entries[:index])

    def drop_commands(self) -> None:
        """Drop the commands that are waiting for their turn."""
        self.entries[:] = [entry for entry in self.entries if not isinstance(entry, _ORDINARY)]

    def drop_keys(self, before: int | None = None) -> None:
        """Drop the keys that were typed ahead: all of them, or those before a place in the queue."""
        self.entries[:before] = [entry for entry in self.entries[:before] if not isinstance(entry, Key)]

    def clear(self) -> None:
        self.entries.clear()
