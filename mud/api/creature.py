"""Creatures and heroes as a test sees them. Each reads the game afresh, and changes it only through orders."""

import json
from typing import Any

from mud.api.errors import CommandError
from mud.api.floors import check_standing_room, named_cell, named_floor
from mud.api.harness import MAX_TICKS, GameHarness, TranscriptFrontend
from mud.core.component import Entity
from mud.core.errors import MudError
from mud.grid.geometry import Cell
from mud.host.frontends.screen import ScreenFrontend
from mud.host.player import Player
from mud.rules.abilities.energy import Energy
from mud.rules.areas import floor_of
from mud.rules.combat.health import Health, alive
from mud.rules.effects.flags import flags_of
from mud.rules.effects.statuses import active_statuses
from mud.rules.items.effects import all_carried, count_carried
from mud.rules.items.stacks import gold, kind_of_item
from mud.rules.kinds import Identity
from mud.rules.movement.travel import Destination
from mud.rules.progression.experience import Experience
from mud.rules.space import cell_of
from mud.rules.states.definition import MovementMachine
from mud.rules.town.quests import journal, quest_stage
from mud.rules.zone import Zone
from mud.sim.directives import Send
from mud.sim.staging import MAX_EFFECT, Affect
from mud.view.messages import Message
from mud.view.screen.drawing.theme import Display


class Creature:
    """A monster, or anything else that was spawned. Once it is gone, it keeps its last place and reads as dead."""

    def __init__(self, harness: GameHarness, zone: Zone, entity: Entity) -> None:
        self._harness, self._zone, self._id = harness, zone, entity
        self._kind, self._cell = zone.need(entity, Identity).kind, cell_of(zone, entity)

    @property
    def id(self) -> int:
        return self._id

    @property
    def kind(self) -> str:
        return self._kind

    @property
    def position(self) -> Cell:
        cell = cell_of(self._current_zone(), self._id) or self._harness.history.cells.get(self._id, self._cell)
        assert cell
        return cell

    @property
    def depth(self) -> int:
        return self._current_zone().place.depth

    @property
    def area(self) -> str:
        """The id of the area that it is in."""
        return self._current_zone().place.address.area

    @property
    def hp(self) -> int:
        health = self._current_zone().get(self._id, Health)
        return health.current if health else 0

    @property
    def max_hp(self) -> int:
        health = self._current_zone().get(self._id, Health)
        return health.maximum if health else 0

    @property
    def alive(self) -> bool:
        return alive(self._current_zone(), self._id)

    @property
    def state(self) -> str:
        """The state of its movement machine, such as "patrol", "chase", "attack" or "search"; or "dead"."""
        machine = self._current_zone().get(self._id, MovementMachine)
        if not self.alive:
            return "dead"
        return machine.state if machine and machine.stack else ""

    @property
    def history(self) -> list[str]:
        """The states that it has been in since the game was made or loaded, oldest first."""
        return list(self._harness.history.states.get(self._id, ()))

    @property
    def statuses(self) -> list[str]:
        return [each.status for each in active_statuses(self._current_zone(), self._id)]

    @property
    def tags(self) -> list[str]:
        return list(self._current_zone().entities.tags(self._id))

    @property
    def energy(self) -> int:
        """What it has to pay for abilities with, whatever its kind calls that. 0 if it has no such thing."""
        zone = self._current_zone()
        return energy.at(zone.now) if (energy := zone.get(self._id, Energy)) else 0

    @property
    def max_energy(self) -> int:
        return energy.maximum if (energy := self._current_zone().get(self._id, Energy)) else 0

    def apply(self, effect: str, /, **keys: Any) -> None:
        """Apply any effect that a pack could write, at once and from nobody: `apply("heal", amount=5)`."""
        if len(table := json.dumps({"do": effect, **keys})) > MAX_EFFECT:
            raise MudError(f"An effect may be {MAX_EFFECT} characters of JSON at most.")
        self._harness.step_order("", Affect(self._id, table, self._current_zone().scope))

    def add_status(self, status: str, lasts: int | str | None = None) -> None:
        """Give it a status, or raise MudError if that does not take. `lasts` is in ticks, or in seconds as "1.5s"."""
        before = self._harness.sim.steps
        self.apply("status", status=status, **({} if lasts is None else {"lasts": lasts}))
        # A hero who can't act is not waited for, so a short stun is over already.
        gained = self._harness.history.events("status_gained", before)
        if status not in (*self.statuses, *(event["status"] for event in gained if event["target"] == self._id)):
            raise MudError(f'"{status}" did not take: {self!r} is immune to it, or is in a safe place.')

    def _current_zone(self) -> Zone:
        """Return the zone that it is in, or the last one if it is gone."""
        if self._id not in self._zone.entities:
            self._zone = self._harness.zone_of(self._id) or self._zone
        return self._zone

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Creature) and (self._harness, self._id) == (other._harness, other._id)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<{self._kind} {self._id} at {self.position}, {self.hp}/{self.max_hp} hp, {self.state}>"


