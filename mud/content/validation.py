"""Validates a table against a model, and rewords pydantic's errors for a builder: the range, or the nearest name."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from mud.content.field_types import FieldType
from mud.content.files import Source, read_source
from mud.content.line_numbers import KeyPath, format_key_path
from mud.content.model import Fault
from mud.content.problems import MAX_FAULTS_IN_TABLE, Problems
from mud.core.errors import suggest
from mud.core.registry import Registry

M = TypeVar("M", bound=BaseModel)

MAX_ERRORS_READ = 10 * MAX_FAULTS_IN_TABLE  # One fault in a union is an error for each of its branches.

_ERRORS_BY_EXPECTED = {
    "a whole number": ("int_type", "int_parsing", "int_from_float"),
    "a number": ("float_type", "float_parsing", "finite_number"),
    "text in quotes": ("string_type", "path_type"),
    "true or false": ("bool_type", "bool_parsing"),
    "a list": ("tuple_type", "list_type"),
    "a table": ("dict_type", "model_type", "model_attributes_type", "dataclass_type", "is_instance_of"),
}
_EXPECTED = {type: expected for expected, types in _ERRORS_BY_EXPECTED.items() for type in types}
_BOUNDS = ("greater_than", "greater_than_equal", "less_than", "less_than_equal")
_LENGTHS = ("too_short", "too_long", "string_too_short", "string_too_long")


def read_model(path: Path, model: type[M]) -> M:
    """Read a whole file, such as the settings, as one model. Raise `Problems` if it does not fit."""
    return model_from(read_source(path), model)


def model_from(source: Source, model: type[M]) -> M:
    value, faults = validate(model, source.data)
    if value is None:
        raise Problems(
            source.problem(keys, f"{format_key_path(keys)}: {text}" if keys else text) for keys, text in faults
        )
    return value


def validate(model: type[M], data: object, registry: Registry | None = None) -> tuple[M | None, list[Fault]]:
    """Return the model made from `data` and no faults, or None and the faults."""
    value, errors = _attempt(model, data, registry)
    # Pydantic takes true for 1. Spelled as a word, it still passes for a flag and no longer for a number.
    if _holds_flag(data):
        _, doubts = _attempt(model, _flags_as_words(data), registry)
        errors += (
            doubt | {"input": doubt["input"] == "true"}
            for doubt in doubts
            if doubt["type"] in ("int_parsing", "float_parsing") and doubt["input"] in ("true", "false")
        )
    if not errors:
        return value, []
    located = [(_trace(model, data, error["loc"], registry), error) for error in errors[:MAX_ERRORS_READ]]
    return None, list(islice(_faults(located), MAX_FAULTS_IN_TABLE))


def _attempt(model: type[M], data: object, registry: Registry | None) -> tuple[M | None, list[ErrorDetails]]:
    try:
        return model.model_validate(data, context=registry), []
    except ValidationError as error:
        return None, error.errors(include_url=False)


def _holds_flag(value: object) -> bool:
    waiting: list[Any] = [value]
    for each in waiting:  # The list grows as it is walked.
        if (kind := type(each)) is bool:
            return True
        if kind is dict or kind is list:
            waiting += each.values() if kind is dict else each
    return False


def _flags_as_words(value: object) -> object:
    if isinstance(value, dict):
        return {key: _flags_as_words(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_flags_as_words(inner) for inner in value]
    return str(value).lower() if isinstance(value, bool) else value


class _Place(NamedTuple):
    """Where in a table an error is, and what is allowed there."""

    keys: KeyPath
    field_type: FieldType
    known: list[str]  # The keys of the table that the last step was taken in.


def _trace(model: type[BaseModel], data: Any, location: Sequence[str | int], registry: Registry | None) -> _Place:
    """Follow an error's location through the data, skipping the labels that pydantic adds for unions."""
    keys: KeyPath = ()
    field_type, known = FieldType(model), []
    for key in location:
        fields = field_type.fields(data, registry)
        written = isinstance(data, dict) and key in data
        if isinstance(key, int):
            field_type = field_type.item(key)
            data = data[key] if isinstance(data, list) and key < len(data) else None
        elif key in fields or written:
            field_type, known = fields.get(key, field_type.values), list(fields)
            if written:  # If not, a shorthand has filled this field with what is at hand.
                data = data[key]
        else:
            continue
        keys = (*keys, key)
    return _Place(keys, field_type, known)


def _faults(errors: list[tuple[_Place, ErrorDetails]]) -> Iterator[Fault]:
    """Yield one fault for each place. A union fails once for each branch, so only the nearest branch is reported."""
    by_place: dict[KeyPath, list[tuple[_Place, ErrorDetails]]] = {}
    for place, error in errors:
        by_place.setdefault(place.keys, []).append((place, error))
    around = {keys[:length] for keys in by_place for length in range(len(keys))}
    for keys, here in by_place.items():
        near = [
            (place, error)
            for place, error in here
            if not _expected(error) and not (keys in around and error["type"] == "too_short")
        ]
        if near:
            yield keys, _message(*near[0])
        elif keys not in around:
            place, error = here[0]
            expected = " or ".join(dict.fromkeys(_expected(error) for _, error in here))
            words = [word for word in place.field_type.literals if isinstance(word, str)]
            hint = suggest(str(error["input"]), words)
            if isinstance(error["input"], str) and error["input"].isdecimal():
                hint = " If it is meant as a number, leave out the quotes."
            yield keys, f"must be {expected}, not {_shown(error['input'])}" + (f".{hint}" if hint else "")


def _expected(error: ErrorDetails) -> str:
    if error["type"] in ("literal_error", "enum"):
        return str(error["ctx"]["expected"]).replace("'", '"')
    return _EXPECTED.get(error["type"], "")


def _message(place: _Place, error: ErrorDetails) -> str:
    kind, value = error["type"], error["input"]
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        known = [key for key in place.known if key not in ("id", "section")]
        return "unknown key." + (suggest(str(place.keys[-1]), known) or f" The keys are: {', '.join(known) or 'none'}.")
    if kind == "missing":
        last = place.keys[-1] if place.keys else 0
        return f'the key "{last}" is missing' if isinstance(last, str) else "the list is too short"
    if kind in _BOUNDS and (allowed := place.field_type.bounds):
        return f"must be {allowed}, not {_shown(value)}"
    if kind in _LENGTHS:
        limits = error["ctx"]
        allowed = f"at least {limits['min_length']}" if "min_length" in limits else f"at most {limits['max_length']}"
        return f"must have {allowed} {'characters' if isinstance(value, str) else 'entries'}, not {len(value)}"
    if kind == "string_pattern_mismatch":
        examples = [example for mark in place.field_type.marks for example in getattr(mark, "examples", None) or ()]
        wanted = f"look like {_shown(examples[0])}" if examples else f"match {error['ctx']['pattern']}"
        return f"must {wanted}, not {_shown(value)}"
    return error["msg"].removeprefix("Value error, ")


def _shown(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."
