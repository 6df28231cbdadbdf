"""Sleeping scopes as rows in memory: what a save does for a game that has none."""

from collections.abc import Iterable, Sequence

from mud.sim.changes import Order, Row
from mud.sim.simulation import Simulation


class MemoryStore:
    def __init__(self) -> None:
        self.size = 0  # Roughly, in bytes of memory.
        self._rows: dict[str, list[Row]] = {}

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._rows.setdefault(row.scope, []).append(row)
            self.size += _size(row)

    def load_missing(self, sim: Simulation, orders: Sequence[Order] = ()) -> list[str]:
        """Loads the scopes that the next step wants, and names them."""
        loaded: list[str] = []
        while wanted := sim.missing_scopes(orders):
            for scope in wanted:
                rows = self._rows.pop(scope, [])
                self.size -= sum(map(_size, rows))
                sim.load(scope, rows)
            loaded += wanted
        return loaded

    def unload_sleeping(self, sim: Simulation) -> None:
        before = dict(sim.scopes)
        sim.drop_sleeping()
        self.add(row for name, scope in before.items() if name not in sim.scopes for row in scope.rows())


def _size(row: Row) -> int:
    return 200 + len(row.data or b"")
