"""One walk over a checked value finds its models, its references and its meaning. Start-up waits for it."""

from functools import cache

from mud.content.lines import Keys
from mud.content.model import Composite, Model
from mud.content.shapes import Shape, shapes_of
from mud.core.component import Ref

Reference = tuple[Keys, Ref, str]
_ANY = Shape()


class Survey:
    def __init__(self, value: object) -> None:
        self.models: list[tuple[Keys, Model]] = []  # Those that can have faults.
        self.refs: list[Reference] = []
        # Defaults are left out, so a release that only adds a key leaves every digest as it was.
        self.meaning = self._walk(value, _ANY, ())

    def _walk(self, value: object, shape: Shape, keys: Keys) -> object:
        if isinstance(value, str):
            if shape.ref and value not in shape.literals:
                self.refs.append((keys, shape.ref, value))
            return value
        if isinstance(value, int):
            return value
        if isinstance(value, tuple | list):
            return [self._walk(item, shape.item(index), (*keys, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            return {
                self._walk(key, shape.keys, way := (*keys, str(key))): self._walk(value[key], shape.values, way)
                for key in sorted(value)
            }
        if isinstance(value, Model):
            return self._model(value, keys)
        return sorted(value) if isinstance(value, frozenset) else value

    def _model(self, model: Model, keys: Keys) -> object:
        kind = type(model)
        if kind.faults is not Model.faults:
            self.models.append((keys, model))
        meant = {}
        for name, way, shape, default in _fields(kind):
            value = getattr(model, name)
            if value is not default and value != default:
                meant[name] = self._walk(value, shape, keys + way)
            elif shape.ref:
                self._walk(value, shape, keys + way)
        return getattr(kind, "key", ""), meant


@cache
def _fields(model: type[Model]) -> list[tuple[str, Keys, Shape, object]]:
    """Each one's name, the keys that lead to it in a file, its shape and its default."""
    return [
        (
            name,
            () if name == "parts" and issubclass(model, Composite) else (key,),
            shape,
            model.model_fields[name].get_default(call_default_factory=True),
        )
        for key, (name, shape) in sorted(shapes_of(model).items())
    ]
