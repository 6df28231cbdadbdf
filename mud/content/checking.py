"""Makes one definition from its table, or says all that is wrong with the table."""

from collections.abc import Iterator
from dataclasses import dataclass

from mud.content.drafts import Layering, Table
from mud.content.explain import validate
from mud.content.lines import Keys
from mud.content.model import Composite, Definition, Fault, Model, Part
from mud.content.shapes import Shape, shapes_of
from mud.content.survey import Reference, Survey
from mud.core.errors import suggest
from mud.core.registry import Registry

FILLED_IN = ("id", "section", "parts")


@dataclass(frozen=True)
class Checked:
    definition: Definition | None  # If there are faults, it lacks the keys that have them.
    faults: list[Fault]
    models: list[tuple[Keys, Model]]
    refs: list[Reference]
    meaning: str  # What it says, however that was spelled.


def parts_of(registry: Registry, model: type) -> dict[str, type[Part]]:
    return registry.strategies.get(model.family, {}) if issubclass(model, Composite) else {}


def check(registry: Registry, section: str, id: str, table: Table) -> Checked:
    model: type[Definition] = registry.sections[section]
    family, known = parts_of(registry, model), [key for key in shapes_of(model) if key not in FILLED_IN]
    faults: list[Fault] = []
    refs: list[Reference] = []

    def attempt(model: type[Model], value: object, way: Keys) -> Model | None:
        checked, found = validate(model, value, registry)
        if found:
            faults.extend(((*way, *keys), message) for keys, message in found)
            refs.extend(_written_refs(value, Shape(model), way, registry))
        return checked

    fields: Table = {"id": id, "section": section}
    for key, value in table.items():
        if key in known:
            fields[key] = value
        elif key not in family:
            faults.append(((key,), f"unknown key.{suggest(key, [*known, *family, *Layering.model_fields])}"))
        elif value is not False and (part := attempt(family[key], _flag(family[key], value), (key,))):
            fields.setdefault("parts", {})[key] = part
    definition = attempt(model, fields, ())
    found = Survey(definition or fields.get("parts"))
    whole = definition if isinstance(definition, Definition) else None
    return Checked(whole, faults, found.models, refs + found.refs, ascii(found.meaning))


def _flag(part: type[Part], value: object) -> object:
    """`true` is a part with nothing more to say."""
    return {} if value is True and not any(field.is_required() for field in part.model_fields.values()) else value


def _written_refs(value: object, shape: Shape, keys: Keys, registry: Registry) -> Iterator[Reference]:
    """The references in a table that could not be made into its model."""
    if isinstance(value, str):
        if shape.ref and value not in shape.literals:
            yield keys, shape.ref, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _written_refs(item, shape.item(index), (*keys, index), registry)
    elif isinstance(value, dict):
        fields = shape.fields(value, registry)
        for key, item in value.items():
            yield from _written_refs(key, shape.keys, (*keys, key), registry)
            yield from _written_refs(item, fields.get(key, shape.values), (*keys, key), registry)
