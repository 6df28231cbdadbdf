"""What a gateway or a realm may ask the directory about finished runs.

Each call names its `viewer`: an account, or "" for a visitor. The directory leaves out what that viewer may not see.
"""

from dataclasses import dataclass

from mud.link.calls import Call
from mud.link.codec import message

RUN_ID = "[0-9a-f]{16}"


@dataclass(frozen=True)
class RunRow:
    """One finished run. If it `is_hidden`, the fields that would tell of its dungeon are empty."""

    id: str
    name: str
    class_name: str
    mode: str  # Where its seed came from: "random", "chosen" or "daily".
    day: str
    score: int
    ranked: bool
    is_hidden: bool
    outcome: str = ""
    cause: str = ""
    place: str = ""
    level: int = 0
    depth: int = 0
    turns: int = 0
    seed: str = ""


@dataclass(frozen=True)
class StreakRow:
    """One player's streak of "days" or of "wins"."""

    kind: str
    name: str
    best: int
    current: int


@dataclass(frozen=True)
class RunTable:
    """A table of runs, of streaks, or of both."""

    title: str
    today: str
    classes: dict[str, str]  # The name of each class that has a table, by id.
    runs: tuple[RunRow, ...] = ()
    streaks: tuple[StreakRow, ...] = ()
    is_ranking: bool = True  # Otherwise the newest run is first.
    day: str = ""  # Of a daily run's table.


@dataclass(frozen=True)
class RunChapter:
    """One thing that happened in a run, with the frame of its film that shows it."""

    turn: int
    frame: int
    text: str


@dataclass(frozen=True)
class RunStory:
    """What became of a run's hero, in words. It never holds the player's name, which may change."""

    sheet: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    worn: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    last_messages: tuple[str, ...] = ()
    chapters: tuple[RunChapter, ...] = ()  # They are added when the film is made.


@dataclass(frozen=True)
class RunPage:
    """All that a run's page shows, but for its film."""

    run: RunRow
    story: RunStory
    recording_bytes: int = 0  # 0 if it has no recording, or is hidden.
    is_being_filmed: bool = False


@message("recording_piece")
class RecordingPiece:
    data: bytes


@message("get_run_table?")
class GetRunTable(Call[RunTable]):
    """Asks for a table: "today", a date, "all", a class, "streaks", "recent", or a player's name."""

    table: str
    viewer: str
    is_player: bool = False  # `table` is a player's name, even if it is one of those words.


@message("get_run_page?")
class GetRunPage(Call[RunPage | None]):
    id: str
    viewer: str


@message("read_run_recording?")
class ReadRunRecording(Call[RecordingPiece]):
    """Asks for the next piece of a recording. It is refused if the file no longer has this `size`."""

    id: str
    viewer: str
    size: int
    offset: int
