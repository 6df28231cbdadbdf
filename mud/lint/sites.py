"""Sites: each table of each definition, with the tables that it is nested in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from mud.content.catalog import Catalog
from mud.content.field_types import field_types
from mud.content.line_numbers import KeyPath
from mud.content.model import Composite, Definition, Finding, Model

M = TypeVar("M", bound=Model, covariant=True)
N = TypeVar("N", bound=Model)
T = TypeVar("T")


@dataclass(frozen=True)
class Site(Generic[M]):
    """One table in a pack, such as an effect, and where it is written."""

    model: M
    definition: Definition
    keys: KeyPath  # From the definition's heading.
    parents: tuple[Model, ...]  # The definition first, and the table that holds this one last.

    def inside(self, *models: type[Model]) -> bool:
        return any(isinstance(parent, models) for parent in self.parents)

    def finding(self, message: str, *keys: str, harmless: bool = False) -> Finding:
        return Finding(self.definition, (*self.keys, *keys), message, harmless)


class Sites:
    """Every site of a catalog, indexed by its model's class."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._derived: dict[object, object] = {}
        self._by_class: dict[type, list[Site[Model]]] = {}
        for definition in catalog:
            assert isinstance(definition, Definition)
            for site in _walk(definition, definition, (), ()):
                self._by_class.setdefault(type(site.model), []).append(site)

    def derived(self, make: Callable[["Sites"], T]) -> T:
        """Return `make(self)`, which is worked out only once, for the checks that share it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def of(self, *models: type[N]) -> list[Site[N]]:
        """Return the sites of these models and their subclasses."""
        found = [site for each, sites in self._by_class.items() if issubclass(each, models) for site in sites]
        return cast(list[Site[N]], found)


def _walk(value: object, definition: Definition, keys: KeyPath, parents: tuple[Model, ...]) -> Iterator[Site[Model]]:
    if isinstance(value, Model):
        yield Site(value, definition, keys, parents)
        for key, (name, _) in field_types(type(value)).items():
            inner = keys if name == "parts" and isinstance(value, Composite) else (*keys, key)
            yield from _walk(getattr(value, name), definition, inner, (*parents, value))
    elif isinstance(value, tuple | dict):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(item, definition, (*keys, step), parents)
