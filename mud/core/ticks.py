"""Game time. A `Tick` is a moment on one zone's clock; a duration is a plain whole number of ticks."""

import dataclasses
from functools import cache
from typing import Annotated, Any, TypeVar, get_args

T = TypeVar("T")

TICKS_PER_SECOND = 20
ACTION = 8  # Ticks in a turn: one move, strike or cast.
STRIDE = 2  # Ticks in one move by a hero who sees no enemy and is not hunted.

_MOMENT = "a moment on a zone's clock"
Tick = Annotated[int, _MOMENT]


def rebase(value: T, shift: int) -> T:
    """Return a component with `shift` added to every `Tick` in it, however deep, for another zone's clock."""
    if isinstance(value, tuple):
        return tuple(rebase(item, shift) for item in value)  # type: ignore[return-value]
    kind: type = type(value)
    moved: dict[str, Any] = {}
    for name, timed in _fields(kind):
        held = getattr(value, name)
        if (new := _shift(held, shift) if timed else rebase(held, shift)) != held:
            moved[name] = new
    return dataclasses.replace(value, **moved) if moved else value  # type: ignore[type-var]


@cache
def _fields(kind: type) -> list[tuple[str, bool]]:
    """Return each field's name, and whether its type is or holds a `Tick`."""
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    return [(field.name, _holds_moments(field.type)) for field in fields]


def _holds_moments(annotation: object) -> bool:
    return annotation is _MOMENT or any(map(_holds_moments, get_args(annotation)))


def _shift(held: Any, shift: int) -> Any:
    if isinstance(held, tuple):
        return tuple(_shift(item, shift) for item in held)
    return None if held is None else held + shift


def turns(ticks: int) -> int:
    """Convert ticks to turns, the unit that players think in, rounding up."""
    return -(-ticks // ACTION)


def format_turns(ticks: int) -> str:
    return "1 turn" if turns(ticks) == 1 else f"{turns(ticks)} turns"
