"""Components: small frozen values, checked when made, and saved as JSON.

Give numbers a range and use tuples for containers (a set is written in a different order by each process). A module
that defines components must not postpone its annotations, since `rebase` reads them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, TypeVar, cast, dataclass_transform

import pydantic
from pydantic import ConfigDict, Field

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

Entity = int  # An id: the serial of its first zone, then that zone's counter. Never reused.
NOBODY = 0

Count = Annotated[int, Field(ge=0, le=1_000_000_000)]
Amount = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Percent = Annotated[int, Field(ge=0, le=100)]
Word = Annotated[str, Field(max_length=200)]

# Validators are built on first use: a start then pays only for the components that it meets.
_CONFIG = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64", defer_build=True)


@dataclass(frozen=True)
class Ref:
    """Marks a string as the id of a definition, so that packs and saves can be checked and renamed."""

    section: str


@dataclass_transform(frozen_default=True)
def component(cls: type[T]) -> type[T]:
    """Declares a component, or a value inside one."""
    return cast(type[T], pydantic.dataclasses.dataclass(frozen=True, slots=True, config=_CONFIG)(cls))


@dataclass_transform(frozen_default=True)
def command(cls: type[T]) -> type[T]:
    """Declares a command. It is checked and written like a component, since recordings hold it."""
    return component(cls)


def shared(kind: F) -> F:
    """Makes values as `kind` does, but hands out a recent equal one again, since checking a new one costs far more."""
    return cast(F, lru_cache(512, typed=True)(kind))


def encode(value: Any) -> bytes:
    data: bytes = value.__pydantic_serializer__.to_json(value)
    return data


def decode(kind: type[T], data: bytes | str) -> T:
    return cast(T, kind.__pydantic_validator__.validate_json(data))  # type: ignore[attr-defined]
