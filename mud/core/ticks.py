"""Game time. A `Tick` is a moment on one zone's clock; a duration is a plain whole number of ticks."""

import dataclasses
from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from mud.core.component import field_annotations

T = TypeVar("T")

TICKS_PER_SECOND = 20
ACTION = 8  # Ticks in a turn: one move, strike or cast.
STRIDE = 2  # Ticks in one move by a hero who sees no enemy and is not hunted.

_TIMELESS = frozenset((str, bytes, bool, type(None)))
_MOMENT = "a moment on a zone's clock"
Tick = Annotated[int, _MOMENT]


def rebase(value: T, shift: int) -> T:
    """Return a component with `shift` added to every `Tick` in it, however deep, for another zone's clock."""
    rebased: T = _rebase(value, (), shift)
    return rebased


def _rebase(value: Any, options: tuple[Any, ...], shift: int) -> Any:
    """Rebase any value. `options` are the types that its annotation allows, as `_options` gives them."""
    kind: type = type(value)
    if kind is int:
        return value + shift if _MOMENT in options else value
    if fields := _fields(kind):
        moved = {}
        for name, inner in fields:
            old = getattr(value, name)
            if type(old) not in _TIMELESS and (new := _rebase(old, inner, shift)) is not old and new != old:
                moved[name] = new
        if not moved:
            return value
        return dataclasses.replace(value, **moved) if dataclasses.is_dataclass(kind) else value._replace(**moved)
    if kind in (tuple, list):
        slots = _slots(options)
        return kind(_rebase(item, slots[min(place, len(slots) - 1)], shift) for place, item in enumerate(value))
    if kind is dict:
        slots = _slots(options)
        return {_rebase(key, slots[0], shift): _rebase(item, slots[-1], shift) for key, item in value.items()}
    return value


@cache
def _fields(kind: type) -> list[tuple[str, tuple[Any, ...]]]:
    """Return the name and the options of each field of a dataclass or a named tuple. Any other class has none."""
    return [(name, tuple(_options(annotation))) for name, annotation in field_annotations(kind).items()]


def _options(annotation: Any) -> Iterator[Any]:
    """Yield the bare types that an annotation allows, with `_MOMENT` in place of a `Tick`."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        yield from [_MOMENT] if _MOMENT in arguments else _options(arguments[0])
    elif origin in (Union, UnionType):
        for argument in arguments:
            yield from _options(argument)
    elif hasattr(annotation, "__value__"):  # An alias made by a `type` statement.
        yield from _options(annotation.__value__)
    else:
        yield annotation


def _slots(options: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    """Return the options for each place in a container. The last stands for all further places."""
    arguments = next(filter(None, map(get_args, options)), (Any,))
    return [tuple(_options(argument)) for argument in arguments if argument is not ...]


def turns(ticks: int) -> int:
    """Convert ticks to turns, the unit that players think in, rounding up."""
    return -(-ticks // ACTION)


def format_turns(ticks: int) -> str:
    return "1 turn" if turns(ticks) == 1 else f"{turns(ticks)} turns"