class Hero(Creature):
    """One player's hero. `Game.join` makes it."""

    def __init__(self, harness: GameHarness, player: Player, transcript: TranscriptFrontend) -> None:
        here = harness.sim.find_hero(player.key)
        assert here
        super().__init__(harness, *here)
        self._player, self._transcript = player, transcript

    @property
    def name(self) -> str:
        return self._player.name

    @property
    def level(self) -> int:
        return self._current_zone().need(self._id, Experience).level

    @property
    def experience(self) -> int:
        """All the points that it has earned."""
        return self._current_zone().need(self._id, Experience).points

    @property
    def quests(self) -> dict[str, str]:
        """The stage of each quest that it has taken, by id: "under way", "finished", or "done" once handed in."""
        zone = self._current_zone()
        return {quest.id: quest_stage(zone, self._id, quest) for quest, _ in journal(zone, self._id)}

    @property
    def flags(self) -> dict[str, int]:
        """Its flags and counters that are not 0, by name. A flag that is set is 1."""
        return flags_of(self._current_zone(), self._id)

    @property
    def gold(self) -> int:
        return gold(self._current_zone(), self._id)

    @property
    def items(self) -> dict[str, int]:
        """How many it carries of each kind of item, whether it knows what they are or not."""
        zone = self._current_zone()
        kinds = sorted({kind_of_item(zone, item).id for item in all_carried(zone, self._id)})
        return {kind: count_carried(zone, self._id, kind) for kind in kinds}

    def give(self, item: str, count: int = 1) -> None:
        """Give it items. What does not fit in its pack falls at its feet."""
        self.apply("give", item=item, count=count)

    @property
    def heard(self) -> list[str]:
        """Every line that it has been told, during its own commands or another's."""
        return list(self._transcript.lines)

    def do(self, line: str, max_ticks: int = MAX_TICKS) -> str:
        """Type a line-mode command, run until the hero can act again, and return the prose.

        It raises CommandError after `max_ticks`, and in a strict game if the command is refused.
        """
        __tracebackhide__ = True
        player, transcript, start = self._player, self._transcript, len(self._transcript.lines)
        self._check_playing()
        player.last_refusal = None
        transcript.type(line)
        self._harness.run(player, self._done, f'"{line}"', max_ticks)
        if self._harness.strict and player.last_refusal:
            raise CommandError(f'"{line}" was refused: {player.last_refusal}')
        return "\n".join(transcript.lines[start:])

    def place(
        self,
        position: Cell | None = None,
        *,
        area: str | None = None,
        depth: int | None = None,
        spot: str | None = None,
    ) -> None:
        """Put it on a cell or a spot, or as near as there is room, on its own floor or another.

        With only an area, that is its first floor. With only a depth, it is in the main descent, or the start for 0.
        """
        here = self._current_zone()
        floor = named_floor(here.catalog, area, depth) or floor_of(here)
        cell, address = named_cell(floor, position, spot), floor.address(here.place.address.instance)
        if cell is None and address == here.place.address:
            return
        if not self.alive:
            raise MudError(f"{self.name} is dead.")
        if cell and spot is None:
            check_standing_room(self._harness, floor, address.instance, cell)
        self._harness.step_order(self._player.key, Send(Destination(address, cell or "start")))
        self._harness.run(self._player, lambda: self._player.view is not None, "Arriving")

    def leave(self) -> None:
        """Log out, as from a server. `Game.join` brings the hero back, as a new `Hero`."""
        self._check_playing()
        self._harness.host.remove_player(self._player)
        self._harness.step()

    def screen(self, width: int = 80, height: int = 24) -> str:
        """Return the full-screen view, as text."""
        if not (60 <= width <= 250 and 20 <= height <= 100):
            raise MudError(f"A screen is from 60x20 to 250x100, not {width}x{height}.")
        frontend = ScreenFrontend(lambda: None, lambda farewell: None, Display("none", unicode=False))
        frontend.player = self._player
        frontend.resize(width, height)
        frontend.tell([Message(line) for line in self._transcript.lines[-height:]])
        frontend.draw()
        return "\n".join(frontend.frame().lines())

    def _done(self) -> bool:
        if not self._harness.is_playing(self._player):
            return not self._harness.host.orders
        view = self._player.view
        return self._player.idle and view is not None and (not view.place.live or view.ready or view.over)

    def _check_playing(self) -> None:
        if not self._harness.is_playing(self._player):
            raise MudError(f"{self.name} has left the game. Join again, and use the Hero that join() gives.")

    def _current_zone(self) -> Zone:
        self._check_playing()
        return super()._current_zone()

    def __repr__(self) -> str:
        if not self._harness.is_playing(self._player):
            return f"<{self.name}, who has left>"
        where = f"at {self.position} in {self.area}, depth {self.depth}"
        return f"<{self.name} the {self._kind} {where}, {self.hp}/{self.max_hp} hp>"
