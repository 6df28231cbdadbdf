"""Reads the annotations of models: what a value may be, and which strings in it are references."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator
from pydantic.fields import FieldInfo

from mud.content.model import Strategy
from mud.core.component import Ref
from mud.core.registry import Registry

Option = tuple[Any, tuple[Any, ...]]  # A bare type, and the marks on it.


def _options(annotation: Any, marks: tuple[Any, ...] = ()) -> Iterator[Option]:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        inner = (mark for field in arguments[1:] if isinstance(field, FieldInfo) for mark in field.metadata)
        yield from _options(arguments[0], (*arguments[1:], *inner, *marks))
    elif origin in (Union, UnionType):
        for argument in arguments:
            yield from _options(argument, marks)
    else:
        yield annotation, marks


class FieldType:
    """The types that one value in a pack may have, with unions flattened and `Annotated` marks gathered."""

    def __init__(self, *annotations: Any, marks: tuple[Any, ...] = ()) -> None:
        self.options = [option for annotation in annotations for option in _options(annotation, marks)]
        self.marks = [mark for _, marks in self.options for mark in marks]
        self.ref = next((mark for mark in self.marks if isinstance(mark, Ref)), None)
        self.literals = [word for words in self._arguments(Literal) for word in words]
        self.models = [bare for bare, _ in self.options if isinstance(bare, type) and issubclass(bare, BaseModel)]
        self._lists = self._arguments(tuple, list, set, frozenset)
        self._tables = self._arguments(dict, Mapping)

    def _arguments(self, *origins: object) -> list[tuple[Any, ...]]:
        return [get_args(bare) for bare, _ in self.options if any(get_origin(bare) is origin for origin in origins)]

    def fields(self, table: object, registry: Registry | None) -> dict[str, "FieldType"]:
        """Return the type of each key that `table` may have, for any model that is allowed here."""
        models = (_member(model, table, registry) for model in self.models)
        return {key: field_type for model in models for key, (_, field_type) in field_types(model).items()}

    @property
    def bounds(self) -> str:
        """The allowed range of a number, in words. Of two marks that set the same end, the outer one holds."""
        ends = {
            end: value
            for mark in self.marks
            for end in ("ge", "gt", "le", "lt")
            if (value := getattr(mark, end, None)) is not None
        }
        if ends.keys() == {"ge", "le"}:
            return f"from {ends['ge']} to {ends['le']}"
        words = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}
        return " and ".join(f"{words[end]} {ends[end]}" for end in words if end in ends)

    @cached_property
    def shorthand(self) -> "FieldType":
        """What may be written in its place, and is turned into it, such as an id for a whole table."""
        return FieldType(*(mark.json_schema_input_type for mark in self.marks if isinstance(mark, BeforeValidator)))

    @cached_property
    def keys(self) -> "FieldType":
        return FieldType(*(arguments[0] for arguments in self._tables))

    @cached_property
    def values(self) -> "FieldType":
        return FieldType(*(arguments[1] for arguments in self._tables))

    @cached_property
    def _items(self) -> list["FieldType"]:
        lists = [[item for item in arguments if item is not ...] for arguments in self._lists]
        places = range(max(map(len, lists), default=1))
        return [FieldType(*(items[min(place, len(items) - 1)] for items in lists)) for place in places]

    def item(self, index: int) -> "FieldType":
        return self._items[min(index, len(self._items) - 1)]


def _member(model: type[BaseModel], table: object, registry: Registry | None) -> type[BaseModel]:
    """Return the member of a strategy family that `table` chooses, or else `model` itself."""
    if registry and issubclass(model, Strategy) and not model.key:
        key = table.get(model.chosen_by) if isinstance(table, dict) else table
        return registry.strategies.get(model, {}).get(str(key), model)
    return model


@cache
def field_types(model: type[BaseModel]) -> dict[str, tuple[str, FieldType]]:
    """Return each field's Python name and type, by the key that a pack writes for it."""
    if not model.__pydantic_fields_complete__:
        model.model_rebuild()
    return {
        field.alias or name: (name, FieldType(field.annotation, marks=(field, *field.metadata)))
        for name, field in model.model_fields.items()
    }
