"""Links that a key unlocks. Each hero unlocks one for itself and for good, so a lost key shuts nobody out."""

from typing import Annotated

from mud.core.component import Entity, Ref, component
from mud.core.registry import Registry
from mud.rules.items.effects import count_carried
from mud.rules.kinds import Kind
from mud.rules.movement.links import Link
from mud.rules.movement.ways import LINK_BARRED, UsedLink
from mud.rules.perception.phrases import definite_name
from mud.rules.reports import tell
from mud.rules.zone import Zone


@component(name="mud.unlocked_links")
class UnlockedLinks:
    """The locked links that a hero has opened."""

    links: tuple[Annotated[str, Ref("link")], ...] = ()


def _unlocked(zone: Zone, hero: Entity) -> tuple[str, ...]:
    return (zone.get(hero, UnlockedLinks) or UnlockedLinks()).links


def _why_locked(zone: Zone, hero: Entity, link: Link) -> str | None:
    if link.key is None or link.id in _unlocked(zone, hero) or count_carried(zone, hero, link.key):
        return None
    return link.refusal or f"It is locked. You need {definite_name(zone.catalog.get(Kind, link.key))}."


def _unlock(zone: Zone, used: UsedLink) -> None:
    link, unlocked = zone.catalog.get(Link, used.link), _unlocked(zone, used.hero)
    if link.key and link.id not in unlocked:
        zone.set(used.hero, UnlockedLinks((*unlocked, link.id)))
        tell(zone, used.hero, f"You unlock it with {definite_name(zone.catalog.get(Kind, link.key))}.", "good")


def register(registry: Registry) -> None:
    registry.component(UnlockedLinks)
    registry.hook(LINK_BARRED, _why_locked)
    registry.on(UsedLink, _unlock)
