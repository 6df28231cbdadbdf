"""A Player: one person's queue of lines and keys, and the face through which they see their hero.

One player's lines finish in order. In a live zone, chat and `stop` go ahead of queued acts, and damage drops the queue.
Anywhere, falling low on health drops it, since whatever was typed ahead was typed without knowing that.
While the world is paused, nothing waits: an act is refused, and all else is answered at once.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.core.text import clean, fold
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.commands.base import HostCommand
from mud.host.input.preferences import InputPreferences
from mud.host.pause import SavePause
from mud.rules.abilities.casting import Released
from mud.rules.activities.activity import Halted
from mud.rules.activities.caution import health_fell_low
from mud.rules.combat.hurtbox import Hurt
from mud.rules.multiplayer.lingering import LINGER_TICKS, in_live_fight
from mud.rules.reports import MenuRequested, Report
from mud.rules.states.machines import StateCue
from mud.rules.turns import FreeCommand, Stop
from mud.sim import pace
from mud.sim.simulation import Directive
from mud.view.menus.menu import ShowMenu
from mud.view.menus.offers import menu_for
from mud.view.messages import Message, sentence
from mud.view.parsing.command_line import split_commands
from mud.view.verb import Verb, Vocabulary
from mud.view.view import View

if TYPE_CHECKING:
    from mud.host.game_host import GameHost

MAX_QUEUED = 40
PAUSED = "The game is paused until it can be saved. You can wait, or quit."
MAX_LINE = 1000

Intent = Callable[[View], object]  # What a key means, asked when its turn comes. It is like a verb's `run`.


class Frontend(Protocol):
    """A front end. It is called only while what it could read is committed."""

    def tell(self, messages: Sequence[Message]) -> None: ...

    def witness(self, reports: Sequence[Report]) -> None:
        """The deeds behind the messages just told, for animation and sound."""

    def show(self, menu: ShowMenu) -> None: ...

    def draw(self) -> None:
        """Something in sight may have changed, or a line has been dealt with."""

    def close(self, farewell: str) -> None:
        """Ends the session, and unseats the player."""


class Player:
    def __init__(self, host: "GameHost", name: str, frontend: Frontend) -> None:
        self.host, self.name, self.key, self.frontend = host, name, fold(name), frontend
        self.queue: deque[str | Intent] = deque()
        self.order_pending = False  # An order of its own is in the step to come.
        # The question that was last put to it. Given the next line, it says what that means, or None for no answer.
        self.expect: Callable[[str], Intent | None] | None = None
        self.viewed_key = self.key  # The hero through whom it sees: another's, while it watches them.
        self.preferences = InputPreferences()
        self.ring_bell: Callable[[], None] = lambda: None  # The terminal's bell, from a front end that has one.
        self._jumped = 0  # How many at the head of the queue are urgent, and were typed between places.
        self.last_refusal: str | None = None  # Why a line was last turned down before it became an order.
        self.last_act = self.last_ability = ""
        self._view: tuple[int, View | None] = (-1, None)

    @cached_property
    def vocabulary(self) -> Vocabulary[Verb[Any]]:
        return Vocabulary(verb for verb in self.host.verbs if not isinstance(verb, HostCommand) or verb.offered(self))

    @property
    def view(self) -> View | None:
        """None while the hero is in transit."""
        sim, (step, view) = self.host.sim, self._view
        here = sim.find_hero(self.viewed_key)
        if here and (step != sim.steps or view is None or (view.zone, view.hero) != here):
            self._view = (sim.steps, View(*here))
        return self._view[1] if here else None

    @property
    def idle(self) -> bool:
        """All that it was given is done, and the game awaits more."""
        return not self.queue and not self.order_pending and self.view is not None and not self._busy(self.view)

    @property
    def paused(self) -> bool:
        return self.host.service(SavePause).reason is not None

    def type(self, line: str) -> None:
        """Takes a line, just as it was typed."""
        if self.paused and (verb := self.vocabulary.get(line.strip())) and verb.name == "quit":
            self.quit()  # The pause may have caught the hero between floors, or the game where it can't be read.
        else:
            self.host.when_committed(lambda: self._take_line(line))

    def quit(self) -> None:
        here = None if self.paused else self.host.sim.find_hero(self.key)
        stays = here and here[0].place.shared and in_live_fight(*here)
        warning = (
            f" You are in a fight, so you stay in it for {LINGER_TICKS // TICKS_PER_SECOND} seconds." if stays else ""
        )
        self.frontend.close("All that you saw is saved." if self.paused else f"Saved.{warning}")

    def press(self, meaning: Intent) -> None:
        """Takes a key. It ends a long walk. A live fight goes on, unless the key is an act."""
        self.host.when_committed(lambda: self._take_key(meaning))

    def tell(self, text: str | Message) -> None:
        self.frontend.tell([Message(text) if isinstance(text, str) else text])

    def receive_reports(self, reports: Sequence[Report]) -> None:
        """What the hero witnessed in a step."""
        messages = [message for report in reports if (message := sentence(report))]
        if self.queue and self._thinks_again(reports):
            self.queue.clear()
            messages.append(Message("You are hurt, so the commands that you queued are dropped.", "warning"))
        self.frontend.tell(messages)
        self.frontend.witness(reports)
        if self.preferences.bell and any(isinstance(report.deed, StateCue) and report.deed.sound for report in reports):
            self.ring_bell()
        for report in reports:
            deed = report.deed
            if isinstance(deed, MenuRequested) and report.key == self.key:
                self.frontend.show(menu_for(deed))
            elif isinstance(deed, Released) and deed.actor == report.hero and self._knows(deed.ability.id):
                self.last_ability = deed.ability.name

    def advance(self) -> bool:
        """Deals with as much of the queue as can be dealt with now. Returns whether there was any."""
        advanced = False
        while self.queue and (view := self.view) and (not (self.order_pending or self._busy(view)) or self.paused):
            entry, self._jumped = self.queue.popleft(), max(0, self._jumped - 1)
            if self.expect and isinstance(entry, str):
                question, self.expect = self.expect, None
                entry = question(entry) or entry
            if not self._do(entry, view):
                self.queue.appendleft(entry)
                break
            advanced = True
        return advanced

    def _knows(self, ability: str) -> bool:
        return self.view is not None and any(slot.ability.id == ability for slot in self.view.abilities)

    def _thinks_again(self, reports: Sequence[Report]) -> bool:
        lost = sum(r.deed.amount for r in reports if isinstance(r.deed, Hurt) and r.deed.target == r.hero)
        if not lost or not (view := self.view):
            return False
        # One command that only waits for the hero's turn is kept, or a fight would starve everything that is typed.
        planned = len(self.queue) > 1 or any(isinstance(report.deed, Halted) for report in reports)
        return health_fell_low(view.health, lost) or (view.place.live and planned)

    def _take_line(self, line: str) -> None:
        line = clean(line[: MAX_LINE + 1]).strip()
        if len(line) > MAX_LINE:
            self._refuse(f"That line is over {MAX_LINE} characters long, so it was ignored.")
            line = ""
        for command in split_commands(line, self.preferences.aliases, self._takes_whole_line):
            view, roster = self.view, self.host.sim.roster
            hurried = (view.place.live or view.place.shared) if view else roster.begun and roster.world.shared
            urgent = hurried and self._is_urgent(command)
            if urgent and view:
                self._do(command, view)
            elif urgent and self._jumped < MAX_QUEUED:  # On the stairs, it goes ahead of all that is not urgent.
                self.queue.insert(self._jumped, command)
                self._jumped += 1
            elif len(self.queue) >= MAX_QUEUED:
                self._refuse(f"You have {MAX_QUEUED} commands waiting, so the rest of that line was ignored.")
                break
            else:
                self._stop_watching()
                self.queue.append(command)
        self.host.serve(self)

    def _take_key(self, meaning: Intent) -> None:
        self._stop_watching()
        view, self.expect = self.view, None
        if view and view.place.live:
            self.queue.clear()  # So a held key never walks on after its release.
        if view and view.occupied and not (view.place.live and view.occupied.yields) and not self.order_pending:
            self._send(Stop())
        if len(self.queue) < MAX_QUEUED:
            self.queue.append(meaning)
        self.host.serve(self)

    def _stop_watching(self) -> None:
        if self.viewed_key != self.key:
            self.viewed_key = self.key
            self.tell("You stop watching.")

    def _refuse(self, reason: str) -> None:
        self.last_refusal = reason
        self.tell(Message(reason, "warning"))

    def _takes_whole_line(self, word: str) -> bool:
        verb = self.vocabulary.get(word)
        return isinstance(verb, HostCommand) and verb.whole_line

    def _is_urgent(self, line: str) -> bool:
        verb = self.vocabulary.get(line.partition(" ")[0])
        if verb and verb.name == "stop":
            self._stop_watching()
            self.queue.clear()
            self._jumped = 0
            return True
        watching = self.viewed_key != self.key
        return (isinstance(verb, HostCommand) and verb.urgent) or (
            watching and verb is not None and verb.topic == "looking"
        )

    def _busy(self, view: View) -> bool:
        if view.place.live:
            return view.occupied is not None and not view.occupied.yields and not view.over
        return pace.is_running(view.zone)

    def _do(self, entry: str | Intent, view: View) -> bool:
        """False if it is an act, and must wait for the hero's turn."""
        verb = None
        try:
            if isinstance(entry, str):
                word, _, rest = entry.partition(" ")
                verb = self.vocabulary.find(word)
                outcome = verb.run(self if isinstance(verb, HostCommand) else view, rest.strip())
            else:
                outcome = entry(view)
        except Refusal as refusal:
            self.last_refusal = str(refusal)
            outcome = [Message(self.last_refusal, "faint")]
        if isinstance(outcome, str):
            self.frontend.tell([Message(line) for line in outcome.split("\n")])
        elif isinstance(outcome, list):
            self.frontend.tell(outcome)
        elif isinstance(outcome, ShowMenu):
            self.frontend.show(outcome)
        elif outcome is not None and self.paused:
            self._refuse(PAUSED)
        elif outcome is not None:
            if not (
                view.ready or view.over or isinstance(outcome, FreeCommand | Directive) or isinstance(verb, HostCommand)
            ):
                return False
            self._send(outcome)
            if isinstance(entry, str) and not isinstance(verb, HostCommand):
                self.last_act = entry
            if isinstance(entry, str) and isinstance(outcome, Stop):
                self.tell(Message("You stop.", "faint"))
        return True

    def _send(self, command: object) -> None:
        self.order_pending = True
        assert isinstance(command, Command)
        self.host.order(self.key, command)
