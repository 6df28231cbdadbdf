"""The process that plays a finished run again, to add frames to its recording and chapters to its story.

A long run takes many seconds, which a realm can't spare. The job is the first line of this process's input.
"""

import os
import sys
import threading
from dataclasses import replace
from itertools import chain
from pathlib import Path

from pydantic import BaseModel

from mud.content.catalog import Catalog
from mud.core.files import atomic_write
from mud.core.registry import Registry
from mud.host.replay.camera import ReplayCamera
from mud.server.solo.story import STORY_JSON, ChapterList
from mud.sim.features import load_world
from mud.sim.replays import recording
from mud.sim.replays.replay import Replay
from mud.sim.simulation import Simulation, Step
from mud.store.recorder import recorded_lines

MAX_FILM_BYTES = 48 * 2**20  # A longer film stops there. The recording is whole in any case.


class FilmJob(BaseModel):
    """The files of one run, and the content to play it with."""

    save: Path
    recording: Path
    story: Path
    worlds: list[Path]
    plugins: list[str]


def film_run(job: FilmJob, registry: Registry, catalog: Catalog) -> None:
    """Write a run's recording with what its hero saw, and add the chapters to its story."""
    lines, camera, chapters = list(recorded_lines(job.save)), ReplayCamera(), ChapterList()

    def watch(sim: Simulation, step: Step) -> None:
        camera.watch(sim, step)
        if view := camera.view:
            chapters.observe(view, camera.writer.frame_count - 1)

    replay, reels, size = Replay(registry, catalog, watch), list[bytes](), 0
    for line in recording.parse_lines(lines):
        replay.feed(line)
        reels += (new := camera.take_reels())
        if (size := size + sum(map(len, new))) > MAX_FILM_BYTES:
            break
    camera.writer.finish()
    with atomic_write(job.recording) as path, path.open("wb") as file:
        recording.write(file, chain(lines, reels, camera.take_reels()))
    story = replace(STORY_JSON.validate_json(job.story.read_bytes()), chapters=tuple(chapters.chapters))
    with atomic_write(job.story) as path:
        path.write_bytes(STORY_JSON.dump_json(story))


def _die_with_parent() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    job = FilmJob.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if sys.platform != "win32":
        os.nice(19)
    film_run(job, *load_world(job.worlds, job.plugins))


if __name__ == "__main__":
    main()
