"""Merges the raw tables of each definition: later packs over earlier ones, and a child over what it inherits.

Both use one merge. Tables merge key by key, and anything else replaces what was there, except that `{ append = [...] }`
adds to a list, and a table that names another effect (or the like) starts afresh.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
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
_ID = re.compile(r"[\w-]{1,60}")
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


@dataclass(frozen=True, eq=False, slots=True)
class Layer:
    """One `[section.id]` table in one file. The loads that share a file share its layers."""

    place: int  # Of its pack, in the order of loading.
    source: Source
    section: str
    id: str
    table: TomlTable

    def problem(self, keys: Sequence[str | int], message: str) -> Problem:
        key_path = (self.section, self.id, *keys)
        return self.source.problem(key_path, f"{format_key_path(key_path)}: {message}")


class MergedDefinition:
    """One definition: the layers that it comes from, and the table that they merge into."""

    def __init__(self, layers: tuple[Layer, ...], choosers: frozenset[str]) -> None:
        self.layers = layers  # The oldest ancestor's first.
        self.section, self.id = layers[-1].section, layers[-1].id
        self.choosers = choosers

    @cached_property
    def fields(self) -> TomlTable:
        return flatten(self.layers, self.choosers)

    def was_written_by(self, place: int, keys: Sequence[str | int]) -> bool:
        """Return whether a layer of the pack at this place wrote the value at these keys."""
        keys = _keys_as_written(self.fields, keys)
        own = (layer for layer in self.layers if layer.place == place)
        return any(_own_keys(layer.table, self.fields, keys) is not None for layer in own)

    def problem(self, keys: Sequence[str | int], message: str) -> Problem:
        """Make a problem in the layer that wrote the value, so that a parent's fault is reported only once."""
        return self._problem_among(self.layers, keys, message)

    def newest_problem(self, keys: Sequence[str | int], message: str) -> Problem:
        """Make a problem in the last pack's layers, so that a clash with earlier packs is reported in that one."""
        return self._problem_among([each for each in self.layers if each.place == self.layers[-1].place], keys, message)

    def _problem_among(self, layers: Sequence[Layer], keys: Sequence[str | int], message: str) -> Problem:
        keys = _keys_as_written(self.fields, keys)
        for layer in reversed(layers):
            if (own := _own_keys(layer.table, self.fields, keys)) is not None:
                return layer.problem(own, message)
        return layers[-1].problem(keys, message)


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
    if not isinstance(new, dict):
        return new
    if _appends(new):
        return [*(old if isinstance(old, list) else [] if old is None else [old]), *new["append"]]
    if not isinstance(old, dict) or any(key in old and key in new and old[key] != new[key] for key in choosers):
        old = {}
    return _merge_keys(old, new, choosers)


def _merge_keys(old: TomlTable, new: TomlTable, choosers: Collection[str]) -> TomlTable:
    merged = old | new
    for key, value in new.items():
        if isinstance(value, dict):
            merged[key] = merge(old.get(key), value, choosers)
    return merged


def flatten(layers: Sequence[Layer], choosers: Collection[str], problems: ProblemCollector | None = None) -> TomlTable:
    """Merge layers into one table. A `without` that finds nothing to drop is added to `problems`."""
    fields: TomlTable = {}
    for layer in layers:
        paths = layer.table.get("without")
        for index, path in enumerate(paths if isinstance(paths, list) else ()):
            if (rest := _without(fields, str(path))) is not None:
                fields = rest
            elif problems:
                message = f'there is no "{path}" to drop.{problems.suggest(str(path), fields, layer.id)}'
                problems.add(layer.problem(["without", index], message))
        fields = _merge_keys(fields, layer.table, choosers)
        for key in _LAYERING:
            fields.pop(key, None)
    return fields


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
        self._choosers = frozenset(key for family in registry.strategies if (key := getattr(family, "chosen_by", None)))
        self._problems = problems
        self.unparsed_words = frozenset(word for pack in packs for word in pack.unparsed_words)
        self._layers: dict[DefinitionKey, list[Layer]] = {}
        self._ids: defaultdict[type, set[str]] = defaultdict(set)
        self.declared: dict[DefinitionKey, str] = {}  # The section of each id that a reference may name.
        sections = frozenset(self._sections)
        for place, pack in enumerate(packs):
            self._add_pack([_read_layers(place, source, sections) for source in pack.sources])
        for definition_key, layers in self._layers.items():
            if not _latest_value(layers, "abstract"):
                self.declared[definition_key] = layers[-1].section

    def __iter__(self) -> Iterator[tuple[DefinitionKey, MergedDefinition]]:
        for definition_key in self._layers:
            if (layers := self._lineage(definition_key)) is not None:
                if any("without" in layer.table for layer in layers):
                    flatten(layers, self._choosers, self._problems)
                if definition_key in self.declared:
                    yield definition_key, MergedDefinition(tuple(layers), self._choosers)

    def _add_pack(self, files: list[tuple[list[Layer], set[Problem]]]) -> None:
        self._problems.extend(problem for _, problems in files for problem in problems)
        own: set[DefinitionKey] = set()
        for layer in (layer for layers, _ in files for layer in layers):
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
            own.add(definition_key)
            self._ids[definition_key[0]].add(layer.id)
            self._layers[definition_key] = [layer] if layer.table.get("override") is True else [*earlier, layer]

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


@lru_cache(256)
def _read_layers(place: int, source: Source, sections: frozenset[str]) -> tuple[list[Layer], set[Problem]]:
    """Return a file's layers, and the problems in its headings and layering keys."""
    layers: list[Layer] = []
    problems = ProblemCollector()
    for section, tables in source.data.items():
        if section not in sections:
            hint = suggest(section, sections) or f" There are: {', '.join(sorted(sections))}."
            problems.add(source.problem([section], f'unknown section "{section}".{hint}'))
            continue
        for id, table in tables.items() if isinstance(tables, dict) else [("", None)]:
            if not isinstance(table, dict):
                problems.add(source.problem([section, id], f"start each definition with [{section}.ID]"))
            elif not _ID.fullmatch(id):
                problems.add(source.problem([section, id], 'an id is 1 to 60 letters, digits, "_" or "-"'))
            else:
                layers.append(layer := Layer(place, source, section, id, table))
                problems.extend(_mistyped_layering_keys(layer))
    return layers, problems.problems


def _mistyped_layering_keys(layer: Layer) -> Iterator[Problem]:
    for key, expected in _LAYERING.items():
        if key in layer.table and not isinstance(layer.table[key], expected):
            yield layer.problem([key], f"must be {_TYPE_NAMES[expected]}")


def _latest_layer_with(layers: list[Layer], key: str) -> Layer | None:
    for layer in reversed(layers):
        if key in layer.table:
            return layer
    return None


def _latest_value(layers: list[Layer], key: str) -> bool:
    layer = _latest_layer_with(layers, key)
    return layer is not None and layer.table[key] is True
