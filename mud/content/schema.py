"""JSON Schemas for editors, made from the models of a Registry.

They describe files as they are written, so no key is required: it may be inherited. What is missing, whether ids
exist, and all else that spans definitions is left to `mud check`.
"""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, NoDefault, models_json_schema

from mud.content.checking import parts_of
from mud.content.introspection import every_model, field_doc, has_shorthand, members_of, model_doc, written_fields
from mud.content.layering import Layering
from mud.content.model import Definition, Strategy
from mud.content.packs import Manifest
from mud.core.registry import Registry

Schema = dict[str, Any]


class _AsWritten(GenerateJsonSchema):
    """Pydantic's schema generator, adjusted to describe TOML as packs write it."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def get_default_value(self, schema: Any) -> Any:
        default = super().get_default_value(schema)
        return default if isinstance(default, str | int) else NoDefault

    def nullable_schema(self, schema: Any) -> Schema:
        return self.generate_inner(schema["schema"])  # TOML has no null.

    def tuple_schema(self, schema: Any) -> Schema:
        listed = super().tuple_schema(schema)
        if "items" not in listed:
            return listed
        return {"anyOf": [listed, _table({"append": {"type": "array", "items": listed["items"]}})]}

    def function_before_schema(self, schema: Any) -> Schema:
        full = super().function_before_schema(schema)
        if schema.get("json_schema_input_schema") or "properties" in full:
            return full
        return {"anyOf": [full, {"not": {"type": "object"}}]}  # A shorthand that does not say what it takes.


def _table(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def manifest_schema() -> Schema:
    schema = Manifest.model_json_schema()
    _describe(schema, Manifest)
    return {"$schema": GenerateJsonSchema.schema_dialect, **schema}


def content_schema(registry: Registry) -> Schema:
    models: list[type[BaseModel]] = [*every_model(registry), Layering]
    found, top = models_json_schema([(model, "validation") for model in models], schema_generator=_AsWritten)
    refs = {model: ref for (model, _), ref in found.items()}
    names = {model: ref["$ref"].rpartition("/")[2] for model, ref in refs.items()}
    tables = top["$defs"]
    for model in models:
        _describe(tables[names[model]], model)
        tables[names[model]].pop("required", None)
    for model in models:
        table = tables[names[model]]
        if issubclass(model, Definition):
            table["properties"] |= tables[names[Layering]]["properties"]
            for key, part in sorted(parts_of(registry, model).items()):
                table["properties"][key] = {"description": model_doc(part), "anyOf": [refs[part], {"type": "boolean"}]}
        elif members := members_of(registry, model):
            tables[names[model]] = {"anyOf": [{"enum": list(members)}, *(refs[each] for each in members.values())]}
        elif issubclass(model, Strategy) and model.key:
            table["properties"][model.chosen_by] = {"const": model.key, "description": model_doc(model)}
        if has_shorthand(model):
            tables[names[model]] = {"anyOf": [tables[names[model]], _shorthand(table)]}
    sections = {
        name: {"type": "object", "additionalProperties": refs[model]}
        for name, model in sorted(registry.sections.items())
    }
    return {"$schema": GenerateJsonSchema.schema_dialect, **_table(sections), "$defs": tables}


def _describe(table: Schema, model: type[BaseModel]) -> None:
    table["properties"] = {
        key: table["properties"][key] | ({"description": note} if (note := field_doc(model, name)) else {})
        for key, (name, _) in written_fields(model).items()
    }


def _shorthand(table: Schema) -> Schema:
    """Return the schema of a model's short form: its only field, or else anything that is not a table."""
    fields: list[Schema] = list(table.get("properties", {}).values())
    return fields[0] if len(fields) == 1 else {"not": {"type": "object"}}
