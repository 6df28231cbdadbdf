"""The ChangeSet, which a step hands to the save, and the state hash.

All state is rows: one component of one entity, as JSON. Rows are grouped in scopes, which are loaded and dropped
whole: "world" (the roster and whatever else spans zones), "zone/INSTANCE/AREA/FLOOR", and "hero/NAME" for a
hero who is in no zone. The hash is the sum of every row's digest, so a step updates it from its own changes alone.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from mud.core.component import Command, Entity

WORLD = "world"
HASH_MASK = 2**64 - 1
_DIGEST = blake2b(digest_size=8)


class Row(NamedTuple):
    """One component of one entity, as it is saved."""

    scope: str
    entity: Entity
    kind: str  # The component's name in the Registry.
    data: bytes | None  # In a change set, None removes the row.


class Order(NamedTuple):
    """A command, and the key (the folded name) of the hero that it is for. The host's own have the key ""."""

    hero: str
    command: Command


class ZoneCheckpoint(NamedTuple):
    """A zone's tick and hash after a step, against which a replay is checked."""

    scope: str
    tick: int
    hash: int


@dataclass(frozen=True, slots=True)
class ChangeSet:
    """All that one step changed. It is committed in one transaction before anyone sees the result."""

    step: int  # Counted from 1. Idle steps yield no change set and are not counted.
    hash: int  # Of the whole game after this step, scopes on disk included.
    orders: tuple[Order, ...]
    rows: list[Row]
    zones: list[ZoneCheckpoint]  # The zones that this step changed.
    scopes: Mapping[str, int] = field(default_factory=dict)  # The hash of every scope that it changed.


def row_digest(scope: str, entity: Entity, kind: str, data: bytes) -> int:
    """Return one row's share of the state hash."""
    digest = _DIGEST.copy()  # Faster than setting up a new one.
    digest.update(f"{scope} {entity} {kind} ".encode() + data)
    return int.from_bytes(digest.digest())


def hash_of(rows: Iterable[Row]) -> int:
    """Return the state hash of any set of rows, in any order."""
    return sum(row_digest(scope, entity, kind, data) for scope, entity, kind, data in rows if data) & HASH_MASK


def format_hash(hash: int) -> str:
    return f"{hash:016x}"
