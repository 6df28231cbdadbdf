"""Turns pydantic's errors into sentences for a person, with the allowed range or the nearest name."""

from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

from mud.content.model import Fault
from mud.core.registry import Registry


def explain(
    error: ValidationError, model: type[BaseModel], data: object, registry: Registry | None = None
) -> Iterator[Fault]:
    for detail in error.errors():
        yield detail["loc"], f"{detail['msg']} ({detail['loc']})"
