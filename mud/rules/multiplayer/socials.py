"""Socials: ready-made emotes, such as `wave`, which a pack defines. They are only talk, and change nothing."""

import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from mud.content.catalog import Catalog
from mud.content.model import Definition, Fault
from mud.core.naming import known_as
from mud.core.registry import Registry

TARGET = "$target"

_Wording = Annotated[str, Field(min_length=1, max_length=200)]


@known_as("social")
class Social(Definition):
    """A ready-made emote. A player types its id, or `social ID` if a command already has that word."""

    alone: _Wording | None = None
    """What follows the player's name when they name nobody, such as "waves." Without it, they must name someone."""
    at: _Wording | None = None
    """What follows it when they name someone or something in sight, such as "waves to $target." """

    def faults(self, catalog: Catalog) -> Iterator[Fault]:
        if not re.fullmatch(r"[a-z]{2,20}", self.id):
            yield (), "a social's id is what players type, so it must be 2 to 20 letters from a to z"
        if not (self.alone or self.at):
            yield (), "give `alone`, `at`, or both"
        if self.at and TARGET not in self.at:
            yield ("at",), f"it must say who is meant, with {TARGET}"
        for key, text, allowed in (("alone", self.alone, ()), ("at", self.at, (TARGET,))):
            if text and ("\n" in text or "\t" in text):
                yield (key,), "it must be one line, with no tab"
            if unknown := [word for word in re.findall(r"\$\w+", text or "") if word not in allowed]:
                yield (key,), f"{unknown[0]} means nothing here. The player's name comes first, and `at` has {TARGET}"


def register(registry: Registry) -> None:
    registry.section("social", Social)
