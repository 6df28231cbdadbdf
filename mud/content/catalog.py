"""The Catalog: every definition of every pack, checked and frozen."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

from mud.content.model import Definition

D = TypeVar("D", bound=Definition)
_NOTHING: Mapping[str, Any] = MappingProxyType({})


class Catalog:
    def __init__(
        self,
        definitions: Iterable[Definition],
        digest: str = "",
        renames: Mapping[tuple[str, str], str] = MappingProxyType({}),
        unsound: Iterable[str] = (),
    ) -> None:
        self.digest = digest  # Of what the packs say, however their files are spelled or saved.
        self.renames = renames  # (section, old id) to new id.
        self._unsound = frozenset(unsound)  # While packs are checked: the sections that lack a faulty definition.
        self._tables: dict[type, dict[str, Any]] = {}
        for definition in sorted(definitions, key=lambda definition: definition.id):
            self._tables.setdefault(type(definition), {})[definition.id] = definition

    def get(self, model: type[D], id: str) -> D:
        definition: D = self._tables[model][id]
        return definition

    def all(self, model: type[D]) -> Mapping[str, D]:
        """By id, in id order."""
        return self._tables.get(model, _NOTHING)

    def section(self, model: type[D], section: str) -> list[D]:
        return [definition for definition in self.all(model).values() if definition.section == section]

    def section_by_name(self, section: str) -> list[Any]:
        """A whole section, for a `faults` that lies in a layer beneath the section's model and so can't name it."""
        if section in self._unsound:
            raise LookupError(section)
        return [each for table in self._tables.values() for each in table.values() if each.section == section]
