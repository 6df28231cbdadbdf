"""Merges the raw tables of each definition: later packs over earlier ones, and a child over what it inherits.

Both use one merge. Tables merge key by key, and anything else replaces what was there, except that `{ append = [...] }`
adds to a list, and a table that names another effect (or the like) starts afresh.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, StrictBool

from mud.content.files import Source
from mud.content.line_numbers import KeyPath, format_key_path
from mud.content.model import Model
from mud.content.packs import Pack
from mud.content.problems import Problem, ProblemCollector
from mud.core.errors import suggest
from mud.core.registry import Registry

MAX_ANCESTORS = 16
TomlTable = dict[str, Any]
DefinitionKey = tuple[type, str]  # A model and an id.


class Layering(Model):
    """Any definition may have these keys."""

    inherit: str | None = None
    """The id of a definition to start from."""
    abstract: StrictBool = False
    """A template, which is only inherited from."""
    override: StrictBool = False
    """Throws away what earlier packs say of this id. Otherwise the table extends it."""
    without: Annotated[tuple[str, ...], Field(max_length=64)] = ()
    """Keys to drop from what is extended or inherited, such as `"stats.armour"`."""


_LAYERING = {"inherit": str, "abstract": bool, "override": bool, "without": list}
_TYPE_NAMES = {str: "an id in quotes", bool: "true or false", list: "a list of keys in quotes"}


@dataclass(frozen=True)
class Layer:
    """One `[section.id]` table in one file."""

    pack: Pack
    source: Source
    section: str
    id: str

    @property
    def table(self) -> TomlTable:
        table: TomlTable = self.source.data[self.section][self.id]
        return table

    def problem(self, keys: Sequence[str | int], message: str) -> Problem:
        key_path = (self.section, self.id, *keys)
        return self.source.problem(key_path, f"{format_key_path(key_path)}: {message}")


@dataclass(frozen=True)
class MergedDefinition:
    """One definition's merged table, with the layers that it came from."""

    layers: tuple[Layer, ...]  # The oldest ancestor's first.
    fields: TomlTable

    @property
    def section(self) -> str:
        return self.layers[-1].section

    def newest(self) -> "MergedDefinition":
        """Keep only the last pack's layers, so that a clash with earlier packs is reported in that one."""
        return MergedDefinition(
            tuple(layer for layer in self.layers if layer.pack is self.layers[-1].pack), self.fields
        )

    def was_written_by(self, pack: Pack, keys: Sequence[str | int]) -> bool:
        """Return whether one of a pack's layers wrote the value at these keys."""
        keys = _keys_as_written(self.fields, keys)
        return any(each.pack is pack and _own_keys(each.table, self.fields, keys) is not None for each in self.layers)

    def problem(self, keys: Sequence[str | int], message: str) -> Problem:
        """Make a problem in the layer that wrote the value, so that a parent's fault is reported only once."""
        keys = _keys_as_written(self.fields, keys)
        for layer in reversed(self.layers):
            if (own := _own_keys(layer.table, self.fields, keys)) is not None:
                return layer.problem(own, message)
        return self.layers[-1].problem(keys, message)


def _keys_as_written(value: Any, keys: Sequence[str | int]) -> KeyPath:
    """Leave out the keys that the file does not have, such as the field that a shorthand fills."""
    kept = []
    for key in keys:
        if _holds(value, key):
            kept.append(key)
            value = value.split("\n")[int(key)] if isinstance(value, str) else value[key]
    return tuple(kept)


def _holds(value: Any, key: str | int) -> bool:
    if isinstance(value, str):
        return isinstance(key, int) and "\n" in value and 0 <= key <= value.count("\n")
    if isinstance(value, list):
        return isinstance(key, int) and 0 <= key < len(value)
    return isinstance(value, dict) and key in value


def _own_keys(own: Any, merged: Any, keys: KeyPath) -> KeyPath | None:
    """Return the path to a merged value within one layer, or None if that layer did not write it."""
    if not keys or isinstance(own, str):
        return keys
    key, spelled = keys[0], keys[:1]
    if _appends(own) and isinstance(key, int):
        own, key = own["append"], key - (len(merged) - len(own["append"]))
        spelled = ("append", key)
    if not _holds(own, key) or not _holds(merged, keys[0]):
        return None
    rest = _own_keys(own[key], merged[keys[0]], keys[1:])
    return None if rest is None else (*spelled, *rest)


def _appends(value: object) -> bool:
    return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("append"), list)


def merge(old: Any, new: Any, choosers: Collection[str]) -> Any:
    """Lay `new` over `old`. `choosers` are the keys that pick a strategy, such as `do`."""
    if _appends(new):
        return [*(old if isinstance(old, list) else [] if old is None else [old]), *new["append"]]
    if not isinstance(new, dict):
        return new
    if not isinstance(old, dict) or any(key in old and key in new and old[key] != new[key] for key in choosers):
        old = {}
    return old | {key: merge(old.get(key), value, choosers) for key, value in new.items()}


def _without(table: TomlTable, path: str) -> TomlTable | None:
    """Return the table without the value at a dotted path, or None if there is no such value."""
    key, _, rest = path.partition(".")
    if not rest:
        return {name: value for name, value in table.items() if name != key} if key in table else None
    inner = _without(table[key], rest) if isinstance(table.get(key), dict) else None
    return None if inner is None else table | {key: inner}


