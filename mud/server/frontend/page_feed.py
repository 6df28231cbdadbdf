"""Sends a browser the parts of its page that have changed."""

from collections.abc import Mapping

from mud.link.web_messages import UpdatePage
from mud.server.frontend.remote_client import RemoteClient


class PageFeed:
    """The memory of what one page was last sent."""

    def __init__(self, client: RemoteClient) -> None:
        self._client = client
        self._sent: dict[str, object] = {}

    def update(self, parts: Mapping[str, object]) -> None:
        sent = self._sent
        changed = {name: part for name, part in parts.items() if name not in sent or sent[name] != part}
        if changed:
            sent |= changed
            self._client.send(UpdatePage(changed))
