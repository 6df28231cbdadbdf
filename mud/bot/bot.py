"""The bot's priorities: stay alive, fight what it meets, clear the floor, and go on to one that it has not cleared."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mud.bot import lamp, leading, routes, tactics, tools, upkeep
from mud.bot.build import Taste
from mud.bot.chart import Chart, ChartedExit, FloorNotes, floor_key
from mud.bot.talk import Talker
from mud.bot.wandering import Wanderer
from mud.core.component import NOBODY, Command
from mud.core.ticks import ACTION
from mud.grid.geometry import Cell, squared_distance, steps_between
from mud.rules.activities.activity import Halted
from mud.rules.activities.exploring import Explore
from mud.rules.activities.resting import Rest
from mud.rules.activities.travelling import Travel
from mud.rules.areas import floors_of
from mud.rules.combat.hurtbox import Hurt
from mud.rules.effects.statuses import StatusLost
from mud.rules.habitat import bosses_at
from mud.rules.movement.interact import Interact, InteractAnyway
from mud.rules.movement.ways import GoThrough
from mud.rules.reports import MenuRequested, Report, Told
from mud.rules.turns import Refused
from mud.view.knowledge.character import bosses_beaten
from mud.view.knowledge.town import people
from mud.view.seen import KnownThing, SeenCreature
from mud.view.view import View

WAIT_FOR_FOE_TICKS = 3 * ACTION  # How long it waits for a foe to come on.
STALEMATE_TICKS = 30 * ACTION  # A foe that neither hurts nor is hurt for this long is left alone, for as long again.
MAX_FLOOR_TICKS = 1500 * ACTION  # After this long on one floor it stops searching, and will cross a trap to get on.
MAX_LINGER_TICKS = 2000 * ACTION  # After this long it also stops looking for that floor's boss or stairs.
MAX_SIEGE_TICKS = 150 * ACTION  # After this long it gives up on a lesser foe that keeps its distance.
MAX_SHUTTER_CHANGES = 2  # In one tick.
MAX_ATTEMPTS = 5  # At one thing, in one round.
MAX_FAILURES = 8  # At getting to one exit, before it counts as shut.


class Bot:
    """An automatic player for one hero. Give it each step's reports through `observe`, and ask it for `choices`."""

    def __init__(self, *, uses_shutter: bool = True, seed: str = "") -> None:
        self._taste = Taste(seed)
        self._uses_shutter = uses_shutter
        self._shutter_changes: deque[int] = deque(maxlen=MAX_SHUTTER_CHANGES)  # The ticks of the latest.
        self._chart, self._talker, self._wanderer = Chart(), Talker(), Wanderer()
        self._floor, self._floor_key = FloorNotes(0), ""
        self._struck = False  # A foe has hurt the hero since the last choice.
        self._container = NOBODY  # The container that it has just opened.
        self._treasury = NOBODY  # The treasury that it has just looked in.
        self._altar = NOBODY  # The altar whose terms it has just heard.
        self._visiting: KnownThing | None = None  # The thing that it is walking to.
        self._leaving: ChartedExit | None = None  # The exit that it is walking to.
        self._restless_at: Cell | None = None  # Where it last gave up, since a hunter that hangs back can prevent rest.
        self._refusal = ""  # The last reason that it was given for not doing something.
        self._pack_changes = 0  # How many things have happened that could have changed its pack.
        self._pack_sorted_at = (False, -1)  # Whether it was healthy, and `_pack_changes`, when it last sorted.

    def observe(self, view: View | None, reports: Sequence[Report]) -> None:
        """Take note of what the hero has just been told."""
        for report in reports:
            event = report.deed
            if hasattr(event, "thing") or isinstance(event, Told | StatusLost):
                self._pack_changes += 1
            if isinstance(event, Hurt) and view and event.amount:
                self._struck |= event.target == report.hero and event.actor != NOBODY
                self._floor.engaged |= {event.actor: view.now, event.target: view.now}
            elif isinstance(event, MenuRequested):
                self._container = event.source if event.menu == "container" else NOBODY
                self._treasury = event.source if event.menu == "treasures" else NOBODY
                self._altar = event.source if event.menu == "altar" else NOBODY
            elif isinstance(event, Halted) and event.why in ("foe", "harm"):
                if self._visiting:
                    self._floor.tried.discard(self._visiting.id)
                self._visiting = self._leaving = None
            elif isinstance(event, Halted | Refused):
                self._refusal = event.reason
                if view and isinstance(event, Halted) and event.why == "blocked":
                    self._restless_at = view.cell

    def choices(self, view: View) -> Iterator[Command]:
        """Yield commands, the best first. The caller takes the next only if the last was refused."""
        self._take_bearings(view)
        struck, self._struck = self._struck, False
        yield from self._wanderer.finish_crossing()
        yield from self._taste.learn_skills(view)
        # What a new light shows may call for the old one again, and so on for ever, since neither takes time.
        if self._uses_shutter and self._shutter_changes.count(view.now) < MAX_SHUTTER_CHANGES:
            self._struck = struck  # Setting it takes no turn, so the blow is still news afterwards.
            for change in lamp.set_shutter(view, struck=struck):
                self._shutter_changes.append(view.now)
                yield change
            self._struck = False
        yield from tactics.avoid_harm(view)
        yield from tools.escape_blow(view)
        if view.foes or struck or any(seen.status.effects for seen in view.me.statuses):
            yield from tactics.survive(view, view.foes)
        if foes := self._worth_fighting(view, struck=struck):
            waited = view.now - self._floor.met.setdefault(foes[0].id, view.now)
            yield from tools.fight(view, foes)
            yield from leading.lead(view, foes)
            yield from tactics.fight(view, foes, patient=waited < WAIT_FOR_FOE_TICKS and not struck)
        yield from routes.press_on(view)
        yield from self._talker.replies(view)
        if self._treasury:
            yield from self._taste.choose_treasure(view, self._treasury)
        if altar := self._altar:
            self._altar = NOBODY
            yield from routes.strike_bargain(view, altar)
        if not view.foes and not struck:
            yield from self._recuperate(view)
        if view.now - self._floor.began < MAX_FLOOR_TICKS:
            yield from self._search(view)
        self._floor.searched = True
        yield from self._move_on(view)

    def _take_bearings(self, view: View) -> None:
        """Note what came of the last walk to a thing or an exit, and turn to the notes of the hero's floor."""
        visited, self._visiting = self._visiting, None
        if visited and visited.section == "fixture" and floor_key(view) != self._floor_key:
            self._chart.note_carrier(self._floor_key, visited.id, view)
        self._note_outcome_of_leaving(view)
        self._floor, self._floor_key = self._chart.notes(view), floor_key(view)

    def _worth_fighting(self, view: View, *, struck: bool = False) -> list[SeenCreature]:
        """Return the foes in sight, less those in a stalemate with the hero. Also note the strongest."""
        floor, foes = self._floor, []
        for foe in (foe for foe in view.foes if not routes.is_hopeless(view, foe)):
            floor.has_seen_boss |= foe.boss
            if foe.health and (floor.strongest is None or foe.health.maximum >= floor.strongest[0]):
                floor.strongest = foe.health.maximum, foe.cell
            quiet = view.now - floor.engaged.setdefault(foe.id, view.now)
            if quiet > 2 * STALEMATE_TICKS:
                floor.engaged[foe.id], quiet = view.now, 0
            is_overdue = view.now - floor.met.get(foe.id, view.now) > MAX_SIEGE_TICKS
            is_overdue |= view.now - floor.began > MAX_FLOOR_TICKS  # Something unseen may breed them without end.
            is_siege = is_overdue and not foe.boss and not struck
            if (quiet <= STALEMATE_TICKS and not is_siege) or steps_between(view.cell, foe.cell) == 1:
                foes.append(foe)
        return foes

    def _recuperate(self, view: View) -> Iterator[Command]:
        """Yield commands to empty an open container, sort the pack, and rest."""
        if self._container:
            yield from upkeep.loot_container(view, self._container)
            self._container = NOBODY
        pack_state = view.health.percent >= upkeep.FIT_TO_EXPERIMENT, self._pack_changes
        if pack_state != self._pack_sorted_at:
            self._chart.note_keys(upkeep.possible_keys(view))
            yield from self._taste.outfit(view)
            yield from upkeep.sort_pack(view)
            self._pack_sorted_at = pack_state
        yield from lamp.refill(view)
        if view.cell == self._restless_at:
            return
        energy = view.energy
        if (
            view.health.percent < 80
            or leading.followers_need_rest(view)
            or (energy and 2 * energy.current < energy.maximum)
        ):
            yield Rest()

    def _search(self, view: View) -> Iterator[Command]:
        """Yield commands to visit each useful thing that is known, and then to explore.

        Until a whole round has failed to win, it leaves alone all people, and the fixtures of safe places.
        """
        floor, is_thorough = self._floor, self._chart.round > 0
        carriers = {each.thing for each in self._chart.exits(view).values()}
        for thing, command, beside in upkeep.things_to_visit(view, floor.tried | carriers):
            if is_thorough or thing.section == "item" or not view.place.safe:
                yield from self._visit(view, thing, command, beside=beside)
        yield Explore(sure=True)
        if is_thorough:
            yield from self._talk_to_people(view)
        if not floor.second_look:  # It may have found the key to a lock since.
            floor.second_look = True
            floor.tried.clear()
            yield from self._search(view)

    def _visit(self, view: View, thing: KnownThing, command: Command, *, beside: bool = True) -> Iterator[Command]:
        floor = self._floor
        floor.tried.add(thing.id)
        floor.attempts[thing.id] = floor.attempts.get(thing.id, 0) + 1
        if floor.attempts[thing.id] <= MAX_ATTEMPTS:
            self._visiting = thing
            self._talker.greet()
            yield view.approach(thing.cell, command, beside=beside)
            self._visiting = None

    def _talk_to_people(self, view: View) -> Iterator[Command]:
        has_more = self._talker.has_more_to_say()
        for person in (each for each in people(view) if each.section == "person"):
            if person.id not in self._floor.tried or (has_more and view.touching(view.cell, person.cell)):
                yield from self._visit(view, person, Interact(person.id))

    def _move_on(self, view: View) -> Iterator[Command]:
        """Yield commands to leave for a floor that is yet to be searched or, failing that, to wander."""
        chart = self._chart
        chart.note_bosses(bosses_beaten(view))
        onward = next((each for each in chart.exits(view).values() if each.onward), None)
        while not self._has_business_here(view, onward):
            if not (way := chart.next_exit(view)):
                chart.begin_round()
                break
            if not chart.round and routes.declines(view, way.floor):
                way.declined = True
                continue
            yield from self._leave_by(view, way)
            if way.shut_at != chart.gains:
                break  # Something is in the way, which may pass.
        else:
            if onward:  # The boss may have died out of sight, by no doing of the hero's.
                yield from self._leave_by(view, onward)
        desperate = view.now - self._floor.began > MAX_FLOOR_TICKS or chart.round > 0
        yield from self._wanderer.wander(view, self._floor, desperate=desperate)

    def _has_business_here(self, view: View, onward: ChartedExit | None) -> bool:
        """Return whether it should stay to find this floor's boss, or the stairs to its area's next floor."""
        if not self._has_time(view):
            return False
        is_last = view.floor.number == len(floors_of(view.catalog, view.floor.area.id))
        if onward is None and not is_last:
            return True
        # A map of the floor leaves nothing to explore, so at a dead end it looks for a boss that it has not seen.
        is_dead_end = onward is None and not view.floor.area.map
        knows_of_boss = self._floor.has_seen_boss or is_dead_end or bool(onward and onward.refusal)
        return knows_of_boss and any(boss.id not in bosses_beaten(view) for boss in bosses_at(view.catalog, view.floor))

    def _leave_by(self, view: View, way: ChartedExit) -> Iterator[Command]:
        if cells := self._cells_of(view, way):
            cell = min(cells, key=lambda cell: squared_distance(view.cell, cell))
            on_arrival = InteractAnyway(way.thing) if way.thing else GoThrough()
            command = view.approach(cell, on_arrival, beside=bool(way.thing))
            self._leaving = way
            yield replace(command, sure=True) if isinstance(command, Travel) else command
            self._note_outcome_of_leaving(view)
        else:
            way.shut_at = self._chart.gains

    def _cells_of(self, view: View, way: ChartedExit) -> list[Cell]:
        """Return where the hero remembers an exit of this floor to be. It may be several cells wide, or gone."""
        if way.thing:
            return [thing.cell for thing in view.things if thing.id == way.thing and thing.prompt]
        exits = self._chart.exits(view)
        return [cell for cell, known in view.ways.items() if exits[known.ends[0]] is way]

    def _note_outcome_of_leaving(self, view: View) -> None:
        """Note whether the hero got through the exit that it set out for, was turned back at it, or never got there."""
        way, self._leaving = self._leaving, None
        if way is None:
            return
        if floor_key(view) == way.leads_to:
            way.reopen()
            return
        way.failures += 1
        is_still_here = floor_key(view) == self._floor_key
        if is_still_here and view.cell in self._cells_of(view, way):
            way.shut_at, way.refusal = self._chart.gains, self._refusal
        elif is_still_here and way.onward and not view.floor.area.map and self._has_time(view):
            return  # A generated floor always has a way to its goal, so what blocks it will pass.
        elif way.failures >= (1 if view.place.safe else MAX_FAILURES):
            way.shut_at = self._chart.gains

    def _has_time(self, view: View) -> bool:
        return view.now - self._floor.began <= MAX_LINGER_TICKS
