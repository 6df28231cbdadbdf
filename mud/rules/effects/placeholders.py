"""Placeholders in a pack's text: `{hero}` for the hero's name, and `{hero.NAME}` or `{world.NAME}` for a counter."""

import re

from mud.core.component import Entity
from mud.rules.effects.flags import FLAG_NAME, flags_of
from mud.rules.kinds import Identity
from mud.rules.zone import Zone

_PLACEHOLDER = re.compile(rf"\{{(?:hero|(hero|world)\.({FLAG_NAME}))\}}")
_LOOKALIKE = re.compile(r"\{[\w.]+\}|\$(?:hero|actor|target|name)\b")


def fill_placeholders(zone: Zone, hero: Entity, text: str) -> str:
    """Return a text with its placeholders filled in. It is scanned once, so a name is never read as a placeholder."""

    def value(match: re.Match[str]) -> str:
        owner, name = match.groups()
        if owner is None:
            return zone.need(hero, Identity).name
        return str(flags_of(zone, hero if owner == "hero" else None).get(name, 0))

    return _PLACEHOLDER.sub(value, text)


def counters_in(text: str) -> list[tuple[str, bool]]:
    """Return the name of each counter that a text shows, and whether it is the world's."""
    return [(name, owner == "world") for owner, name in _PLACEHOLDER.findall(text) if owner]


def why_bad_placeholder(text: str) -> str | None:
    """Return what is wrong with something in a text that looks like a placeholder and is none."""
    wrong = [each for each in _LOOKALIKE.findall(text) if not _PLACEHOLDER.fullmatch(each)]
    return f'"{wrong[0]}" stands for nothing; write {{hero}}, {{hero.COUNTER}} or {{world.COUNTER}}' if wrong else None
