"""Makes one definition from its table, or says all that is wrong with the table."""

from dataclasses import dataclass
from typing import Any, TypeVar

from mud.content.drafts import Layering, Table
from mud.content.explain import validate
from mud.content.lines import Keys
from mud.content.model import Composite, Definition, Fault, Model, Part
from mud.content.shapes import Shape, contents, shapes_of
from mud.core.component import Ref
from mud.core.errors import suggest
from mud.core.registry import Registry

M = TypeVar("M", bound=Model)
FILLED_IN = ("id", "section", "parts")
_ANY = Shape()


@dataclass(frozen=True)
class Checked:
    definition: Definition | None  # None if there are faults.
    faults: list[Fault]
    models: list[tuple[Keys, Model]]
    refs: list[tuple[Keys, Ref, str]]


def check(registry: Registry, section: str, id: str, table: Table) -> Checked:
    model: type[Definition] = registry.sections[section]
    family = registry.strategies.get(model.family, {}) if issubclass(model, Composite) else {}
    known = [key for key in shapes_of(model) if key not in FILLED_IN]
    faults: list[Fault] = []
    fields, parts = {"id": id, "section": section}, {}
    for key, value in table.items():
        if key in known:
            fields[key] = value
        elif key not in family:
            faults.append(((key,), f"unknown key.{suggest(key, [*known, *family, *Layering.model_fields])}"))
        elif value is not False and (part := _validate(registry, family[key], _flag(family[key], value), faults, key)):
            parts[key] = part
    sorted_parts = {"parts": dict(sorted(parts.items()))} if parts else {}
    definition = _validate(registry, model, fields | sorted_parts, faults)
    found = list(contents(definition or parts, _ANY))
    return Checked(
        None if faults else definition,
        faults,
        [(keys, thing) for keys, thing in found if isinstance(thing, Model)],
        [(keys, *thing) for keys, thing in found if not isinstance(thing, Model)],
    )


def _flag(part: type[Part], value: object) -> object:
    """`true` is a part with nothing more to say."""
    return {} if value is True and not any(field.is_required() for field in part.model_fields.values()) else value


def _validate(registry: Registry, model: type[M], value: Any, faults: list[Fault], *way: str) -> M | None:
    checked, found = validate(model, value, registry)
    faults += (((*way, *keys), message) for keys, message in found)
    return checked
