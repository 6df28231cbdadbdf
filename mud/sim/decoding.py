"""Turns a scope's rows into components. A row that is out of range is refused by name."""

from collections.abc import Iterable

from pydantic import ValidationError

from mud.core.component import Entity, decode
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.core.text import clean
from mud.sim.changes import Row

ComponentsByEntity = dict[Entity, list[object]]


class BadRow(MudError):
    """Raised for a saved row that is damaged. `fault` says where it is and what is wrong."""

    def __init__(self, scope: str, entity: Entity, fault: str) -> None:
        self.scope = scope
        self.fault = clean(f"in {scope}, entity {entity}: {fault}")[:300]
        super().__init__(f"The save is damaged {self.fault}. Bring back a backup with `mud restore`.")


def decode_row(registry: Registry, row: Row) -> object:
    """Return the component in a row, or raise `BadRow`."""
    if row.kind not in registry.components:
        raise BadRow(row.scope, row.entity, f'"{row.kind}" is no component of this game or its plugins')
    try:
        return decode(registry.components[row.kind], row.data or b"")
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, (row.kind, *first["loc"])))
        value = f" is {first['input']!r:.40}" if isinstance(first["input"], int | float | str) else ""
        raise BadRow(row.scope, row.entity, f"{field}{value} ({first['msg'].lower()})") from None


def decode_rows(registry: Registry, rows: Iterable[Row]) -> ComponentsByEntity:
    contents: ComponentsByEntity = {}
    for row in rows:
        if row.data is not None:
            contents.setdefault(row.entity, []).append(decode_row(registry, row))
    return contents
