"""Writes a recording's frames as an asciicast (version 2): a line of JSON for the terminal, then one for each frame."""

import json
from pathlib import Path

from mud.core.errors import MudError
from mud.core.files import atomic_write
from mud.gateway.terminal.painter import Painter
from mud.host.replay.film import Film
from mud.link.frame_differ import FrameDiffer

_OPENING = b'{"version": 2,'


def write_cast(film: Film, path: Path) -> None:
    """Write the frames to `path`. Refuse to replace any file but an older asciicast."""
    painter, differ, first = Painter("true"), FrameDiffer(), film[0]
    header = {"version": 2, "width": first.width, "height": first.height, "title": film.hero}
    try:
        if path.exists():
            with path.open("rb") as old:
                if old.read(len(_OPENING)) not in (b"", _OPENING):
                    raise MudError(f"{path} exists and is not an asciicast, so it was left alone. Choose another name.")
        with atomic_write(path, 0o666) as new, new.open("w", encoding="utf-8", newline="\n") as file:
            print(json.dumps(header), file=file)
            for time, canvas in zip(film.times, film, strict=True):
                drawn = painter.paint(frame).decode() if (frame := differ.diff(canvas)) else ""
                print(json.dumps([time, "o", drawn], ensure_ascii=False), file=file)
            print(json.dumps([film.times[-1] + 1, "o", f"\x1b[0m\x1b[{first.height}H\x1b[?25h\r\n"]), file=file)
    except OSError as error:
        raise MudError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
