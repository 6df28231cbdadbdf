"""Loads packs into a Catalog, or raises `Problems` with everything that is wrong with them.

The stages are: read the files, merge the packs, inherit, check each table, check references, and ask each model for its
faults. A stage goes on with whatever the last one left sound, so that one run reports as much as can be known.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.checking import CheckedDefinition, check_definition
from mud.content.files import parse_source
from mud.content.layering import DefinitionKey, DefinitionMerger, Layer, MergedDefinition, flatten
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
NamedClasses = tuple[tuple[str, type], ...]
KnownIds = dict[str, set[str]]  # The ids that each kind of `Ref` may name.
# The keys are sorted, so that their order in a file changes nothing.
_as_json = json.JSONEncoder(sort_keys=True, ensure_ascii=False, check_circular=False).encode


def load_catalog(
    registry: Registry, packs: Sequence[Path], text: str = "", plugins: Sequence[str] | None = ()
) -> Catalog:
    """Load `packs` in order, and then the TOML in `text`. `plugins` names those that filled the registry, if known."""
    read = [read_pack_for(registry, folder) for folder in packs]
    if text:
        read.append(Pack(None, None, (parse_source("<text>", text),)))
    if unmet := list(unmet_needs(read, plugins)):  # The definitions would only echo what is missing.
        raise Problems([*unmet, *(problem for pack in read for problem in pack.problems)])
    families = tuple((family, tuple(members.items())) for family, members in registry.strategies.items())
    vocabulary = _vocabulary(tuple(registry.sections.items()), families)
    return _assemble(vocabulary, leave_ids_to_older_packs(registry, read))


@lru_cache(8)
def _vocabulary(sections: NamedClasses, families: tuple[tuple[type, NamedClasses], ...]) -> Registry:
    """Return a Registry of only what packs can write. Games that read packs alike share it, and so the caches below."""
    registry = Registry()
    registry.sections, registry.strategies = dict(sections), {family: dict(members) for family, members in families}
    return registry


def locate_findings(registry: Registry, packs: Sequence[Path], findings: Iterable[Finding]) -> list[Problem]:
    """Give each finding about the catalog of `packs` the file and the line that it comes from."""
    read = leave_ids_to_older_packs(registry, [read_pack_for(registry, folder) for folder in packs])
    tables, problems = dict(DefinitionMerger(registry, read, ProblemCollector())), ProblemCollector()
    try:
        for finding in findings:
            table = tables[type(finding.definition), finding.definition.id]
            if not finding.harmless or table.was_written_by(len(read) - 1, finding.keys):
                problems.add(table.newest_problem(finding.keys, finding.message))
    except Problems as too_many:
        return too_many.problems
    return sorted(problems.problems)


@lru_cache(8)
def _assemble(registry: Registry, packs: tuple[Pack, ...]) -> Catalog:
    packs = fit_to_shorter_descent(registry, packs)
    problems = ProblemCollector()
    problems.extend(problem for pack in packs for problem in pack.problems)
    merger = DefinitionMerger(registry, packs, problems)
    names = _known_ids(registry, merger.declared)
    made: list[tuple[MergedDefinition, CheckedDefinition]] = []
    size = 0
    for _, merged in merger:
        length, checked = _check_layers(registry, merged.layers, merged.choosers)
        if not checked:
            problems.add(merged.problem((), f"a definition may hold {MAX_DEFINITION >> 10} KiB at most; split it"))
            continue
        if (size := size + length) > MAX_CONTENT or len(made) == MAX_DEFINITIONS:
            limit = f"{MAX_DEFINITIONS} definitions and {MAX_CONTENT >> 20} MiB, with what is inherited"
            raise Problems([merged.problem((), f"all the packs together may hold {limit}")])
        made.append((merged, checked))
        if checked.faults:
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
        _renames(registry, packs, names, problems),
        (merged.section for merged, checked in made if not checked.definition),
        _last_mentions(made),
    )
    _collect_model_faults(catalog, [(merged, checked) for merged, checked in made if not checked.faults], problems)
    if problems.problems:
        raise Problems(problems.problems)
    return catalog


def _last_mentions(made: list[tuple[MergedDefinition, CheckedDefinition]]) -> dict[tuple[str, str], int]:
    """Map the (section, id) of each definition to the place of the last pack that writes it or refers to it."""
    mentions: dict[tuple[str, str], int] = {}
    for merged, checked in sorted(made, key=lambda each: each[0].layers[-1].place):
        if place := merged.layers[-1].place:
            mentions[merged.section, merged.id] = place
            for _, ref, name in checked.refs:
                mentions[ref.section, name] = place
    return mentions


@lru_cache(4096)
def _check_layers(
    registry: Registry, layers: tuple[Layer, ...], choosers: frozenset[str]
) -> tuple[int, CheckedDefinition | None]:
    """Merge a definition, and return its length and, unless it is too long, the result of checking it."""
    as_json = _as_json(flatten(layers, choosers))
    is_too_long = len(as_json) > MAX_DEFINITION
    return len(as_json), None if is_too_long else _check(registry, layers[-1].section, layers[-1].id, as_json)


@lru_cache(4096)
def _check(registry: Registry, section: str, id: str, as_json: str) -> CheckedDefinition:
    """Check one table. So an edit to a file leaves its other definitions as they were."""
    return check_definition(registry, section, id, json.loads(as_json))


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
                for keys, message in model.faults(catalog):
                    problems.add(merged.newest_problem((*key_path, *keys), message))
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
