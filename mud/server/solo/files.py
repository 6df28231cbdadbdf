"""Where the files of runs are kept: in the folder `solo` of realm 1's data folder."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

Part = Literal["story", "rec"]  # The files of a finished run: its RunStory, and its recording with its film.


@dataclass(frozen=True)
class RunFiles:
    """The paths of every run's files, by the run's id."""

    folder: Path

    @classmethod
    def beside(cls, server_save: Path) -> "RunFiles":
        return cls(server_save.parent / "solo")

    @property
    def playing(self) -> Path:
        return self.folder / "playing"

    @property
    def finished(self) -> Path:
        return self.folder / "finished"

    def save(self, run_id: str) -> Path:
        return self.playing / f"{run_id}.db"

    def part(self, run_id: str, part: Part) -> Path:
        return self.finished / f"{run_id}.{part}"

    def size(self, run_id: str) -> int:
        """Return the bytes in a finished run's files."""
        total = 0
        for part in get_args(Part):
            with suppress(FileNotFoundError):
                total += self.part(run_id, part).stat().st_size
        return total

    def finished_size(self, overhead: int) -> int:
        """Return the bytes in all finished runs' files, with `overhead` more for each run."""
        sizes = _file_sizes(self.finished)
        return sum(sizes.values()) + overhead * len({name.partition(".")[0] for name in sizes})

    def playing_size(self) -> int:
        """Return the bytes in the saves of all runs that are under way."""
        return sum(_file_sizes(self.playing).values())

    def delete_save(self, run_id: str) -> None:
        """Delete a run's save, with its log, its lock, and any copy that an upgrade made."""
        for path in [*self.playing.glob(f"{run_id}.db*"), *self.playing.glob(f"backups/{run_id}.*")]:
            path.unlink(missing_ok=True)

    def delete_parts(self, run_id: str) -> None:
        for part in get_args(Part):
            self.part(run_id, part).unlink(missing_ok=True)


def _file_sizes(folder: Path) -> dict[str, int]:
    sizes = {}
    with suppress(FileNotFoundError):
        for path in folder.iterdir():
            with suppress(FileNotFoundError):
                sizes[path.name] = path.stat().st_size
    return sizes
