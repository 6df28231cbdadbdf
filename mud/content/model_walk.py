"""Walks a validated definition once, to collect its models, its references and its canonical form.

One walk serves all three because every start of the game waits for it.
"""

from functools import cache

from mud.content.field_types import FieldType, field_types
from mud.content.line_numbers import KeyPath
from mud.content.model import Composite, Model
from mud.core.component import Ref

Reference = tuple[KeyPath, Ref, str]
_ANY = FieldType()
_PLAIN = (int, str)


class ModelWalk:
    """The results of walking one validated value."""

    def __init__(self, value: object) -> None:
        self.models: list[tuple[KeyPath, Model]] = []  # Those that can have faults.
        self.refs: list[Reference] = []
        # Defaults are left out, so a release that only adds a key leaves every digest as it was.
        self.canonical = self._walk(value, _ANY, ())

    def _walk(self, value: object, field_type: FieldType, keys: KeyPath) -> object:
        if isinstance(value, str):
            if field_type.ref and value not in field_type.literals:
                self.refs.append((keys, field_type.ref, value))
            return value
        if isinstance(value, int):
            return value
        if isinstance(value, (tuple, list)):
            return [self._walk(item, field_type.item(index), (*keys, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            return {
                self._walk(key, field_type.keys, key_path := (*keys, str(key))): self._walk(
                    value[key], field_type.values, key_path
                )
                for key in sorted(value)
            }
        if isinstance(value, Model):
            return self._model(value, keys)
        return sorted(value) if isinstance(value, frozenset) else value

    def _model(self, model: Model, keys: KeyPath) -> object:
        kind = type(model)
        if kind.faults is not Model.faults:
            self.models.append((keys, model))
        meant = {}
        values = vars(model)
        for name, key_path, field_type, default in _fields(kind):
            value = values[name]
            if value is not default and value != default:
                is_plain = isinstance(value, _PLAIN) and not field_type.ref  # Most are, and need no walk.
                meant[name] = value if is_plain else self._walk(value, field_type, keys + key_path)
            elif field_type.ref and value is not None:
                self._walk(value, field_type, keys + key_path)
        return getattr(kind, "key", ""), meant


@cache
def _fields(model: type[Model]) -> list[tuple[str, KeyPath, FieldType, object]]:
    """Return each field's name, the keys that lead to it in a file, its type and its default."""
    return [
        (
            name,
            () if name == "parts" and issubclass(model, Composite) else (key,),
            field_type,
            model.model_fields[name].get_default(call_default_factory=True),
        )
        for key, (name, field_type) in sorted(field_types(model).items())
    ]
