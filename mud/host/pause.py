"""Whether the world is waiting for its save to work again. The loop says so, and players ask."""

from typing import TYPE_CHECKING

from mud.view.messages import Message

if TYPE_CHECKING:
    from mud.host.game_host import GameHost


class SavePause:
    def __init__(self, host: "GameHost") -> None:
        self.reason: Message | None = None
