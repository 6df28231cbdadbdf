"""Keeps sleeping scopes as rows in memory, for a game that has no save."""

from collections.abc import Iterable

from mud.sim.changes import Row
from mud.sim.simulation import Simulation

ROW_OVERHEAD_BYTES = 200


class MemoryStore:
    """The rows of the scopes that a Simulation has not loaded. Give it `take` as its `read_scope`."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.size = 0  # Roughly, in bytes of memory.
        self._rows: dict[str, list[Row]] = {}
        self.add(rows)

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._rows.setdefault(row.scope, []).append(row)
            self.size += _size(row)

    def take(self, scope: str) -> list[Row]:
        """Remove a scope's rows, and return them."""
        rows = self._rows.pop(scope, [])
        self.size -= sum(map(_size, rows))
        return rows

    def unload_sleeping(self, sim: Simulation) -> None:
        """Move the scopes that no hero is in out of the Simulation and into this store."""
        before = dict(sim.scopes)
        sim.drop_sleeping()
        self.add(row for name, scope in before.items() if name not in sim.scopes for row in scope.rows())


def _size(row: Row) -> int:
    return ROW_OVERHEAD_BYTES + len(row.data or b"")
