"""Events that heroes can witness, and the reports that carry them to players.

Who saw an event, and whom they could see in it, is settled at the moment that it happens. So a message that is shown
later never gives away more than the hero knew.
"""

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
_Roles = dict[str, tuple[Entity, Cell | None]]  # For each role that an event fills: the entity, and its cell.
# Matches a field, as in "$actor" or "$actor's", or a choice of verb, as in "[hit|hits]".
WORDING_TOKEN = re.compile(r"\$([a-z_]+)('s)?|\[([^\[\]|]*)\|([^\[\]|]*)\]")


def _check_wording(wording: str) -> str:
    """Refuse a pack's wording if it names an unknown role or has a stray "|"."""
    for name, *_ in WORDING_TOKEN.findall(wording):
        if name and name not in ("actor", "target"):
            raise ValueError(f'"${name}" stands for nobody; write $actor or $target')
    if "|" in WORDING_TOKEN.sub("", wording):
        raise ValueError('a "|" belongs between two words in brackets, as in [hit|hits]')
    return wording


Wording = Annotated[Text, AfterValidator(_check_wording)]


class ObservableEvent:
    """The base class of events that heroes can witness. Emit one with `report`.

    By convention the fields `actor`, `target` and `thing` hold entities, and `at` holds a cell; a subclass has those
    that it needs. A hero witnesses the event by taking part in it, or by seeing a participant or the cell `at`.
    """

    __slots__ = ()
    private: ClassVar[bool] = False  # Only its actor and target are told.
    words: ClassVar[str] = ""  # The template, for an event whose wording never varies.

    def wording(self) -> str:
        """Return the message's template, such as "$actor [hit|hits] $target for $amount.", or "" for no message.

        `$name` is a field, put in as plain text. `[a|b]` is `a` if the role named last is "you", and otherwise `b`.
        """
        return self.words

    def tone(self, hero: Entity) -> Tone:
        """Return how the message is coloured for this witness."""
        return "plain"


class Participant(NamedTuple):
    """The actor, target or thing of an event, as one hero saw it."""

    name: str
    proper: bool
    you: bool  # It is the witness.
    cell: Cell | None


_UNSEEN = Participant("something", True, False, None)


@event(name="report")
class Report:
    """One hero's account of an event that it witnessed. The view turns it into a message and an animation."""

    key: str  # The witness's `PlayerHero.key`.
    hero: Entity
    # The names of these two fields are released, in `tests/released`, and so can't change.
    deed: ObservableEvent  # The event that was witnessed.
    figures: dict[str, Participant]  # The participants, by role: "actor", "target" or "thing".


@event(name="told")
class Told(ObservableEvent):
    """A line of plain text for one hero. `tell` sends it."""

    private = True
    words = "$text"
    actor: Entity
    text: str
    mood: Tone = "plain"

    def tone(self, hero: Entity) -> Tone:
        return self.mood


@event(name="narrated")
class Narrated(ObservableEvent):
    """An event whose wording comes from a pack. A player's text must never be its `template`."""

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
    menu: Literal["container", "improve", "dialogue", "shop", "selling", "altar", "treasures"]
    source: Entity = NOBODY  # The container, the shopkeeper or the altar.


def report(zone: Zone, observed: ObservableEvent) -> None:
    """Emit an event for other rules to handle, and a Report for each hero who witnesses it."""
    zone.emit(observed)
    at: Cell | None = getattr(observed, "at", None)
    roles: _Roles = {}
    entities, cells = [], [at] if at else []
    for role in ROLES:
        if entity := getattr(observed, role, NOBODY):
            cell = cell_of(zone, entity)
            roles[role] = entity, cell
            entities.append(entity)
            if cell and cell != at:
                cells.append(cell)
    if observed.private:
        told = getattr(observed, "actor", NOBODY), getattr(observed, "target", NOBODY)
        witnesses = [hero for hero in heroes(zone) if hero in told]
    else:
        witnesses = [hero for hero in heroes(zone) if hero in entities or sight_of(zone, hero).shows_any(cells)]
    for hero in witnesses:
        _report_to(zone, hero, observed, roles, at)


def _report_to(zone: Zone, hero: Entity, observed: ObservableEvent, roles: _Roles, at: Cell | None) -> None:
    """Emit a Report that names only those whom the hero sees, unless all of the event is hidden from it."""
    sight, participants = sight_of(zone, hero), {}
    witnessed = at is not None and at in sight
    for role, (entity, cell) in roles.items():
        seen = entity == hero or (cell is not None and cell in sight and not concealed(zone, hero, entity))
        witnessed |= seen
        # What is held has no cell, and is seen with its holder.
        if seen or (cell is None and entity in zone.entities):
            look = look_of(zone, hero, entity)
            participants[role] = Participant(look.name, look.proper, entity == hero, cell)
        else:
            participants[role] = _UNSEEN
    if witnessed:
        zone.emit(Report(zone.need(hero, PlayerHero).key, hero, observed, participants))


def tell(zone: Zone, hero: Entity, text: str, tone: Tone = "plain") -> None:
    """Send a line of text to one hero. For any other entity, do nothing."""
    if zone.has(hero, PlayerHero):
        report(zone, Told(hero, text, tone))