class DefinitionMerger:
    """Gathers the layers of every definition in the packs. Iterating it yields each one merged."""

    def __init__(self, registry: Registry, packs: Sequence[Pack], problems: ProblemCollector) -> None:
        self._sections = registry.sections
        self._choosers = {key for family in registry.strategies if (key := getattr(family, "chosen_by", None))}
        self._problems = problems
        self.unparsed_words = frozenset(word for pack in packs for word in pack.unparsed_words)
        self._layers: dict[DefinitionKey, list[Layer]] = {}
        self._ids: defaultdict[type, set[str]] = defaultdict(set)
        self.declared: dict[DefinitionKey, str] = {}  # The section of each id that a reference may name.
        for pack in packs:
            self._add_pack(pack)
        for definition_key, layers in self._layers.items():
            if not _latest_value(layers, "abstract"):
                self.declared[definition_key] = layers[-1].section

    def __iter__(self) -> Iterator[tuple[DefinitionKey, MergedDefinition]]:
        for definition_key in self._layers:
            if (layers := self._lineage(definition_key)) is not None:
                merged = self._flatten(layers)
                if definition_key in self.declared:
                    yield definition_key, merged

    def _add_pack(self, pack: Pack) -> None:
        own: dict[DefinitionKey, Layer] = {}
        for layer in (layer for source in pack.sources for layer in self._tables(pack, source)):
            definition_key = self._sections[layer.section], layer.id
            earlier = self._layers.get(definition_key, [])
            if definition_key in own or (earlier and earlier[-1].section != layer.section):
                first = earlier[-1].problem((), "")
                message = f"the id is taken by [{earlier[-1].section}.{layer.id}] at {first.file}:{first.line}"
                self._problems.add(layer.problem((), message))
                continue
            if layer.table.get("override") is True and not earlier:
                message = f"no earlier pack defines it.{self._suggest_id(*definition_key)}"
                self._problems.add(layer.problem(["override"], message))
            if layer.table.get("abstract") is True and earlier and not _latest_value(earlier, "abstract"):
                message = "an earlier pack defines it, and rules or saves may need it, so it cannot become a template"
                self._problems.add(layer.problem(["abstract"], message))
                continue
            own[definition_key] = layer
            self._ids[definition_key[0]].add(layer.id)
            self._layers[definition_key] = [layer] if layer.table.get("override") is True else [*earlier, layer]

    def _tables(self, pack: Pack, source: Source) -> Iterator[Layer]:
        for section, tables in source.data.items():
            if section not in self._sections:
                hint = suggest(section, self._sections) or f" There are: {', '.join(sorted(self._sections))}."
                self._problems.add(source.problem([section], f'unknown section "{section}".{hint}'))
                continue
            for id, table in tables.items() if isinstance(tables, dict) else [("", None)]:
                if not isinstance(table, dict):
                    self._problems.add(source.problem([section, id], f"start each definition with [{section}.ID]"))
                elif not re.fullmatch(r"[\w-]{1,60}", id):
                    self._problems.add(source.problem([section, id], 'an id is 1 to 60 letters, digits, "_" or "-"'))
                else:
                    layer = Layer(pack, source, section, id)
                    self._problems.extend(_mistyped_layering_keys(layer))
                    yield layer

    def _suggest_id(self, model: type, id: str) -> str:
        return self._problems.suggest(id, self._ids[model], among=model)

    def _lineage(self, definition_key: DefinitionKey) -> list[Layer] | None:
        """Return the ancestors' layers and then the definition's own, or None if its inheritance is broken."""
        model, ids, layers = definition_key[0], [definition_key[1]], list(self._layers[definition_key])
        while heir := _latest_layer_with(self._layers[model, ids[-1]], "inherit"):
            parent = heir.table["inherit"]
            if not isinstance(parent, str) or (parent in self.unparsed_words and (model, parent) not in self._layers):
                return None
            if (model, parent) not in self._layers:
                message = f'unknown id "{parent}".{self._suggest_id(model, parent)}'
            elif parent in ids:
                cycle = ids[ids.index(parent) :]
                if parent != min(cycle):  # Each member finds the same cycle; one tells of it.
                    return None
                message = f"inheritance goes round in a cycle: {' -> '.join([*cycle, parent])}"
            elif len(ids) > MAX_ANCESTORS:
                message = f"a definition may have {MAX_ANCESTORS} ancestors at most"
            else:
                ids.append(parent)
                layers[:0] = self._layers[model, parent]
                continue
            self._problems.add(heir.problem(["inherit"], message))
            return None
        return layers

    def _flatten(self, layers: list[Layer]) -> MergedDefinition:
        fields: TomlTable = {}
        for layer in layers:
            paths = layer.table.get("without")
            for index, path in enumerate(paths if isinstance(paths, list) else ()):
                if (rest := _without(fields, str(path))) is None:
                    message = f'there is no "{path}" to drop.{self._problems.suggest(str(path), fields, layer.id)}'
                    self._problems.add(layer.problem(["without", index], message))
                else:
                    fields = rest
            own = {key: value for key, value in layer.table.items() if key not in _LAYERING}
            fields = fields | {key: merge(fields.get(key), value, self._choosers) for key, value in own.items()}
        return MergedDefinition(tuple(layers), fields)


def _mistyped_layering_keys(layer: Layer) -> Iterator[Problem]:
    for key, expected in _LAYERING.items():
        if key in layer.table and not isinstance(layer.table[key], expected):
            yield layer.problem([key], f"must be {_TYPE_NAMES[expected]}")


def _latest_layer_with(layers: list[Layer], key: str) -> Layer | None:
    return next((layer for layer in reversed(layers) if key in layer.table), None)


def _latest_value(layers: list[Layer], key: str) -> bool:
    layer = _latest_layer_with(layers, key)
    return layer is not None and layer.table[key] is True
