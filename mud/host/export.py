"""Writes a game's recording to a file, along with what its hero saw."""

from collections.abc import Iterable, Iterator
from itertools import chain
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


def export(lines: Iterable[bytes], path: Path, registry: Registry, catalog: Catalog, hero: str | None = "") -> int:
    """Films `hero`: the first one if it is "", and nobody if it is None. Returns how many reels there are."""
    check_target(path)
    tape = list(lines)
    if not tape:
        raise MudError("Nothing has been recorded in that save. A server records only if its settings say so.")
    reels = [] if hero is None else list(_reels(tape, registry, catalog, hero))
    try:
        with draft(path, 0o666) as new, new.open("wb") as file:
            recording.write(file, chain(tape, reels))
    except OSError as error:
        raise MudError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    return len(reels)


def _reels(tape: list[bytes], registry: Registry, catalog: Catalog, hero: str) -> Iterator[bytes]:
    from mud.host.camera import film  # It brings in the whole screen, which `check_target` should not wait for.

    room = recording.MAX_BYTES - sum(len(line) + 1 for line in tape) - 1000
    try:
        for reel in film(recording.parse_all(tape), registry, catalog, hero):
            if (room := room - len(reel) - 1) < 0:
                return
            yield reel
    except recording.Damaged:  # A game that cannot be played again is the one whose recording is wanted most.
        return
