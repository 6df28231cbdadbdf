"""Components: small frozen values, checked when made, and saved as JSON.

Give numbers a range and use tuples for containers (a set is written in a different order by each process).
"""

from abc import ABC
from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass, fields, is_dataclass
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import Annotated, Any, TypeVar, cast, dataclass_transform, get_type_hints, overload

from pydantic import ConfigDict, Field, TypeAdapter
from pydantic_core import ArgsKwargs, SchemaSerializer, SchemaValidator

from mud.core.naming import known_as

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])

Entity = int  # An id: the serial of its first zone, then that zone's counter. Never reused.
NOBODY = 0  # The id that stands for no entity. It is false, and has no components.

Count = Annotated[int, Field(ge=0, le=1_000_000_000)]
Amount = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
Percent = Annotated[int, Field(ge=0, le=100)]
Word = Annotated[str, Field(max_length=200)]

_CONFIG = ConfigDict(extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")


@dataclass(frozen=True)
class Ref:
    """A mark on a string field that holds the id of a definition, so that packs and saves can be checked."""

    section: str


class Command(ABC):  # noqa: B024
    """A request from a hero, a monster or the host that changes the game. Declare each with `@command`.

    A plugin's command need not subclass this: `@command` makes it count as one.
    """

    __slots__ = ()


@overload
def component(cls: type[T], /) -> type[T]: ...
@overload
def component(*, name: str) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True)
def component(cls: type[T] | None = None, /, *, name: str | None = None) -> object:
    """Declare a component, which saves hold under `name`.

    Without a name, `@component` declares a value that is nested in a component, or else a plugin's component.
    """
    return _declare(cls, name) if cls else partial(_declare, name=name)


@overload
def command(cls: type[T], /) -> type[T]: ...
@overload
def command(*, name: str) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True)
def command(cls: type[T] | None = None, /, *, name: str | None = None) -> object:
    """Declare a command, which recordings hold under `name`. It is checked and written like a component."""
    return _declare_command(cls, name) if cls else partial(_declare_command, name=name)


def _declare_command(cls: type[T], name: str | None) -> type[T]:
    return Command.register(_declare(cls, name))


def _declare(cls: type[T], name: str | None) -> type[T]:
    """Make a frozen dataclass that pydantic checks. Pydantic's own decorator would do much of its work at import."""
    if "__dataclass_fields__" in vars(cls):  # It can't be made a dataclass twice.
        cls = type(cls.__name__, (cls,), {"__module__": cls.__module__, "__qualname__": cls.__qualname__})
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would work one out from the signature.
    is_heir = is_dataclass(cls)  # Of a frozen dataclass, and then `dataclass` insists on doing the freezing.
    made: Any = dataclass(init=False, frozen=is_heir, slots=True, eq=False, repr=False)(cls)
    if not is_heir:
        _freeze(made)
    made.__init__, made.__pydantic_config__ = _checked_init(made), _CONFIG
    return known_as(name)(with_value_methods(made))


def _freeze(cls: Any) -> None:
    """Do what `frozen=True` would, without compiling two methods for each class, which is a thirtieth of a start."""
    cls.__setattr__ = cls.__delattr__ = _refuse_change
    cls.__setstate__ = _set_state
    cls.__dataclass_params__.frozen = True


def _refuse_change(self: object, name: str, *value: object) -> None:
    raise FrozenInstanceError(f"cannot {'assign to' if value else 'delete'} field {name!r}")


def _set_state(self: object, state: tuple[None, dict[str, object]]) -> None:
    """Fill in a copy. The state is what `object.__getstate__` gives for a class with slots."""
    for name, value in state[1].items():
        object.__setattr__(self, name, value)


def _checked_init(kind: type) -> Callable[..., None]:
    validate: Callable[..., object] | None = None

    def __init__(self: object, /, *args: object, **kwargs: object) -> None:
        nonlocal validate
        validate = validate or _validator(kind).validate_python
        validate(ArgsKwargs(args, kwargs), self_instance=self)

    return __init__


def is_checked(kind: type) -> bool:
    """Return whether a class checks its values: it was declared with `@component`, `@command` or by pydantic itself."""
    return getattr(kind, "__pydantic_config__", None) is _CONFIG or hasattr(kind, "__pydantic_validator__")


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    """Build a class's schema on first use, so that a start pays only for the components that it meets."""
    adapter: TypeAdapter[Any] = TypeAdapter(kind)
    adapter.rebuild()  # If a field's type is not defined, this raises NameError, and no half-built schema is kept.
    return adapter


@cache
def _validator(kind: type) -> SchemaValidator:
    return SchemaValidator(_adapter(kind).core_schema, {"title": kind.__name__})


@cache
def _serializer(kind: type) -> SchemaSerializer:
    return _adapter(kind).serializer


def with_value_methods(cls: type[T]) -> type[T]:
    """Give a frozen dataclass, made with `eq=False, repr=False`, the equality, hash and repr that it would have had.

    `dataclass` compiles those three for each class. For our hundreds of components, events and messages, that would
    be a tenth of the time to start.
    """
    own = fields(cast(Any, cls))
    compared, shown = [each.name for each in own if each.compare], [each.name for each in own if each.repr]
    key = attrgetter(*compared) if compared else lambda value: ()

    def __eq__(self: object, other: object) -> object:
        return key(self) == key(other) if type(other) is type(self) else NotImplemented

    def __hash__(self: object) -> int:
        return hash(key(self))

    def __repr__(self: object) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    for method in (__eq__, __hash__, __repr__):
        if vars(cls).get(method.__name__) is None:
            setattr(cls, method.__name__, method)
    return cls


def field_annotations(kind: type) -> dict[str, Any]:
    """Return the type of each field of a dataclass or a named tuple, even if its module postpones annotations."""
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else getattr(kind, "_fields", ())
    hints = get_type_hints(kind, include_extras=True) if names else {}
    return {name: hints.get(name, Any) for name in names}


def interned(kind: F) -> F:
    """Wrap a component class so that equal arguments return a recent instance, which saves validating a new one."""
    return cast(F, lru_cache(512, typed=True)(kind))


def changed(value: T, **changes: object) -> T:
    """Return what `dataclasses.replace` would for a component, in half the time, since it is checked by position."""
    kind: Any = type(value)
    places, read = _fields_in_order(kind)
    arguments = list(read(value))
    for name, change in changes.items():
        arguments[places[name]] = change
    made: T = kind(*arguments)
    return made


@cache
def _fields_in_order(kind: Any) -> tuple[dict[str, int], Callable[[Any], tuple[object, ...]]]:
    """Return the place of each of a component's fields, and a function that reads them all."""
    names = [field.name for field in fields(kind)]
    read = attrgetter(*names)
    return {name: place for place, name in enumerate(names)}, read if len(names) > 1 else lambda value: (read(value),)


def encode(value: Any) -> bytes:
    """Return a component or a command as JSON."""
    kind: type = type(value)
    return _serializer(kind).to_json(value)


def decode(kind: type[T], data: bytes | str) -> T:
    """Read a component or a command from JSON. Raise `pydantic.ValidationError` if it does not fit `kind`."""
    value: T = _validator(kind).validate_json(data)  # type: ignore[arg-type]
    return value
