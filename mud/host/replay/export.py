"""Writes a game's recording to a file, along with what its hero saw."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from mud.content.catalog import Catalog
from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.core.registry import Registry
from mud.sim.replays import recording
from mud.sim.replays.replay import can_replay


def check_target(path: Path) -> None:
    """Raise MudError unless a recording may be written here. Only an older recording is ever replaced.

    Call it before play too, so that a bad --record is known at once.
    """
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or recording.is_recording(path))):
        raise MudError(f"{path} exists and is not a recording, so it was left alone. Choose another name.")
    if not path.absolute().parent.is_dir():
        raise MudError(f"There is no folder {path.parent} to put the recording in. Make it, or choose another name.")


def export(
    lines: Iterable[bytes], path: Path, registry: Registry, catalog: Catalog, hero: str | None = ""
) -> list[str]:
    """Write a recording to a file, and return what the user should be told.

    It includes what `hero` saw: the first hero if that is "", and nobody if it is None.
    """
    check_target(path)
    recorded = list(lines)
    if not recorded:
        raise MudError("Nothing has been recorded in that save. A server records only if its settings say so.")
    reels = [] if hero is None else list(_reels(recorded, registry, catalog, hero))
    notes = [] if hero is None else _notes_on_gaps(recorded, catalog, bool(reels))
    try:
        with atomic_write(path, 0o666) as new:
            with new.open("wb") as file:
                recording.write(file, chain(recorded, reels))
            if _cannot_be_filmed_again(path, catalog):
                numbered = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
                kept = next(each for each in numbered if not each.exists())
                path.rename(kept)
                notes.append(f"The recording that was there could not be made again, so it is kept as {kept}.")
    except OSError as error:
        raise MudError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
    return notes


def _notes_on_gaps(recorded: list[bytes], catalog: Catalog, filmed: bool) -> list[str]:
    """Return a note for the user if some or all of the recording can't be watched."""
    if not filmed:
        return ["It has nothing to watch: the hero is not in it, or it was played with other rules or content."]
    openings = recording.parse_lines(line for line in recorded if b'"segment"' in line[:30])
    if any(isinstance(line, recording.SegmentLine) and not can_replay(line, catalog) for line in openings):
        return ["What was played with other rules or content is in it, but can't be watched."]
    return []


def _cannot_be_filmed_again(path: Path, catalog: Catalog) -> bool:
    """Return whether a file holds frames that were made under other rules or content than these."""
    outdated = False
    with suppress(MudError):
        for line in recording.read(path):
            if isinstance(line, recording.SegmentLine):
                outdated = not can_replay(line, catalog)
            elif isinstance(line, recording.FramesLine):
                return outdated
    return False


def _reels(recorded: list[bytes], registry: Registry, catalog: Catalog, hero: str) -> Iterator[bytes]:
    """Yield as many reels as fit within a recording's limit of size."""
    from mud.host.replay.camera import film  # It brings in the whole screen, which `check_target` should not wait for.

    room = recording.MAX_BYTES - sum(len(line) + 1 for line in recorded) - 1000
    try:
        for reel in film(recording.parse_lines(recorded), registry, catalog, hero):
            if (room := room - len(reel) - 1) < 0:
                return
            yield reel
    except recording.DamagedRecording:  # A game that cannot be played again is the one whose recording is wanted most.
        return
