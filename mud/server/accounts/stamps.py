"""Keys that sort by time, for records that are kept in order, and the way that their times are shown."""

import time
from typing import Annotated

from pydantic import Field

LATEST = 32e9  # Seconds since 1970. Windows can't format a time after the year 3000.

Moment = Annotated[float, Field(ge=0, le=LATEST)]  # Seconds since 1970.


def next_stamp(*earlier_keys: str) -> str:
    """Return digits that sort after those with which these keys end, even if the clock has been set back."""
    stamps = (key.rpartition("/")[2] for key in earlier_keys)
    latest = max((int(stamp) for stamp in stamps if stamp.isdecimal()), default=0)
    return f"{max(time.time_ns() // 1000, latest + 1):017}"


def format_moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))
