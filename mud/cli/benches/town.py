"""The server benchmark with everyone in one place: full-screen players walking in the town."""

from typing import Any

from mud.cli.benches import server


def run(players: int = 200, seconds: float = 10) -> dict[str, Any]:
    return server.run(players, seconds, in_town=True)
