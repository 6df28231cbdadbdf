"""Orders that are committed in one transaction with changes to records, as a hero's move between realms must be."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from mud.sim.changes import Order
from mud.sim.simulation import Directive
from mud.store.store import Writer


class JointOrder(NamedTuple):
    """A directive for one hero, and the records to write if it takes effect."""

    directive: Directive
    took_effect: Callable[[], bool]  # Asked after the step, and before its commit.
    write: Writer
    has_notices: bool = False  # It writes some for that hero.


class JointRequest(NamedTuple):
    """A caller who waits for a step to give a `JointOrder` in."""

    like: Order  # One that needs the same scopes, which are loaded before `prepare` is called.
    prepare: Callable[[], Awaitable[JointOrder]]
    done: asyncio.Future[bool]
