"""The recording file: gzipped lines of JSON. It may come from a stranger, so it has no code and bounded sizes.

A header, then segments, then an end mark. A segment is its opening line, the rows that it starts from, and its steps.
Frames of what the hero saw follow them, and can be read with no knowledge of the rules.
"""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from mud.core.errors import MudError
from mud.sim.recording_lines import encode_line

FORMAT = 1
MAX_BYTES = 512 * 2**20  # Once unpacked.
MAX_LINE_BYTES = 8 * 2**20
MAX_FRAMES_PER_LINE, MAX_WIDTH, MAX_HEIGHT = 100, 250, 100

_Number = Annotated[int, Field(ge=0, lt=2**63)]
_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
_Name = Annotated[str, Field(max_length=500)]


class _Line(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True, val_json_bytes="base64")


class HeaderLine(_Line):
    """The first line of a file."""

    line: Literal["gloamdeep recording"]
    format: _Number


class SegmentLine(_Line):
    """The line that opens a stretch of play under one version of the rules and content."""

    line: Literal["segment"]
    rules: _Number
    content: _Name
    step: _Number  # The last one before it.
    hash: _Hash


class RowsLine(_Line):
    """Some of the rows that a scope starts from."""

    line: Literal["rows"]
    scope: _Name
    rows: list[tuple[_Number, _Name, str]]  # Entity, component, JSON.
    hash: _Hash | None = None  # The game's hash from here on, if this scope was reconciled as it was read.


class CheckpointLine(_Line):
    """A step's orders, and the hashes after it. Steps that have no line had no orders."""

    line: Literal["step"]
    step: _Number
    hash: _Hash
    zones: list[tuple[_Name, _Number, _Hash]]  # Scope, tick and hash of those that changed since the line before.
    orders: list[tuple[_Name, _Name, dict[str, Any]]]  # Hero, command, its fields.


class FramesLine(_Line):
    """A run of frames that one hero saw. docs/saves.md gives the encoding of `cells`."""

    line: Literal["reel"]
    hero: _Name
    width: Annotated[int, Field(ge=1, le=MAX_WIDTH)]
    height: Annotated[int, Field(ge=1, le=MAX_HEIGHT)]
    waits: Annotated[list[Annotated[int, Field(ge=0, le=60_000)]], Field(min_length=1, max_length=MAX_FRAMES_PER_LINE)]
    clusters: Annotated[dict[int, Annotated[str, Field(max_length=16)]], Field(max_length=1000)]
    cells: bytes


class EndLine(_Line):
    """The last line, which shows that the file is not cut off."""

    line: Literal["end"]


RecordingLine = SegmentLine | RowsLine | CheckpointLine | FramesLine | EndLine
_LINE: TypeAdapter[RecordingLine] = TypeAdapter(
    Annotated[RecordingLine, Field(discriminator="line")], config=ConfigDict(defer_build=True)
)


class DamagedRecording(MudError):
    """Raised for a recording that can't be read or played."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"The recording is damaged: {cause}. Get a fresh copy, or export it again.")


def parse_lines(lines: Iterable[bytes]) -> Iterator[RecordingLine]:
    for number, text in enumerate(lines, 2):  # The header is the first.
        try:
            yield _LINE.validate_json(text)
        except ValidationError:
            raise DamagedRecording(f"line {number} cannot be read") from None


def write(file: IO[bytes], lines: Iterable[bytes]) -> None:
    """Write a recording. The same lines always give the same bytes: no name or time goes into the file."""
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        packed.write(encode_line("gloamdeep recording", format=FORMAT) + b"\n")
        for each in lines:
            packed.write(each + b"\n")
        packed.write(encode_line("end") + b"\n")


def is_recording(path: Path) -> bool:
    try:
        with _open_past_header(path):
            return True
    except MudError:
        return False


def read(path: Path) -> Iterator[RecordingLine]:
    """Yield the lines of a file, which may also have been unpacked with gunzip."""
    with _open_past_header(path) as file:
        # A first pass, so that a flipped bit is reported as damage and not as a difference in play.
        start = file.tell()
        while file.read(2**20):
            if file.tell() > MAX_BYTES:
                raise MudError(f"{path} unpacks to over {MAX_BYTES // 2**20} MB, which is more than any recording.")
        file.seek(start)
        for parsed in parse_lines(iter(lambda: file.readline(MAX_LINE_BYTES), b"")):
            if isinstance(parsed, EndLine):
                return
            yield parsed
        raise DamagedRecording("it is cut off")


@contextmanager
def _open_past_header(path: Path) -> Iterator[IO[bytes]]:
    """Open a recording, unpacked, and check its header. Any fault in reading it becomes a `MudError`."""
    if not path.is_file():
        raise MudError(f"There is no recording at {path}. Make one with `mud export` or --record.")
    try:
        with path.open("rb") as raw:
            file = cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            try:
                header = HeaderLine.model_validate_json(file.readline(1000))
            except ValidationError:
                raise MudError(f"{path} is not a Gloamdeep recording. Make one with `mud export`.") from None
            if header.format > FORMAT:
                raise MudError(
                    f"{path} is from a newer Gloamdeep (recording format {header.format}). Upgrade to open it."
                )
            yield file
    except EOFError:
        raise DamagedRecording("it is cut off") from None
    except (gzip.BadGzipFile, zlib.error):
        raise DamagedRecording("it does not unpack") from None
    except OSError as error:
        raise MudError(f"Cannot read {path}: {error.strerror}.") from None
