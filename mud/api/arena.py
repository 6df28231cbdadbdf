"""Fights between any kinds, in a bare room and under the game's own rules.

A class has no player here, so it is given a plain monster's mind: it closes in and uses whatever ability would help.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mud.core.component import Entity
from mud.core.entities import COUNTER_BITS
from mud.core.errors import MudError, suggest
from mud.core.rng import Rng
from mud.core.ticks import ACTION
from mud.rules.ai.mind import Mind, alert
from mud.rules.areas import starting_floor
from mud.rules.combat.health import Health, heal
from mud.rules.kinds import Kind, kind_of
from mud.rules.progression.experience import experience_for_level, gain_experience
from mud.rules.reports import ROLES, ObservableEvent, Participant, Report
from mud.rules.sides import Side, side_of
from mud.rules.space import Position, spawn
from mud.rules.tiles import Terrain
from mud.rules.turns import Ready
from mud.rules.zone import Clock, Place, Zone
from mud.sim.features import load_world
from mud.sim.zone_creation import plan_from_drawing
from mud.view.messages import sentence

MAX_TEAM = 30
MAX_TURNS = 500  # A fight that lasts longer is a draw.
SIDES = ("left", "right")
_ROOM = ["#" * 21, *["#" + "." * 19 + "#"] * 9, "#" * 21]
_STARTS = ((7, 5), (13, 5))  # Where each side gathers.


@dataclass(frozen=True)
class FightResult:
    """How one fight in the arena ended."""

    winner: int | None  # An index into SIDES.
    turns: int
    health: int  # What the winners have left, in per cent of what they began with.


class Arena:
    """The setting of a series of fights: the two teams, the content and the room."""

    def __init__(self, teams: Sequence[str], level: int, packs: Sequence[Path], plugins: Sequence[str]) -> None:
        """A team is written as `goblin:3,rat`. `level` is that of any classes."""
        kinds = load_world(packs, plugins)[1].all(Kind)
        fighters = [kind.id for kind in kinds.values() if kind.fights]
        self.teams, self.level = [_parse_team(team, fighters) for team in teams], level
        minds = "".join(f'class."{kind.id}".mind = true\n' for kind in kinds.values() if kind.section == "class")
        self.registry, self.catalog = load_world(packs, plugins, minds)
        plan = plan_from_drawing(self.catalog, _ROOM, {})
        self.place = Place("the arena", plan.region, starting_floor(self.catalog).address(), 1, plan.start, plan.goal)
        self.terrain = Terrain(plan.cells.shape[1], plan.palette, plan.cells.tobytes())


def _parse_team(written: str, fighters: list[str]) -> list[str]:
    team: list[str] = []
    for entry in written.split(","):
        if not (match := re.fullmatch(r"\s*([\w-]+)(?::([1-9][0-9]{0,3}))?\s*", entry)):
            raise MudError(f'"{written}" is not a team. Write kinds and their numbers, as in goblin:3,rat.')
        if match[1] not in fighters:
            raise MudError(f'There is no monster or class "{match[1]}".{suggest(match[1], fighters)}')
        team += [match[1]] * int(match[2] or 1)
    if len(team) > MAX_TEAM:
        raise MudError(f"A team may have {MAX_TEAM} members at most, not {len(team)}.")
    return team


class ArenaFight:
    """One fight in an Arena. The same seed and number give the same fight."""

    def __init__(self, arena: Arena, seed: str, number: int) -> None:
        clock = Clock(0, 0, Rng.of(seed, number, "arena").state)
        self.zone = Zone(arena.registry, arena.catalog, {1 << COUNTER_BITS: [arena.place, clock, arena.terrain]})
        self._participants: dict[Entity, Participant] = {}
        # The older entity acts first in a tick, so the teams take turns at being older.
        for side in (0, 1) if number % 2 else (1, 0):
            for kind in arena.teams[side]:
                self._enter(kind, side, arena.level)
        self._starting_health = [self._health(side) for side in SIDES]
        self.zone.events.take_log()

    def _enter(self, kind: str, side: int, level: int) -> None:
        entity = spawn(self.zone, kind, _STARTS[side])
        self.zone.set(entity, Side(SIDES[side]))
        gain_experience(self.zone, entity, experience_for_level(level))
        self.zone.events.drain()
        if health := self.zone.get(entity, Health):
            heal(self.zone, entity, health.maximum)

    def moments(self) -> Iterator[None]:
        """Run the fight to its end, yielding after each tick in which something was due."""
        zone, end = self.zone, MAX_TURNS * ACTION
        while zone.now < end and all(teams := [self._standing(side) for side in SIDES]):
            for own, others in (teams, teams[::-1]):
                for entity in own:
                    if (mind := zone.get(entity, Mind)) and mind.lead is None:
                        alert(zone, entity, zone.need(others[0], Position).cell, others[0])
            zone.tick(min(end, zone.deadlines.next_after(zone.now)))
            yield

    def run(self) -> FightResult:
        for _ in self.moments():
            self.zone.events.take_log()
        return self.outcome()

    def outcome(self) -> FightResult:
        left, turns = [index for index, side in enumerate(SIDES) if self._standing(side)], self.zone.now // ACTION
        if len(left) != 1:
            return FightResult(None, turns, 0)
        return FightResult(left[0], turns, 100 * self._health(SIDES[left[0]]) // max(1, self._starting_health[left[0]]))

    def news(self) -> list[str]:
        """Describe what has happened since the last call. Call it at the start too, or the first to die has no name."""
        for entity in self.zone.entities.query(Position):
            if kind := kind_of(self.zone, entity):
                self._participants.setdefault(entity, Participant(kind.name, kind.proper, False, None))
        events = (
            event for event in self.zone.events.take_log() if isinstance(event, ObservableEvent) and not event.private
        )
        return [
            message.text
            for event in events
            if (message := sentence(Report("", -1, event, self._participants_in(event))))
        ]

    def _participants_in(self, event: ObservableEvent) -> dict[str, Participant]:
        return {role: participant for role in ROLES if (participant := self._participants.get(getattr(event, role, 0)))}

    def standings(self) -> list[str]:
        return [f"{side}: {self._health(side)} health, {len(self._standing(side))} standing" for side in SIDES]

    def _standing(self, side: str) -> list[Entity]:
        return [entity for entity in self.zone.entities.query(Ready) if side_of(self.zone, entity) == side]

    def _health(self, side: str) -> int:
        return sum(health.current for entity in self._standing(side) if (health := self.zone.get(entity, Health)))
