"""Tiles that give light. The light is only drawn: it changes nothing that anyone can see or do."""

from typing import Annotated

from pydantic import Field

from mud.core.registry import Registry
from mud.grid.sight import MAX_SIGHT
from mud.rules.tiles import TilePart


class GlowPart(TilePart):
    """The part that makes a tile light the ground around it, on the full screen."""

    key = "glow"
    radius: Annotated[int, Field(ge=1, le=MAX_SIGHT)] = 6
    """How many cells the light reaches."""


def register(registry: Registry) -> None:
    registry.strategy(TilePart, GlowPart)
