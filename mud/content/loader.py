"""Loads packs into a Catalog, or raises `Problems` with everything that is wrong with them.

The order is: read the files, lay the packs, inherit, check each table, check references, then ask each model for its
faults. A stage goes on with whatever the last one left sound, so that one run reports as much as can be known.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from mud.content.catalog import Catalog
from mud.content.checking import Checked, check
from mud.content.drafts import Draft, Drafts, Slot
from mud.content.files import parse_source
from mud.content.packs import Pack, read_pack, unmet_needs
from mud.content.problems import Findings, Problems
from mud.core.errors import suggest
from mud.core.naming import stable_name
from mud.core.registry import Registry

MAX_DEFINITIONS = 20_000
MAX_RENAMES = 100  # Of one id, in a row.
MAX_DEFINITION, MAX_CONTENT = 64 * 1024, 16 * 1024 * 1024  # In characters, once inheritance is spelled out.
Names = dict[str, set[str]]  # The ids that each kind of `Ref` may name.


@dataclass(frozen=True)
class _Vocabulary:
    """Equal for any two registries that read packs alike. Definitions are frozen, so such games can share them."""

    words: tuple[object, ...]
    registry: Registry = field(compare=False)


def load_catalog(registry: Registry, packs: Sequence[Path], text: str = "", plugins: Sequence[str] = ()) -> Catalog:
    """`text` is TOML to lay last, as a pack of one file. `plugins` names those that filled the registry."""
    read = [read_pack(folder) for folder in packs]
    if text:
        read.append(Pack(None, None, (parse_source("<text>", text),)))
    if unmet := list(unmet_needs(read, plugins)):  # The definitions would only echo what is missing.
        raise Problems([*unmet, *(problem for pack in read for problem in pack.problems)])
    members = (member for family in registry.strategies.values() for member in family.values())
    return _assemble(_Vocabulary((*registry.sections.items(), *members), registry), tuple(read))


@lru_cache(8)
def _assemble(vocabulary: _Vocabulary, packs: tuple[Pack, ...]) -> Catalog:
    problems = Findings()
    problems.extend(problem for pack in packs for problem in pack.problems)
    drafts = Drafts(vocabulary.registry, packs, problems)
    names = _names(vocabulary.registry, drafts.declared)
    made: list[tuple[Draft, Checked]] = []
    size = 0
    for (_, id), draft in drafts:
        spelling = json.dumps(draft.fields, sort_keys=True, ensure_ascii=False)
        if len(spelling) > MAX_DEFINITION:
            problems.add(draft.problem((), f"a definition may hold {MAX_DEFINITION >> 10} KiB at most; split it"))
            continue
        if (size := size + len(spelling)) > MAX_CONTENT or len(made) == MAX_DEFINITIONS:
            limit = f"{MAX_DEFINITIONS} definitions and {MAX_CONTENT >> 20} MiB, with what is inherited"
            raise Problems([draft.problem((), f"all the packs together may hold {limit}")])
        checked = _check(vocabulary, draft.section, id, spelling)
        made.append((draft, checked))
        problems.extend(draft.problem(*fault) for fault in checked.faults)
        if hint := _mistaken_for_new(draft, checked, names):
            problems.add(draft.problem((), f"this id is new, so it needs every key.{hint}"))
        for keys, ref, name in checked.refs:
            known = names.get(ref.section, ())
            if name not in known and name not in drafts.lost:
                problems.add(draft.problem(keys, f'unknown {ref.section} "{name}".{suggest(name, known)}'))
    meaning = "\n".join(sorted(checked.meaning for _, checked in made))
    catalog = Catalog(
        (checked.definition for _, checked in made if checked.definition),
        blake2b(meaning.encode(), digest_size=8).hexdigest(),
        _renames(vocabulary.registry, packs, names, problems),
        (draft.section for draft, checked in made if not checked.definition),
    )
    _ask_models(catalog, [(draft, checked) for draft, checked in made if not checked.faults], problems)
    if problems.problems:
        raise Problems(problems.problems)
    return catalog


@lru_cache(4096)
def _check(vocabulary: _Vocabulary, section: str, id: str, spelling: str) -> Checked:
    """The keys in `spelling` are sorted, so their order in a file changes nothing."""
    return check(vocabulary.registry, section, id, json.loads(spelling))


def _mistaken_for_new(draft: Draft, checked: Checked, names: Names) -> str:
    """A table that was meant to extend an id, and misspells it, lacks the keys that it would have been given."""
    [layer, *heirs] = draft.layers
    lacking = any(len(keys) == 1 and keys[0] not in draft.fields for keys, _ in checked.faults)
    return suggest(layer.id, names[draft.section] - {layer.id}) if lacking and not heirs else ""


def _names(registry: Registry, declared: dict[Slot, str]) -> Names:
    names: Names = {name: set() for name in registry.sections}
    shared = {model: stable_name(model) for model in registry.sections.values()}
    for (model, id), section in declared.items():
        names[section].add(id)
        names.setdefault(shared[model], set()).add(id)
    return names


def _ask_models(catalog: Catalog, sound: list[tuple[Draft, Checked]], problems: Findings) -> None:
    stumbled: Exception | None = None
    for draft, checked in sound:
        for way, model in checked.models:
            try:
                problems.extend(
                    draft.newest().problem((*way, *keys), message) for keys, message in model.faults(catalog)
                )
            except Exception as error:  # Expected if it follows a reference to something unsound, and else a bug.
                stumbled = error
    if stumbled and not problems.problems:
        raise stumbled


def _declared_renames(packs: Sequence[Pack]) -> Iterator[tuple[Pack, str, str, str]]:
    for pack in packs:
        for section, pairs in pack.manifest.renames.items() if pack.manifest else ():
            yield from ((pack, section, old, new) for old, new in pairs.items())


def _renames(registry: Registry, packs: Sequence[Pack], names: Names, problems: Findings) -> dict[tuple[str, str], str]:
    """Each old id leads straight to today's, under both names that a `Ref` may have for its section."""
    steps = {(section, old): new for _, section, old, new in _declared_renames(packs)}
    renames = {}
    for pack, section, old, new in _declared_renames(packs):
        for _ in range(MAX_RENAMES):
            new = steps.get((section, new), new)
        if section not in registry.sections:
            message = f'unknown section "{section}".{suggest(section, registry.sections)}'
        elif old in names[section]:
            message = f'the {section} "{old}" is still defined, so it cannot have been renamed'
        elif new not in names[section]:
            message = f'unknown {section} "{new}".{suggest(new, names[section])}'
        else:
            renames[section, old] = renames[stable_name(registry.sections[section]), old] = new
            continue
        assert pack.heading
        problems.add(pack.heading.problem(("renames", section, old), message))
    return renames
