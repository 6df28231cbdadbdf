"""`mud bench town`: the server benchmark with everyone in the town, stepping at random. Nobody talks or trades."""

from typing import Any

from mud.cli.benches import server


def run(players: int = 200, seconds: float = 10) -> dict[str, Any]:
    return server.run(players, seconds, in_town=True)
