"""Game time. A `Tick` is a moment on one zone's clock; a duration is a plain whole number of ticks."""

import dataclasses
from typing import Annotated, Any, TypeVar, get_args

T = TypeVar("T")

TICKS_PER_SECOND = 20
ACTION = 8  # One step, strike or cast.
STRIDE = 2  # One step by a hero who sees no enemy and is not hunted.

_MOMENT = "a moment on a zone's clock"
Tick = Annotated[int, _MOMENT]


def rebase(value: T, shift: int) -> T:
    """A copy of a component with every `Tick` in it, however deep, moved to another zone's clock."""
    if isinstance(value, tuple):
        return tuple(rebase(item, shift) for item in value)  # type: ignore[return-value]
    if not dataclasses.is_dataclass(value) or isinstance(value, type):
        return value
    moved: dict[str, Any] = {}
    for field in dataclasses.fields(value):
        held = getattr(value, field.name)
        moved[field.name] = _shift(held, shift) if _holds_moments(field.type) else rebase(held, shift)
    return dataclasses.replace(value, **moved)


def _holds_moments(annotation: object) -> bool:
    return annotation is _MOMENT or any(map(_holds_moments, get_args(annotation)))


def _shift(held: Any, shift: int) -> Any:
    if isinstance(held, tuple):
        return tuple(_shift(item, shift) for item in held)
    return None if held is None else held + shift


def turns(ticks: int) -> int:
    """In standard actions, rounded up: the unit that players think in."""
    return -(-ticks // ACTION)


def spell_turns(ticks: int) -> str:
    return "1 turn" if turns(ticks) == 1 else f"{turns(ticks)} turns"
