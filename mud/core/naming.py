"""The names by which saves, recordings, packs and tests know a class.

The game writes each one out where its class is declared, so that the class can be renamed freely. A plugin may leave
the name out, and then has its class's name in snake case.
"""

from collections.abc import Callable
from typing import TypeVar

from mud.core.text import snake_case

T = TypeVar("T")

_ATTRIBUTE = "__stable_name__"


def known_as(name: str | None) -> Callable[[type[T]], type[T]]:
    """Return a class decorator that sets the class's stable name. None leaves it to the default."""

    def decorate(cls: type[T]) -> type[T]:
        setattr(cls, _ATTRIBUTE, name)
        return cls

    return decorate


def declared_name(cls: type) -> str | None:
    """Return the name that was written out for this very class, if any. Subclasses do not inherit it."""
    return vars(cls).get(_ATTRIBUTE)


def stable_name(cls: type) -> str:
    """Return the name by which saves, recordings, packs and tests know a class."""
    return declared_name(cls) or snake_case(cls.__name__)
