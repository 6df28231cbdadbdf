"""Creatures and heroes as a test sees them. Each reads the game afresh, and changes it only through orders."""

import json
from typing import Any

from mud.api.errors import CommandError
from mud.api.session import MAX_TICKS, Listener, Session
from mud.core.component import Entity
from mud.core.errors import MudError
from mud.grid.geometry import Cell
from mud.host.player import Player
from mud.host.screen import ScreenFace
from mud.rules.charts import Movement
from mud.rules.growth.experience import Experience
from mud.rules.health import Health, alive
from mud.rules.items.effects import at_hand, count_of
from mud.rules.items.stacks import gold, kind_of_item
from mud.rules.kinds import Identity
from mud.rules.space import cell_of
from mud.rules.statuses import afflictions
from mud.rules.zone import Zone
from mud.sim.staging import Affect
from mud.view.prose import Message
from mud.view.screen.theme import Display


class Creature:
    """A monster, or anything else that was spawned. Once it is gone, it keeps its last place and reads as dead."""

    def __init__(self, session: Session, zone: Zone, entity: Entity) -> None:
        self._session, self._zone, self._id = session, zone, entity
        self._kind, self._cell = zone.need(entity, Identity).kind, cell_of(zone, entity)

    @property
    def id(self) -> int:
        return self._id

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def position(self) -> Cell:
        cell = cell_of(self._where(), self._id) or self._session.chronicle.cells.get(self._id, self._cell)
        assert cell
        return cell

    @property
    def depth(self) -> int:
        return self._where().place.depth

    @property
    def hp(self) -> int:
        health = self._where().get(self._id, Health)
        return health.current if health else 0

    @property
    def max_hp(self) -> int:
        health = self._where().get(self._id, Health)
        return health.maximum if health else 0

    @property
    def alive(self) -> bool:
        return alive(self._where(), self._id)

    @property
    def state(self) -> str:
        """Of its movement machine, such as "patrol", "chase", "attack" or "search"; or "dead"."""
        machine = self._where().get(self._id, Movement)
        return "dead" if not self.alive else machine.state if machine and machine.stack else ""

    @property
    def history(self) -> list[str]:
        """The states that it has been in since the game was made or loaded, oldest first."""
        return list(self._session.chronicle.states.get(self._id, ()))

    @property
    def statuses(self) -> list[str]:
        return [each.status for each in afflictions(self._where(), self._id)]

    def apply(self, effect: str, /, **keys: Any) -> None:
        """Applies any effect that a pack could write, at once and from nobody: `apply("heal", amount=5)`."""
        self._session.direct("", Affect(self._id, json.dumps({"do": effect, **keys}), self._where().scope))

    def add_status(self, status: str, lasts: int | str | None = None) -> None:
        """`lasts` is in ticks, or in seconds as "1.5s"."""
        before = self._session.sim.steps
        self.apply("status", status=status, **({} if lasts is None else {"lasts": lasts}))
        # A hero who can't act is not waited for, so a short stun is over already.
        gained = self._session.chronicle.events("status_gained", before)
        if status not in (*self.statuses, *(event["status"] for event in gained if event["target"] == self._id)):
            raise MudError(f'"{status}" did not take: {self!r} is immune to it, or is in the safety of the town.')

    def _where(self) -> Zone:
        if self._id not in self._zone.entities:
            self._zone = self._session.zone_of(self._id) or self._zone
        return self._zone

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Creature) and (self._session, self._id) == (other._session, other._id)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<{self._kind} {self._id} at {self.position}, {self.hp}/{self.max_hp} hp, {self.state}>"


class Hero(Creature):
    """One player's hero. `Game.join` makes it."""

    def __init__(self, session: Session, player: Player, listener: Listener) -> None:
        here = session.sim.find(player.key)
        assert here
        super().__init__(session, *here)
        self._player, self._listener = player, listener

    @property
    def name(self) -> str:
        return self._player.name

    @property
    def level(self) -> int:
        return self._where().need(self._id, Experience).level

    @property
    def gold(self) -> int:
        return gold(self._where(), self._id)

    @property
    def items(self) -> dict[str, int]:
        """How many it carries of each kind of item, whether it knows what they are or not."""
        zone = self._where()
        kinds = sorted({kind_of_item(zone, item).id for item in at_hand(zone, self._id)})
        return {kind: count_of(zone, self._id, kind) for kind in kinds}

    def give(self, item: str, count: int = 1) -> None:
        """What does not fit in its pack falls at its feet."""
        self.apply("give", item=item, count=count)

    @property
    def heard(self) -> list[str]:
        """Every line that it has been told, during its own commands or another's."""
        return list(self._listener.lines)

    def do(self, line: str, max_ticks: int = MAX_TICKS) -> str:
        """Types any line-mode command, runs until the hero can act again, and returns the prose.

        It raises CommandError after `max_ticks`, and in a strict game if the command is refused.
        """
        __tracebackhide__ = True
        player, listener, start = self._player, self._listener, len(self._listener.lines)
        player.refusal = None
        listener.type(line)
        self._session.run(player, self._done, f'"{line}"', max_ticks)
        if self._session.strict and player.refusal:
            raise CommandError(f'"{line}" was refused: {player.refusal}')
        return "\n".join(listener.lines[start:])

    def screen(self, width: int = 80, height: int = 24) -> str:
        """The full-screen view, as text."""
        if not (60 <= width <= 250 and 20 <= height <= 100):
            raise MudError(f"A screen is from 60x20 to 250x100, not {width}x{height}.")
        face = ScreenFace(lambda: None, lambda farewell: None, Display("none", unicode=False))
        face.player = self._player
        face.resize(width, height)
        face.tell([Message(line) for line in self._listener.lines[-height:]])
        face.draw()
        return "\n".join(face.frame().lines())

    def _done(self) -> bool:
        view = self._player.view
        return self._player.idle and view is not None and (not view.place.live or view.ready or view.over)

    def __repr__(self) -> str:
        return f"<{self.name} the {self._kind} at {self.position}, depth {self.depth}, {self.hp}/{self.max_hp} hp>"
