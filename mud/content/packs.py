"""Reads a pack: a folder with a manifest, `pack.toml`, and any other TOML files beneath it. It runs no code."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from mud.content.files import Source, parse_source, read_source, read_text
from mud.content.model import Model, Text
from mud.content.problems import Problem, Problems
from mud.content.validation import model_from
from mud.core.errors import MudError, suggest
from mud.core.reserved_names import GAME_PREFIX

MANIFEST = "pack.toml"
MAX_ENTRIES = 5000  # Files and folders of any sort, so that a wrong folder is refused quickly.
MAX_PACK_CHARACTERS = 8 * 1024 * 1024
# A count on `\w` would be compiled as that many copies of all Unicode's letters, which is megabytes.
_NAME, _VERSION = r"[\w-]+", r"[0-9]{1,6}(?:\.[0-9]{1,6}){0,2}"
_Need = Annotated[str, Field(pattern=f"^{_NAME}(?: *>= *{_VERSION})?$", max_length=100, examples=["caves >= 1.2"])]
_NOT_CONTENT = ("pyproject.toml", "ruff.toml", "taplo.toml", "__pycache__", "node_modules", "venv")


class Manifest(Model):
    """`pack.toml`."""

    name: Annotated[str, Field(pattern=f"^{_NAME}$", max_length=60, examples=["my-pack"])]
    """What other packs call this one."""
    version: Annotated[str, Field(pattern=f"^{_VERSION}$", examples=["1.2.0"])]
    """Compared with what other packs `need`."""
    description: Text = ""
    """What it adds, for whoever reads the manifest."""
    standalone: bool = False
    """It is a whole game, with a `[game]` table. It is laid on the base alone, in place of the built-in campaign."""
    needs: tuple[_Need, ...] = ()
    """Packs that must be laid before this one, each with its oldest version that will do."""
    plugins: tuple[str, ...] = ()
    """Plugins that the host must enable. Naming one here does not run it."""
    renames: dict[str, dict[str, str]] = Field(default_factory=dict)
    """Ids that have changed, so that saves follow: `renames.monster.old_id = "new_id"`."""


@dataclass(frozen=True)
class Pack:
    """The parsed files of one pack, and the problems that were found in reading them."""

    manifest: Manifest | None = field(compare=False)  # None if it is broken, or the pack is only a piece of text.
    manifest_source: Source | None  # The manifest's file.
    sources: tuple[Source, ...]
    problems: tuple[Problem, ...] = ()
    # The words in files that do not parse. Any may be an id that they define, so none is reported as unknown.
    unparsed_words: frozenset[str] = frozenset()


def read_pack(folder: Path) -> Pack:
    if not folder.is_dir():
        raise MudError(f"{folder} is not a folder. Name the folder that holds {MANIFEST}.")
    if not (folder / MANIFEST).exists():
        remedy = 'Add one with name = "my-pack" and version = "1.0", or start from `mud pack new DIR`.'
        raise Problems([Problem(str(folder / MANIFEST), 1, f"a pack needs this file. {remedy}")])
    problems: list[Problem] = []
    unparsed_words: set[str] = set()
    manifest_source, sources, size = None, [], 0
    for path in _content_files(folder, problems):
        text = ""
        try:
            text = read_text(path)
            if (size := size + len(text)) > MAX_PACK_CHARACTERS:
                raise MudError(f"{folder} holds more than {MAX_PACK_CHARACTERS >> 20} MiB of TOML. Split the pack.")
            source = parse_source(str(path), text)
        except Problems as error:
            problems += error.problems
            unparsed_words.update(re.findall(_NAME, text))
            continue
        if path == folder / MANIFEST:
            manifest_source = source
        else:
            sources.append(source)
    manifest = _manifest(manifest_source, problems) if manifest_source else None
    return Pack(manifest, manifest_source, tuple(sources), tuple(problems), frozenset(unparsed_words))


def is_standalone(folder: Path) -> bool:
    """Return whether a folder's manifest says that it is a whole game. `read_pack` reports one that is unreadable."""
    try:
        return read_source(folder / MANIFEST).data.get("standalone") is True
    except Problems:
        return False


def standalone_name(folders: Iterable[Path]) -> str | None:
    """Return the name of the pack among these that is a whole game, if one is and its name is sound."""
    for folder in filter(is_standalone, folders):
        name = read_source(folder / MANIFEST).data.get("name")
        return name if isinstance(name, str) and len(name) <= 60 and re.fullmatch(_NAME, name) else None
    return None


def _content_files(folder: Path, problems: list[Problem]) -> Iterator[Path]:
    def note(path: Path | str, message: str) -> None:
        problems.append(Problem(str(path), 1, message))

    entries = 0
    for top, folders, files in os.walk(folder, onerror=lambda e: note(e.filename, f"cannot read it: {e.strerror}")):
        if (entries := entries + len(folders) + len(files)) > MAX_ENTRIES:
            raise MudError(f"{folder} holds more than {MAX_ENTRIES} files. Give the pack a folder of its own.")
        folders[:] = _visible(folders)
        for path in (Path(top, name) for name in folders):
            if path.is_symlink():
                note(path, "a link to a folder is not followed; copy the folder, or lay it as a pack of its own")
        for path in (Path(top, name) for name in _visible(files)):
            if path.name.lower().endswith(".toml.txt"):
                note(path, 'the editor added ".txt" to the name; take it off')
            elif path.name.lower() == MANIFEST and path.parent != folder:
                note(path, "a pack cannot hold another pack; move it beside this one")
            elif path.suffix.lower() == ".toml":
                yield path


def _visible(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith(".") and name not in _NOT_CONTENT)


def _manifest(source: Source, problems: list[Problem]) -> Manifest | None:
    try:
        return model_from(source, Manifest)
    except Problems as error:
        problems += error.problems
        return None


def unmet_needs(packs: Sequence[Pack], plugins: Sequence[str] | None) -> Iterator[Problem]:
    """Yield a problem for each pack or plugin that a manifest needs and does not have."""
    laid: dict[str, str] = {}
    for pack in packs:
        if not (pack.manifest and pack.manifest_source):
            continue
        manifest, problem = pack.manifest, pack.manifest_source.problem
        if manifest.name in laid:
            yield problem(["name"], f'a pack named "{manifest.name}" is laid already; give each pack its own name')
        if manifest.standalone and len(laid) > 1:  # The base is always first.
            earlier = list(laid)[-1]
            yield problem(["standalone"], f'it is a whole game, so it must be laid first, and not over "{earlier}"')
        sections = {section.removeprefix(GAME_PREFIX) for source in pack.sources for section in source.data}
        if manifest.standalone and not pack.problems and "game" not in sections:
            yield problem(["standalone"], "a whole game needs a [game.ID] table, with a `title` and a `start`")
        for index, need in enumerate(manifest.needs):
            name, _, oldest = re.sub(" ", "", need).partition(">=")
            if name not in laid:
                remedy = suggest(name, laid) or " Lay it first, with --world."
                yield problem(["needs", index], f'it needs the pack "{name}".{remedy}')
            elif version_numbers(laid[name]) < version_numbers(oldest or "0"):
                yield problem(["needs", index], f'it needs "{name}" {oldest} or later, and this is {laid[name]}')
        for index, name in enumerate(manifest.plugins):
            if plugins is not None and name not in plugins:
                yield problem(["plugins", index], f'it needs the plugin "{name}". Enable it with --plugin {name}')
        laid[manifest.name] = manifest.version


def version_numbers(version: str) -> list[int]:
    return [int(number) for number in f"{version}.0.0".split(".")[:3]]
