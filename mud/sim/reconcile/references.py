"""Follows each `Ref` in a component to its current id, and takes out those that name nothing.

A missing id takes with it the least that leaves a valid value: its place in a list, or else a field that has a default,
or else the whole component.
"""

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args

from pydantic import ValidationError

from mud.content.catalog import Catalog
from mud.content.field_types import FieldType
from mud.core.component import field_annotations
from mud.core.registry import Registry
from mud.rules.save_hooks import SECTION_AND_ID, FieldPath, LostValue
from mud.sim.reconcile.history import ContentHistory


class MissingContent(Exception):
    """Raised for an id that no pack defines. Its text names it, as in `status "cursed"`."""


class ReferenceResolver:
    """A rewriter of the ids in components. `stand_ins` gives, by model, an id to use in place of a missing one."""

    def __init__(
        self,
        registry: Registry,
        catalog: Catalog,
        history: ContentHistory,
        stand_ins: Mapping[type, Callable[[str], str]],
    ) -> None:
        self._catalog, self._history, self._stand_ins = catalog, history, stand_ins
        self._models = registry.models_by_ref()

    def resolve(self, component: object) -> tuple[object, list[LostValue]]:
        """Return the component with current ids, and what it lost. Raise `MissingContent` if nothing valid is left."""
        losses: list[LostValue] = []
        return self._resolve_fields(component, (), losses), losses

    def _resolve_value(self, value: Any, declared: FieldType, path: FieldPath, losses: list[LostValue]) -> Any:
        if isinstance(value, str) and declared.ref and value and value not in declared.literals:
            return self._resolve_id(declared.ref.section, value, path, losses)
        if isinstance(value, str) and SECTION_AND_ID in declared.marks:
            section, _, id = value.partition(":")
            if section in self._models and id:
                return f"{section}:{self._resolve_id(section, id, path, losses)}"
        if isinstance(value, tuple):
            return self._resolve_items(value, declared, path, losses)
        return self._resolve_fields(value, path, losses) if dataclasses.is_dataclass(value) else value

    def _resolve_id(self, section: str, id: str, path: FieldPath, losses: list[LostValue]) -> str:
        models = self._models[section]
        for candidate in self._history.later_ids(section, id):
            if any(candidate in self._catalog.all(model) for model in models):
                return candidate
        if (model := models[0]) not in self._stand_ins:
            raise MissingContent(f'{section} "{id}"')
        stand_in = self._stand_ins[model](id)
        losses.append(LostValue(f'{section} "{id}"', path, id, swapped=True, stand_in=stand_in))
        return stand_in

    def _resolve_items(
        self, items: tuple[Any, ...], declared: FieldType, path: FieldPath, losses: list[LostValue]
    ) -> tuple[Any, ...]:
        can_shrink = any(... in get_args(bare) for bare, _ in declared.options)
        kept = []
        for index, item in enumerate(items):
            try:
                kept.append(self._resolve_value(item, declared.item(index), (*path, index), losses))
            except MissingContent as gone:
                if not can_shrink:
                    raise
                losses.append(LostValue(str(gone), (*path, index), item, swapped=False))
        return tuple(kept)

    def _resolve_fields(self, value: Any, path: FieldPath, losses: list[LostValue]) -> Any:
        kind: type = type(value)
        fields = {}
        first_own_loss = len(losses)  # If the whole value goes, the losses inside it go with it.
        for field, declared in _declared_fields(kind):
            old = getattr(value, field.name)
            try:
                fields[field.name] = self._resolve_value(old, declared, (*path, field.name), losses)
            except MissingContent as gone:
                if field.default is dataclasses.MISSING:
                    del losses[first_own_loss:]
                    raise
                fields[field.name] = field.default
                losses.append(LostValue(str(gone), (*path, field.name), old, swapped=True, stand_in=field.default))
        if all(new == getattr(value, name) for name, new in fields.items()):
            return value
        try:
            return kind(**fields)
        except ValidationError:  # Such as a list that may not be empty.
            missing = losses[-1].missing
            del losses[first_own_loss:]
            raise MissingContent(missing) from None


@cache
def _declared_fields(kind: type) -> list[tuple[dataclasses.Field[Any], FieldType]]:
    annotations = field_annotations(kind)
    return [(field, FieldType(annotations[field.name])) for field in dataclasses.fields(kind)]
