"""The reference tables of every key that a pack can write, as Markdown, made from the models of a Registry."""

import json
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from mud.content.checking import parts_of
from mud.content.drafts import Layering
from mud.content.model import Called, Definition, Part, Strategy
from mud.content.notes import every_model, has_shorthand, members_of, note_of, note_on, written_fields
from mud.content.packs import Manifest
from mud.content.shapes import Shape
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
    blocks = [_OPENING.strip(), "## The manifest", *_page(Manifest), "## Every definition", *_page(Layering)]
    for model in (model for model in models if issubclass(model, Definition)):
        sections = (f"`[{name}.ID]`" for name, other in sorted(registry.sections.items()) if other is model)
        blocks += [f"## {_title(model)}", ", ".join(sections), *_page(model)]
        for key, part in sorted(parts_of(registry, model).items()):
            blocks += [f"### {_title(model)}: `{key}`", *_part(key, part)]
    for family in sorted((model for model in models if _is_family(model)), key=_title):
        assert issubclass(family, Strategy)
        usage = f'Written as `{{ {family.chosen_by} = "NAME", ... }}`, or as `"NAME"` if it needs no other key.'
        blocks += [f"## {_title(family)}", usage, *_page(family)]
        for key, member in members_of(registry, family).items():
            blocks += [f"### {_title(family)}: `{key}`", *_page(member, leaving_out=family)]
    blocks.append("## Other tables")
    for table in sorted((model for model in models if not issubclass(model, Definition | Strategy | Part)), key=_title):
        blocks += [f"### {_title(table)}", *_page(table)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _is_family(model: type) -> bool:
    return issubclass(model, Strategy) and not model.key


def _title(model: type) -> str:
    return stable_name(model).replace("_", " ").capitalize()


def _part(key: str, part: type[Part]) -> list[str]:
    fields = list(written_fields(part).values())
    if not fields:
        return [note_of(part), f"Written as `{key} = true`."]
    if len(fields) == 1 and has_shorthand(part):
        name, shape = fields[0]
        return [note_of(part), f"Value: {_words(shape)}. {note_on(part, name)}".strip()]
    return _page(part)


def _page(model: type[BaseModel], leaving_out: type[BaseModel] | None = None) -> list[str]:
    rows = [
        f"| `{key}` | {_words(shape)} | {_default(model.model_fields[name])} | {_cell(note_on(model, name))} |"
        for key, (name, shape) in written_fields(model).items()
        if not (leaving_out and name in leaving_out.model_fields)
    ]
    return [note_of(model), "\n".join(["| Key | Value | Default | Meaning |", "|---|---|---|---|", *rows] * bool(rows))]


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


def _words(shape: Shape) -> str:
    return " or ".join(dict.fromkeys(word for option in shape.options for word in _option(*option)))


def _option(bare: Any, marks: tuple[Any, ...]) -> Iterator[str]:
    shape = Shape(bare, marks=marks)
    if called := next((mark for mark in marks if isinstance(mark, Called)), None):
        yield called.name
    elif get_origin(bare) is Literal:
        yield from (f"`{json.dumps(word)}`" for word in get_args(bare))
    elif shape.models:
        yield f"[{_title(bare).lower()}](#{_title(bare).lower().replace(' ', '-')})"
    elif shape.item(0).options:
        yield f"list of {_words(shape.item(0))}"
    elif shape.values.options:
        yield f"table of {_words(shape.keys)} = {_words(shape.values)}"
    elif bare is str:
        yield f"*{shape.ref.section.replace('_', ' ')}* id" if shape.ref else "text"
    elif bare is bool:
        yield "true or false"
    elif bare in (int, float):
        yield f"number {shape.bounds}".strip()
    elif bare is not type(None):
        yield "anything"
