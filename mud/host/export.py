"""Writes a game's recording to a file."""

from collections.abc import Iterable
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.registry import Registry
from mud.sim.replays import recording
from mud.store.database import draft


def check_target(path: Path) -> None:
    """Call it before play, so that a bad --record is known at once. Only an older recording is ever replaced."""
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or recording.is_recording(path))):
        raise MudError(f"{path} exists and is not a recording, so it was left alone. Choose another name.")
    if not path.absolute().parent.is_dir():
        raise MudError(f"There is no folder {path.parent} to put the recording in. Make it, or choose another name.")


def export(lines: Iterable[bytes], path: Path, registry: Registry, catalog: Catalog) -> None:
    check_target(path)
    try:
        with draft(path) as new, new.open("wb") as file:
            recording.write(file, lines)
    except OSError as error:
        raise MudError(f"Cannot write {path}: {error.strerror}. The save still has the recording.") from None
