"""The table of scores. Each local run is a file of its own, so two games can end at once and neither is lost."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from pydantic import BaseModel, ValidationError

from mud.core.files import atomic_write
from mud.core.text import clean
from mud.host.local_choice import DAILY, today
from mud.rules.progression.endings import Ending
from mud.view.messages import Message

SHOWN = 20


class Score(BaseModel):
    """One finished run, as the table lists it."""

    name: str
    kind: str
    level: int
    outcome: str
    cause: str
    depth: int
    turns: int
    score: int
    seed: str
    date: str

    @classmethod
    def of(cls, ending: Ending, seed: str) -> "Score":
        return cls(**asdict(ending), seed=seed, date=today())


def best(scores: Iterable[Score]) -> list[Score]:
    """Return as many of the highest scores as the table shows, in order."""
    return sorted(scores, key=lambda score: (-score.score, score.turns, score.name))[:SHOWN]


def score_lines(scores: Iterable[Score]) -> list[Message]:
    rows = [_score_line(place, score) for place, score in enumerate(best(scores), 1)]
    return rows or [Message("No run has ended yet.", "faint")]


def _score_line(place: int, run: Score) -> Message:
    text = f"{place:2}. {run.score:5}  {run.name}, level {run.level} {run.kind}, {run.cause} at depth {run.depth}"
    if run.seed.startswith(DAILY):
        text += f" ({run.seed})"
    return Message(clean(text), "good" if run.outcome == "won" else "plain")


def local_scores(data: Path) -> list[Score]:
    """Return the best of a data folder's runs. A file that can't be read is passed over, and left as it is."""
    scores = []
    for path in (data / "runs").glob("*.json"):
        try:
            scores.append(Score.model_validate_json(path.read_bytes()))
        except (OSError, ValidationError):
            continue
    return best(scores)


def save_run(data: Path, run: str, score: Score | None, record: str) -> Path:
    """Write a run's score and readable record, unless they are there already. Return the record's path."""
    folder = data / "runs"
    folder.mkdir(exist_ok=True)
    for path, text in ((folder / f"{run}.txt", record), (folder / f"{run}.json", score and score.model_dump_json())):
        if text and not path.exists():
            with atomic_write(path) as new:
                new.write_text(text, encoding="utf-8")
    return folder / f"{run}.txt"
