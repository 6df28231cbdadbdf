"""The limits that the gateway enforces. They are part of `[limits]` in a server's settings."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

UNLIMITED = 1_000_000_000
BURST_SECONDS = 8  # Each limit on input lets this many seconds' worth come at once, as a paste does.
MAX_PASSWORD_TRIES = 6  # On one connection.

Count = Annotated[int, Field(ge=1, le=UNLIMITED)]
Seconds = Annotated[float, Field(gt=0, le=UNLIMITED)]


class ConnectionLimits(BaseModel):
    """How many connections there may be, and how much each may send or leave unread. See docs/hosting.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    connections: Count = 1000
    connections_per_address: Count = 20
    connections_per_address_per_minute: Count = 120
    lines_per_second: Count = 20
    keys_per_second: Count = 100
    input_bytes_per_second: Count = 8192
    unsent_bytes: Annotated[int, Field(ge=65536, le=UNLIMITED)] = 262144
    login_seconds: Seconds = 180
    stalled_seconds: Seconds = 60
