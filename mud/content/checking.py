"""Makes one definition from its TOML table, or finds all that is wrong with the table."""

from collections.abc import Iterator
from dataclasses import dataclass

from mud.content.field_types import FieldType, field_types
from mud.content.layering import Layering, TomlTable
from mud.content.line_numbers import KeyPath
from mud.content.model import Composite, Definition, Fault, Model, Part
from mud.content.model_walk import ModelWalk, Reference
from mud.content.problems import MAX_FAULTS_IN_TABLE
from mud.content.validation import validate
from mud.core.errors import suggest
from mud.core.registry import Registry
from mud.core.reserved_names import GAME_PREFIX

FILLED_IN = ("id", "section", "parts")


@dataclass(frozen=True)
class CheckedDefinition:
    """The result of checking one table, with what the later stages of loading need from it."""

    definition: Definition | None  # If there are faults, it is None, or lacks the faulty parts.
    faults: list[Fault]
    models: list[tuple[KeyPath, Model]]
    refs: list[Reference]
    canonical: str  # Its meaning in one fixed form, for the content digest.


def parts_of(registry: Registry, model: type) -> dict[str, type[Part]]:
    """Return the parts that a model may have, by key. Only a `Composite` has any."""
    return registry.strategies.get(model.family, {}) if issubclass(model, Composite) else {}


def check_definition(registry: Registry, section: str, id: str, table: TomlTable) -> CheckedDefinition:
    model: type[Definition] = registry.sections[section]
    family, known = parts_of(registry, model), [key for key in field_types(model) if key not in FILLED_IN]
    faults: list[Fault] = []
    refs: list[Reference] = []

    def attempt(model: type[Model], value: object, key_path: KeyPath) -> Model | None:
        checked, found = validate(model, value, registry)
        if found:
            faults.extend(((*key_path, *keys), message) for keys, message in found)
            refs.extend(_written_refs(value, FieldType(model), key_path, registry))
        return checked

    fields: TomlTable = {"id": id, "section": section.removeprefix(GAME_PREFIX)}
    for key, value in table.items():
        if key in known:
            fields[key] = value
        elif len(faults) >= MAX_FAULTS_IN_TABLE:
            continue
        elif key not in family:
            faults.append(((key,), f"unknown key.{suggest(key, [*known, *family, *Layering.model_fields])}"))
        elif value is not False and (part := attempt(family[key], _flag(family[key], value), (key,))):
            fields.setdefault("parts", {})[family[key].key] = part
    definition = attempt(model, fields, ())
    found = ModelWalk(definition or fields.get("parts"))
    whole = definition if isinstance(definition, Definition) else None
    return CheckedDefinition(whole, faults, found.models, refs + found.refs, ascii(found.canonical))


def _flag(part: type[Part], value: object) -> object:
    """Read `key = true` as an empty table, if the part has no required field."""
    return {} if value is True and not any(field.is_required() for field in part.model_fields.values()) else value


def written_references(registry: Registry, section: str, table: TomlTable) -> Iterator[Reference]:
    """Yield the references in a table as it is written, which need not be a whole definition."""
    model = registry.sections[section]
    types = FieldType(model).fields({}, registry)
    types = types | {key: _written_type(part) for key, part in parts_of(registry, model).items()}
    for key, value in table.items():
        if key in types:
            yield from _written_refs(value, types[key], (key,), registry)


def _written_type(part: type[Part]) -> FieldType:
    """Return the type of what a pack writes for a part. One whose only field is `value` is written as that value."""
    fields = field_types(part)
    return fields["value"][1] if fields.keys() == {"value"} else FieldType(part)


def _written_refs(value: object, field_type: FieldType, keys: KeyPath, registry: Registry) -> Iterator[Reference]:
    """Yield the references in a table that failed validation, so that they are checked in the same run."""
    if isinstance(value, str):
        if (ref := field_type.ref or field_type.shorthand.ref) and value not in field_type.literals:
            yield keys, ref, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _written_refs(item, field_type.item(index), (*keys, index), registry)
    elif isinstance(value, dict):
        fields = field_type.fields(value, registry)
        for key, item in value.items():
            yield from _written_refs(key, field_type.keys, (*keys, key), registry)
            yield from _written_refs(item, fields.get(key, field_type.values), (*keys, key), registry)
