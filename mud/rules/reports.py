"""Deeds are the events that heroes can witness. Who saw one, and who they saw in it, is settled as it happens."""

import re
from typing import Annotated, ClassVar, Literal, NamedTuple

from pydantic import AfterValidator

from mud.content.model import Text
from mud.core.component import NOBODY, Entity
from mud.core.events import event
from mud.grid.geometry import Cell
from mud.rules.heroes import PlayerHero, heroes
from mud.rules.perception.sight import concealed, look_of, sight_of
from mud.rules.space import cell_of
from mud.rules.zone import Zone

Tone = Literal["plain", "faint", "good", "bad", "warning", "speech"]
ROLES = ("actor", "target", "thing")
WORDING_TOKEN = re.compile(
    r"\$([a-z_]+)('s)?|\[([^\[\]|]*)\|([^\[\]|]*)\]"
)  # Of a wording: a field, or a choice of verb.


def _sound_wording(wording: str) -> str:
    for name, *_ in WORDING_TOKEN.findall(wording):
        if name and name not in ("actor", "target"):
            raise ValueError(f'"${name}" stands for nobody; write $actor or $target')
    if "|" in WORDING_TOKEN.sub("", wording):
        raise ValueError('a "|" belongs between two words in brackets, as in [hit|hits]')
    return wording


Wording = Annotated[Text, AfterValidator(_sound_wording)]


class ObservableEvent:
    """Its fields `actor`, `target` and `thing`, where it has them, are entities, and `at` is a cell.

    A hero witnesses it by being its actor or target, or by seeing either of them or `at`.
    """

    __slots__ = ()
    private: ClassVar[bool] = False  # Only its actor and target are told.
    words: ClassVar[str] = ""

    def wording(self) -> str:
        """Such as "$actor [hit|hits] $target for $amount.", or empty if there is nothing to say.

        `$name` is a field, put in as plain text. `[a|b]` is `a` if the role named last is "you", and otherwise `b`.
        """
        return self.words

    def tone(self, hero: Entity) -> Tone:
        return "plain"


class Participant(NamedTuple):
    """One role in a deed, as one hero saw it."""

    name: str
    proper: bool
    you: bool
    cell: Cell | None


_UNSEEN = Participant("something", True, False, None)


@event(name="report")
class Report:
    key: str  # The hero's.
    hero: Entity
    deed: ObservableEvent
    figures: dict[str, Participant]


@event(name="told")
class Told(ObservableEvent):
    private = True
    words = "$text"
    actor: Entity
    text: str
    mood: Tone = "plain"

    def tone(self, hero: Entity) -> Tone:
        return self.mood


@event(name="narrated")
class Narrated(ObservableEvent):
    """A deed whose wording comes from a pack. A player's text must never be its `template`."""

    actor: Entity
    target: Entity
    template: str
    mood: Tone = "plain"

    def wording(self) -> str:
        return self.template

    def tone(self, hero: Entity) -> Tone:
        return self.mood


@event(name="offered")
class MenuRequested(ObservableEvent):
    """A rule's request that a hero's player be shown a menu. `view.menus.offers` builds the menu."""

    private = True
    actor: Entity
    menu: Literal["container", "improve", "dialogue", "shop", "selling"]
    source: Entity = NOBODY  # The container or the shopkeeper.


def report(zone: Zone, deed: ObservableEvent) -> None:
    """Emits a deed for the rules, and a Report for each hero who witnesses it."""
    zone.emit(deed)
    cast: dict[str, tuple[Entity, Cell | None]] = {}
    spots = [spot] if (spot := getattr(deed, "at", None)) else []
    parts = []
    for role in ROLES:
        if entity := getattr(deed, role, NOBODY):
            cast[role] = entity, (cell := cell_of(zone, entity))
            parts.append(entity)
            if cell:
                spots.append(cell)
    told = (getattr(deed, "actor", NOBODY), getattr(deed, "target", NOBODY)) if deed.private else None
    for hero in heroes(zone):
        if hero in told if told else hero in parts or sight_of(zone, hero).visible_cells(spots):
            _witness(zone, hero, deed, cast, spot)


def _witness(
    zone: Zone, hero: Entity, deed: ObservableEvent, cast: dict[str, tuple[Entity, Cell | None]], spot: Cell | None
) -> None:
    sight, figures = sight_of(zone, hero), {}
    witnessed = spot is not None and spot in sight
    for role, (entity, cell) in cast.items():
        seen = entity == hero or (cell is not None and cell in sight and not concealed(zone, hero, entity))
        witnessed |= seen
        # What is held has no cell, and is seen with its holder.
        if seen or (cell is None and entity in zone.entities):
            look = look_of(zone, hero, entity)
            figures[role] = Participant(look.name, look.proper, entity == hero, cell)
        else:
            figures[role] = _UNSEEN
    if witnessed:
        zone.emit(Report(zone.need(hero, PlayerHero).key, hero, deed, figures))


def tell(zone: Zone, hero: Entity, text: str, tone: Tone = "plain") -> None:
    """A line for one hero. It does nothing for any other entity."""
    if zone.has(hero, PlayerHero):
        report(zone, Told(hero, text, tone))
