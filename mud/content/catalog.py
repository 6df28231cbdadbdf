"""The Catalog: every definition of every pack, checked and frozen."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Protocol, TypeVar

from mud.core.naming import stable_name


class Identified(Protocol):
    """What the Catalog needs of a definition: the two names in its `[section.id]` heading."""

    @property
    def id(self) -> str: ...
    @property
    def section(self) -> str: ...


D = TypeVar("D", bound=Identified)
T = TypeVar("T")
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Catalog:
    """The loaded content of one game. Definitions are looked up by their model and id."""

    def __init__(
        self,
        definitions: Iterable[Identified],
        digest: str = "",
        renames: Mapping[tuple[str, str], str] = MappingProxyType({}),
        unsound: Iterable[str] = (),
        last_mentions: Mapping[tuple[str, str], int] = MappingProxyType({}),
    ) -> None:
        self.digest = digest  # A hash of what the packs mean, however their files are laid out.
        self.renames = renames  # (section, old id) to new id.
        self._last_mentions = last_mentions
        self._unsound = frozenset(unsound)  # While packs are checked: the sections that lack a faulty definition.
        self._tables: dict[type, dict[str, Any]] = {}
        self._sections: dict[tuple[type, str], list[Any]] = {}
        self._derived: dict[object, Any] = {}
        for definition in sorted(definitions, key=lambda definition: definition.id):
            self._tables.setdefault(type(definition), {})[definition.id] = definition

    def __iter__(self) -> Iterator[Identified]:
        return (definition for table in self._tables.values() for definition in table.values())

    def get(self, model: type[D], id: str) -> D:
        definition: D = self._tables[model][id]
        return definition

    def all(self, model: type[D]) -> Mapping[str, D]:
        """Return every definition of this model, by id, in id order."""
        return self._tables.get(model, _NOTHING)

    def section(self, model: type[D], section: str) -> list[D]:
        """Return the definitions of one section, where several sections share this model."""
        if (model, section) not in self._sections:
            self._sections[model, section] = [each for each in self.all(model).values() if each.section == section]
        return self._sections[model, section].copy()

    def last_mention(self, definition: Identified) -> int:
        """Return the place, in the order of loading, of the last pack that writes a definition or refers to it."""
        names = definition.section, stable_name(type(definition))
        return max(self._last_mentions.get((name, definition.id), 0) for name in names)

    def derived(self, make: Callable[["Catalog"], T]) -> T:
        """Return `make(self)`, which is worked out only once. It is for indexes of the content."""
        if make not in self._derived:
            self._derived[make] = make(self)
        value: T = self._derived[make]
        return value

    def section_by_name(self, section: str) -> list[Any]:
        """Return a section's definitions, for a check in a lower layer, which cannot import their model."""
        if section in self._unsound:
            raise LookupError(section)
        return [each for table in self._tables.values() for each in table.values() if each.section == section]
