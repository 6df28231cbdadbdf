"""Writes the pack reference: Markdown tables of every key that a pack can write, made from a Registry's models."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from mud.content.checking import parts_of
from mud.content.field_types import FieldType
from mud.content.introspection import every_model, field_doc, has_shorthand, members_of, model_doc, written_fields
from mud.content.layering import Layering
from mud.content.model import Definition, Part, Strategy, TypeName
from mud.content.packs import Manifest
from mud.core.naming import stable_name
from mud.core.registry import Registry

_OPENING = """\
# Pack reference

Every key that a pack can write. `mud pack reference` prints this page from the game's own models, with any plugins'
keys included. [Building](building.md) is the tutorial.

| Value | Is written as |
|---|---|
| duration | Ticks (`30`) or seconds (`"1.5s"`). There are 20 ticks in a second. |
| span | `[low, high]`, both included, or one number. |
| colour | `"#ff8800"` |
| *kind* id | The id of any class, monster, person, fixture or item. |
"""


def reference(registry: Registry) -> str:
    models = every_model(registry)
    blocks = [
        _OPENING.strip(),
        "## The manifest",
        *_describe_model(Manifest),
        "## Every definition",
        *_describe_model(Layering),
    ]
    for model in (model for model in models if issubclass(model, Definition)):
        sections = (f"`[{name}.ID]`" for name, other in sorted(registry.sections.items()) if other is model)
        blocks += [f"## {_title(model)}", ", ".join(sections), *_describe_model(model)]
        for key, part in sorted(parts_of(registry, model).items()):
            blocks += [f"### {_title(model)}: `{key}`", *_describe_part(key, part)]
    for family in sorted((model for model in models if _is_family(model)), key=_title):
        assert issubclass(family, Strategy)
        usage = f'Written as `{{ {family.chosen_by} = "NAME", ... }}`, or as `"NAME"` if it needs no other key.'
        blocks += [f"## {_title(family)}", usage, *_describe_model(family)]
        for key, member in members_of(registry, family).items():
            blocks += [f"### {_title(family)}: `{key}`", *_describe_model(member, leaving_out=family)]
    blocks.append("## Other tables")
    for table in sorted((model for model in models if not issubclass(model, Definition | Strategy | Part)), key=_title):
        blocks += [f"### {_title(table)}", *_describe_model(table)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _is_family(model: type) -> bool:
    return issubclass(model, Strategy) and not model.key


def _title(model: type) -> str:
    return stable_name(model).replace("_", " ").capitalize()


def _describe_part(key: str, part: type[Part]) -> list[str]:
    fields = list(written_fields(part).values())
    if not fields:
        return [model_doc(part), f"Written as `{key} = true`."]
    if len(fields) == 1 and has_shorthand(part):
        name, field_type = fields[0]
        return [model_doc(part), f"Value: {_describe_type(field_type)}. {field_doc(part, name)}".strip()]
    return _describe_model(part)


def _describe_model(model: type[BaseModel], leaving_out: type[BaseModel] | None = None) -> list[str]:
    rows = [
        f"| `{key}` | {_describe_type(field_type)} | {_default(model.model_fields[name])} "
        f"| {_cell(field_doc(model, name))} |"
        for key, (name, field_type) in written_fields(model).items()
        if not (leaving_out and name in leaving_out.model_fields)
    ]
    header = ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
    return [model_doc(model), "\n".join([*header, *rows]) if rows else ""]


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, Strategy):
        value = value.key
    if value in (None, "", (), {}) or isinstance(value, BaseModel):
        return ""
    return _cell(f"`{json.dumps(value, ensure_ascii=False, default=lambda _: '...')}`")


def _describe_type(field_type: FieldType) -> str:
    return " or ".join(dict.fromkeys(word for option in field_type.options for word in _describe_option(*option)))


def _describe_option(bare: Any, marks: tuple[Any, ...]) -> Iterator[str]:
    field_type = FieldType(bare, marks=marks)
    if called := next((mark for mark in marks if isinstance(mark, TypeName)), None):
        yield called.name
    elif get_origin(bare) is Literal:
        yield from (f"`{json.dumps(word)}`" for word in get_args(bare))
    elif field_type.models:
        yield f"[{_title(bare).lower()}](#{_title(bare).lower().replace(' ', '-')})"
    elif field_type.item(0).options:
        yield f"list of {_describe_type(field_type.item(0))}"
    elif field_type.values.options:
        yield f"table of {_describe_type(field_type.keys)} = {_describe_type(field_type.values)}"
    elif bare is str:
        yield f"*{field_type.ref.section.replace('_', ' ')}* id" if field_type.ref else "text"
    elif bare is bool:
        yield "true or false"
    elif bare in (int, float):
        yield f"number {field_type.bounds}".strip()
    elif bare is not type(None):
        yield "anything"
