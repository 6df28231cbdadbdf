"""Turns a scope's rows into components."""

from collections.abc import Iterable

from mud.content.catalog import Catalog
from mud.core.component import Entity, decode
from mud.core.registry import Registry
from mud.sim.changes import Row

Contents = dict[Entity, list[object]]


def read_rows(registry: Registry, catalog: Catalog, rows: Iterable[Row]) -> Contents:
    contents: Contents = {}
    for _, entity, kind, data in rows:
        if data is not None:
            contents.setdefault(entity, []).append(decode(registry.components[kind], data))
    return contents
