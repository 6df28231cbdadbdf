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
from mud.content.shapes import Shape
from mud.core.naming import stable_name
from mud.core.registry import Registry
from mud.rules.stats import Modifier

Path = tuple[str | int, ...]


class Gone(Exception):
    """Its text names what is missing, as in `status "cursed"`."""


class Loss(NamedTuple):
    missing: str
    path: Path
    value: object
    swapped: bool  # Something else stands in its place. Otherwise its list has closed up.
    stand_in: object = None


class References:
    def __init__(self, registry: Registry, catalog: Catalog, stand_ins: Mapping[type, Callable[[str], str]]) -> None:
        self._catalog, self._stand_ins = catalog, stand_ins
        self._models = {stable_name(model): model for model in registry.sections.values()} | registry.sections

    def fit(self, component: object) -> tuple[object, list[Loss]]:
        """Raises `Gone` if nothing valid is left of it."""
        losses: list[Loss] = []
        return self._fields(component, (), losses), losses

    def _value(self, value: Any, shape: Shape, path: Path, losses: list[Loss]) -> Any:
        if isinstance(value, str) and shape.ref and value and value not in shape.literals:
            return self._follow(shape.ref.section, value, path, losses)
        if isinstance(value, tuple):
            return self._items(value, shape, path, losses)
        return self._fields(value, path, losses) if dataclasses.is_dataclass(value) else value

    def _follow(self, section: str, id: str, path: Path, losses: list[Loss]) -> str:
        model, today = self._models[section], self._catalog.renames.get((section, id), id)
        if today in self._catalog.all(model):
            return today
        if model not in self._stand_ins:
            raise Gone(f'{section} "{id}"')
        losses.append(Loss(f'{section} "{id}"', path, id, True, stand_in := self._stand_ins[model](id)))
        return stand_in

    def _items(self, items: tuple[Any, ...], shape: Shape, path: Path, losses: list[Loss]) -> tuple[Any, ...]:
        is_list = any(... in get_args(bare) for bare, _ in shape.options)
        kept = []
        for index, item in enumerate(items):
            try:
                kept.append(self._value(item, shape.item(index), (*path, index), losses))
            except Gone as gone:
                if not is_list:
                    raise
                losses.append(Loss(str(gone), (*path, index), item, swapped=False))
        return tuple(kept)

    def _fields(self, value: Any, path: Path, losses: list[Loss]) -> Any:
        kind: type = type(value)
        fields, own = {}, len(losses)
        for field, shape in _shapes(kind):
            held = getattr(value, field.name)
            try:
                fields[field.name] = self._value(held, shape, (*path, field.name), losses)
            except Gone as gone:
                if field.default is dataclasses.MISSING:
                    del losses[own:]
                    raise
                fields[field.name] = field.default
                losses.append(Loss(str(gone), (*path, field.name), held, True, field.default))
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
            raise Gone(missing) from None


@cache
def _shapes(kind: type) -> list[tuple[dataclasses.Field[Any], Shape]]:
    return [(field, Shape(field.type)) for field in dataclasses.fields(kind)]
