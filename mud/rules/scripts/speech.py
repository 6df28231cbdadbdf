"""Scripts on "say". Chat is never recorded, so the host orders only the pack's own words that a hero has spoken."""

from collections.abc import Container
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from mud.core.component import NOBODY, Entity, Word, command
from mud.core.registry import Registry
from mud.rules.scripts.definition import plain_words, scripts_on
from mud.rules.scripts.running import ScriptCue, is_in_place, nearest_of_kind, run_cues
from mud.rules.turns import FreeCommand, in_play
from mud.rules.zone import Zone

MAX_HEARD = 8  # Scripted words in one saying.


@command(name="mud.speak")
class Speak(FreeCommand):
    """The command to speak words that scripts listen for, as their packs spell them."""

    words: Annotated[tuple[Word, ...], Field(max_length=MAX_HEARD)]


def scripted_speech(zone: Zone, hero: Entity, text: str) -> Speak | None:
    """Return the command for what scripts hear in a hero's saying, or None if they hear nothing. It changes nothing."""
    said = f" {plain_words(text)} "
    scripts = scripts_on(zone.catalog, "say", zone.place.address.area)
    spoken = {word for script in scripts for word in script.words if _as_spoken(word) in said}
    if not spoken:
        return None
    heard = [next(word for word in cue.script.words if word in spoken) for cue in _cues(zone, hero, spoken)]
    return Speak(tuple(dict.fromkeys(heard))[:MAX_HEARD]) if heard else None


@lru_cache(4096)
def _as_spoken(word: str) -> str:
    return f" {plain_words(word)} "


def _cues(zone: Zone, hero: Entity, spoken: Container[str]) -> list[ScriptCue]:
    cues = []
    for script in scripts_on(zone.catalog, "say", zone.place.address.area) if in_play(zone, hero) else ():
        if any(word in spoken for word in script.words) and is_in_place(zone, script, hero):
            thing = nearest_of_kind(zone, hero, script.thing, in_earshot=True) if script.thing else NOBODY
            if thing or not script.thing:
                cues.append(ScriptCue(script, [hero], thing))
    return cues


def register(registry: Registry) -> None:
    registry.command(Speak, lambda zone, hero, speak: run_cues(zone, _cues(zone, hero, speak.words)))
