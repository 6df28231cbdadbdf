"""Whether the world is waiting for its save to work again. The loop says so, and players ask."""

from typing import TYPE_CHECKING

from mud.view.prose import Message

if TYPE_CHECKING:
    from mud.host.table import Table


class Pause:
    def __init__(self, table: "Table") -> None:
        self.why: Message | None = None
