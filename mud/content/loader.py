"""Loads packs into a Catalog, or raises `Problems` with everything that is wrong with them.

The stages are: read the files, merge the packs, inherit, check each table, check references, and ask each model for its
faults. A stage goes on with whatever the last one left sound, so that one run reports as much as can be known.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.checking import CheckedDefinition, check_definition
from mud.content.files import parse_source
from mud.content.layering import DefinitionKey, DefinitionMerger, MergedDefinition
from mud.content.model import Finding
from mud.content.newer_ids import leave_ids_to_older_packs
from mud.content.packs import Pack, unmet_needs
from mud.content.problems import Problem, ProblemCollector, Problems
from mud.content.shadowed_names import read_pack_for
from mud.content.shorter_descent import fit_to_shorter_descent
from mud.core.errors import suggest
from mud.core.naming import stable_name
from mud.core.registry import Registry
from mud.core.reserved_names import GAME_PREFIX

MAX_DEFINITIONS = 20_000
MAX_RENAMES = 100  # Of one id, in a row.
MAX_DEFINITION, MAX_CONTENT = 64 * 1024, 16 * 1024 * 1024  # In characters, once inheritance is spelled out.
KnownIds = dict[str, set[str]]  # The ids that each kind of `Ref` may name.


@dataclass(frozen=True)
class _RegistryKey:
    """A cache key that is equal for any two registries that read packs alike, so their games share a Catalog."""

    vocabulary: tuple[object, ...]
    registry: Registry = field(compare=False)


def load_catalog(
    registry: Registry, packs: Sequence[Path], text: str = "", plugins: Sequence[str] | None = ()
) -> Catalog:
    """Load `packs` in order, and then the TOML in `text`. `plugins` names those that filled the registry, if known."""
    read = [read_pack_for(registry, folder) for folder in packs]
    if text:
        read.append(Pack(None, None, (parse_source("<text>", text),)))
    if unmet := list(unmet_needs(read, plugins)):  # The definitions would only echo what is missing.
        raise Problems([*unmet, *(problem for pack in read for problem in pack.problems)])
    members = (member for family in registry.strategies.values() for member in family.values())
    return _assemble(
        _RegistryKey((*registry.sections.items(), *members), registry), leave_ids_to_older_packs(registry, read)
    )


def locate_findings(registry: Registry, packs: Sequence[Path], findings: Iterable[Finding]) -> list[Problem]:
    """Give each finding about the catalog of `packs` the file and the line that it comes from."""
    read = leave_ids_to_older_packs(registry, [read_pack_for(registry, folder) for folder in packs])
    tables, problems = dict(DefinitionMerger(registry, read, ProblemCollector())), ProblemCollector()
    try:
        for finding in findings:
            table = tables[type(finding.definition), finding.definition.id]
            if not finding.harmless or table.was_written_by(read[-1], finding.keys):
                problems.add(table.newest().problem(finding.keys, finding.message))
    except Problems as too_many:
        return too_many.problems
    return sorted(problems.problems)


@lru_cache(8)
def _assemble(registry_key: _RegistryKey, packs: tuple[Pack, ...]) -> Catalog:
    packs = fit_to_shorter_descent(registry_key.registry, packs)
    problems = ProblemCollector()
    problems.extend(problem for pack in packs for problem in pack.problems)
    merger = DefinitionMerger(registry_key.registry, packs, problems)
    names = _known_ids(registry_key.registry, merger.declared)
    made: list[tuple[MergedDefinition, CheckedDefinition]] = []
    size = 0
    for (_, id), merged in merger:
        as_json = json.dumps(merged.fields, sort_keys=True, ensure_ascii=False)
        if len(as_json) > MAX_DEFINITION:
            problems.add(merged.problem((), f"a definition may hold {MAX_DEFINITION >> 10} KiB at most; split it"))
            continue
        if (size := size + len(as_json)) > MAX_CONTENT or len(made) == MAX_DEFINITIONS:
            limit = f"{MAX_DEFINITIONS} definitions and {MAX_CONTENT >> 20} MiB, with what is inherited"
            raise Problems([merged.problem((), f"all the packs together may hold {limit}")])
        checked = _check(registry_key, merged.section, id, as_json)
        made.append((merged, checked))
        problems.extend(merged.problem(*fault) for fault in checked.faults)
        if hint := _mistaken_for_new(merged, checked, names, problems):
            problems.add(merged.problem((), f"this id is new, so it needs every key.{hint}"))
        for keys, ref, name in checked.refs:
            known = names.get(ref.section, ())
            if name not in known and name not in merger.unparsed_words:
                hint = problems.suggest(name, known, among=ref.section)
                problems.add(merged.problem(keys, f'unknown {ref.section} "{name}".{hint}'))
    meaning = "\n".join(sorted(checked.canonical for _, checked in made))
    catalog = Catalog(
        (checked.definition for _, checked in made if checked.definition),
        blake2b(meaning.encode(), digest_size=8).hexdigest(),
        _renames(registry_key.registry, packs, names, problems),
        (merged.section for merged, checked in made if not checked.definition),
        _last_mentions(packs, made),
    )
    _collect_model_faults(catalog, [(merged, checked) for merged, checked in made if not checked.faults], problems)
    if problems.problems:
        raise Problems(problems.problems)
    return catalog


def _last_mentions(
    packs: Sequence[Pack], made: list[tuple[MergedDefinition, CheckedDefinition]]
) -> dict[tuple[str, str], int]:
    """Map the (section, id) of each definition to the place of the last pack that writes it or refers to it."""
    places = {id(pack): place for place, pack in enumerate(packs)}
    mentions: dict[tuple[str, str], int] = {}
    for merged, checked in made:
        own = merged.layers[-1]
        if place := places[id(own.pack)]:
            for key in [(own.section, own.id), *((ref.section, name) for _, ref, name in checked.refs)]:
                mentions[key] = max(place, mentions.get(key, 0))
    return mentions


@lru_cache(4096)
def _check(registry_key: _RegistryKey, section: str, id: str, as_json: str) -> CheckedDefinition:
    """Check one table, with a cache. The keys in `as_json` are sorted, so their order in a file changes nothing."""
    return check_definition(registry_key.registry, section, id, json.loads(as_json))


def _mistaken_for_new(
    merged: MergedDefinition, checked: CheckedDefinition, names: KnownIds, problems: ProblemCollector
) -> str:
    """Suggest an existing id, if a table lacks required keys and so may be a misspelt extension of it."""
    [layer, *heirs] = merged.layers
    lacking = any(len(keys) == 1 and keys[0] not in merged.fields for keys, _ in checked.faults)
    return problems.suggest(layer.id, names[merged.section], among=merged.section) if lacking and not heirs else ""


def _known_ids(registry: Registry, declared: dict[DefinitionKey, str]) -> KnownIds:
    names: KnownIds = {name: set() for name in registry.sections}
    shared = {model: stable_name(model) for model in registry.sections.values()}
    for (model, id), section in declared.items():
        names[section].add(id)
        names[section.removeprefix(GAME_PREFIX)].add(id)
        names.setdefault(shared[model], set()).add(id)
    return names


def _collect_model_faults(
    catalog: Catalog, sound: list[tuple[MergedDefinition, CheckedDefinition]], problems: ProblemCollector
) -> None:
    crash: Exception | None = None
    for merged, checked in sound:
        for key_path, model in checked.models:
            try:
                problems.extend(
                    merged.newest().problem((*key_path, *keys), message) for keys, message in model.faults(catalog)
                )
            except Exception as error:  # Expected if it follows a reference to something unsound, and else a bug.
                crash = error
    if crash and not problems.problems:
        raise crash


def _declared_renames(packs: Sequence[Pack]) -> Iterator[tuple[Pack, str, str, str]]:
    for pack in packs:
        for section, pairs in pack.manifest.renames.items() if pack.manifest else ():
            yield from ((pack, section, old, new) for old, new in pairs.items())


def _renames(
    registry: Registry, packs: Sequence[Pack], names: KnownIds, problems: ProblemCollector
) -> dict[tuple[str, str], str]:
    """Map each old id straight to today's, under both names that a `Ref` may have for its section."""
    steps = {(section, old): new for _, section, old, new in _declared_renames(packs)}
    renames = {}
    for pack, section, old, new in _declared_renames(packs):
        for _ in range(MAX_RENAMES):
            new = steps.get((section, new), new)
        if section not in registry.sections:
            message = f'unknown section "{section}".{suggest(section, registry.sections)}'
        elif not getattr(registry.sections[section], "can_be_renamed", True):
            message = f"saves keep a place under its id, so [{section}.{old}] can't be renamed; change its `name`"
        elif old in names[section]:
            message = f'the {section} "{old}" is still defined, so it cannot have been renamed'
        elif new not in names[section]:
            message = f'unknown {section} "{new}".{problems.suggest(new, names[section], among=section)}'
        else:
            renames[section, old] = renames[stable_name(registry.sections[section]), old] = new
            continue
        assert pack.manifest_source
        problems.add(pack.manifest_source.problem(("renames", section, old), message))
    return renames
