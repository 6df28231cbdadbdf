"""Follows each `Ref` in a component to today's id, and takes out what leads nowhere.

What is gone takes the least with it that leaves a valid value: its place in a list, or else a field that has a default,
or else the whole component.
"""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError

from mud.content.catalog import Catalog
from mud.content.field_types import FieldType
from mud.core.naming import stable_name
from mud.core.registry import Registry
from mud.rules.stats import Modifier

Path = tuple[str | int, ...]


class MissingContent(Exception):
    """Its text names what is missing, as in `status "cursed"`."""


class LostValue(NamedTuple):
    missing: str
    path: Path
    value: object
    swapped: bool  # Something else stands in its place. Otherwise its list has closed up.
    stand_in: object = None


class ReferenceResolver:
    def __init__(self, registry: Registry, catalog: Catalog, stand_ins: Mapping[type, Callable[[str], str]]) -> None:
        self._catalog, self._stand_ins = catalog, stand_ins
        self._models = {stable_name(model): model for model in registry.sections.values()} | registry.sections

    def fit(self, component: object) -> tuple[object, list[LostValue]]:
        """Raises `MissingContent` if nothing valid is left of it."""
        losses: list[LostValue] = []
        return self._fields(component, (), losses), losses

    def _value(self, value: Any, shape: FieldType, path: Path, losses: list[LostValue]) -> Any:
        if isinstance(value, str) and shape.ref and value and value not in shape.literals:
            return self._follow(shape.ref.section, value, path, losses)
        if isinstance(value, tuple):
            return self._items(value, shape, path, losses)
        return self._fields(value, path, losses) if dataclasses.is_dataclass(value) else value

    def _follow(self, section: str, id: str, path: Path, losses: list[LostValue]) -> str:
        model, today = self._models[section], self._catalog.renames.get((section, id), id)
        if today in self._catalog.all(model):
            return today
        if model not in self._stand_ins:
            raise MissingContent(f'{section} "{id}"')
        losses.append(LostValue(f'{section} "{id}"', path, id, True, stand_in := self._stand_ins[model](id)))
        return stand_in

    def _items(self, items: tuple[Any, ...], shape: FieldType, path: Path, losses: list[LostValue]) -> tuple[Any, ...]:
        is_list = any(... in get_args(bare) for bare, _ in shape.options)
        kept = []
        for index, item in enumerate(items):
            try:
                kept.append(self._value(item, shape.item(index), (*path, index), losses))
            except MissingContent as gone:
                if not is_list:
                    raise
                losses.append(LostValue(str(gone), (*path, index), item, swapped=False))
        return tuple(kept)

    def _fields(self, value: Any, path: Path, losses: list[LostValue]) -> Any:
        kind: type = type(value)
        fields, own = {}, len(losses)
        for field, shape in _shapes(kind):
            held = getattr(value, field.name)
            try:
                fields[field.name] = self._value(held, shape, (*path, field.name), losses)
            except MissingContent as gone:
                if field.default is dataclasses.MISSING:
                    del losses[own:]
                    raise
                fields[field.name] = field.default
                losses.append(LostValue(str(gone), (*path, field.name), held, True, field.default))
        if isinstance(value, Modifier):  # Its source is a reference too, spelled "status:haste".
            section, _, id = value.source.partition(":")
            if section in self._models and id:
                fields["source"] = f"{section}:{self._follow(section, id, path, losses)}"
        if all(held == getattr(value, name) for name, held in fields.items()):
            return value
        try:
            return kind(**fields)
        except ValidationError:  # Such as a list that may not be empty.
            missing = losses[-1].missing
            del losses[own:]
            raise MissingContent(missing) from None


@cache
def _shapes(kind: type) -> list[tuple[dataclasses.Field[Any], FieldType]]:
    return [(field, FieldType(field.type)) for field in dataclasses.fields(kind)]
