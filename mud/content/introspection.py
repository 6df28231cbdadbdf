"""Lists the models that packs can write, and their docstrings, for the pack reference and the JSON Schema."""

import ast
import inspect
import textwrap
from functools import cache
from itertools import pairwise

from pydantic import BaseModel

from mud.content.checking import FILLED_IN, parts_of
from mud.content.field_types import FieldType, field_types
from mud.content.model import Definition, Strategy
from mud.core.registry import Registry


def model_doc(model: type) -> str:
    """Return a model's own docstring, with each paragraph on one line."""
    return "\n\n".join(" ".join(part.split()) for part in (vars(model).get("__doc__") or "").split("\n\n"))


def field_doc(model: type[BaseModel], field: str) -> str:
    """Return the docstring under a field. Python discards it, so it is read from the source."""
    notes = (_field_docs(base).get(field) for base in model.__mro__ if issubclass(base, BaseModel))
    return model.model_fields[field].description or next(filter(None, notes), "")


@cache
def _field_docs(model: type) -> dict[str, str]:
    try:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(model))).body
    except (OSError, TypeError, SyntaxError):  # A plugin may come without its source.
        return {}
    notes = {}
    for pair in pairwise(ast.iter_child_nodes(tree)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=field)), ast.Expr(value=ast.Constant(value=str(note))):
                notes[field] = " ".join(note.split())
    return notes


def written_fields(model: type[BaseModel]) -> dict[str, tuple[str, FieldType]]:
    """Return the fields that a pack may write, leaving out those that the loader fills in."""
    hidden = FILLED_IN if issubclass(model, Definition) else ()
    return {key: field for key, field in field_types(model).items() if key not in hidden}


def members_of(registry: Registry, model: type) -> dict[str, type[Strategy]]:
    """Return the members of a family of strategies, by key. Any other model has none."""
    return dict(sorted(registry.strategies.get(model, {}).items())) if issubclass(model, Strategy) else {}


def has_shorthand(model: type[BaseModel]) -> bool:
    """Return whether a model may also be written as a bare value instead of a table."""
    return any(each.info.mode == "before" for each in model.__pydantic_decorators__.model_validators.values())


def every_model(registry: Registry) -> list[type[BaseModel]]:
    """Return every model that a pack can write, at any depth, with the sections first."""
    models = list(dict.fromkeys(model for _, model in sorted(registry.sections.items())))
    for model in models:
        inner = [found for _, field_type in written_fields(model).values() for found in _models_in(field_type)]
        for found in (*inner, *members_of(registry, model).values(), *parts_of(registry, model).values()):
            if found not in models:
                models.append(found)
    return models


def _models_in(field_type: FieldType) -> list[type[BaseModel]]:
    return (
        [*field_type.models, *_models_in(field_type.item(0)), *_models_in(field_type.values)]
        if field_type.options
        else []
    )
