"""The Player, the `Frontend` and `Host` protocols that it depends on, and `HostCommand`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from mud.core.component import Command
from mud.core.lazy import lazy
from mud.core.text import fold
from mud.core.ticks import TICKS_PER_SECOND
from mud.host.input.entries import Entry, Intent, KeyCommand, Line, Question
from mud.host.input.preferences import InputPreferences
from mud.host.input.queue import MAX_QUEUED, InputQueue
from mud.host.input.states import ASKED, FREE, IN_MENU, TRAVELLING, WAITING, InputState
from mud.rules.abilities.casting import Released
from mud.rules.activities.activity import Halted
from mud.rules.activities.caution import health_fell_low
from mud.rules.combat.hurtbox import Hurt
from mud.rules.multiplayer.lingering import LINGER_TICKS, in_live_fight
from mud.rules.reports import MenuRequested, Report
from mud.rules.states.machines import StateCue
from mud.rules.turns import Stop
from mud.sim import pace
from mud.sim.simulation import Simulation, Step
from mud.view.menus.menu import ShowMenu
from mud.view.menus.offers import menu_for
from mud.view.messages import Happenings, Message, sentence
from mud.view.seen import ListedRow
from mud.view.verb import FIRST_RELEASE, Release, Verb, VerbResult, Vocabulary
from mud.view.view import View

T = TypeVar("T")

PAUSED = "The game is paused until it can be saved. You can wait, or quit."


class Frontend(Protocol):
    """The interface that shows the game to one player. The host calls it only between steps, when all is saved."""

    def tell(self, messages: Sequence[Message]) -> None:
        """Show lines of text."""

    def witness(self, reports: Sequence[Report]) -> None:
        """Receive the events behind the messages just told, for animation and sound."""

    def show(self, menu: ShowMenu) -> None:
        """Open a menu."""

    def draw(self) -> None:
        """Catch up with the game: something in sight may have changed, or a command has been handled."""

    def close(self, farewell: str) -> None:
        """End the session, and remove the player from the host."""


class Host(Protocol):
    """The part of `GameHost` that players and their commands may use. They can't step the game."""

    sim: Simulation
    players: dict[str, "Player"]
    verbs: list["Verb | HostCommand"]
    after_step: list[Callable[[Step], None]]
    pause_reason: Message | None
    save_is_lost: bool

    def service(self, make: Callable[["Host"], T]) -> T: ...

    def order(self, key: str, command: Command) -> None: ...

    def update_player(self, player: "Player", *, redraw: bool = True) -> None: ...

    def when_committed(self, action: Callable[[], None]) -> None: ...

    def remove_player(self, player: "Player", *, leaves: bool = True) -> None: ...


@dataclass(frozen=True)
class HostCommand:
    """A line command that needs more than the View, such as chat, a trade or a setting.

    Unlike a `Verb`, it is run exactly once, and may have effects. A command that it returns is sent at once.
    """

    name: str
    usage: str  # What follows the name, such as "NAME TEXT".
    help: str
    run: Callable[["Player", str], VerbResult | None]
    aliases: tuple[str, ...] = ()
    topic: str = "other"
    urgent: bool = False  # In live time and on a server, it goes ahead of the commands that are waiting.
    whole_line: bool = False  # The rest of the line is its own, and is never split into several commands.
    takes_turn: bool = False  # It stands for an act, so it never goes ahead of one.
    offered: Callable[["Player"], bool] = lambda player: True
    since: Release = FIRST_RELEASE  # As for a `Verb`.


class Player:
    """One person in the game: their queue of input, their preferences, and the front end that shows them their hero."""

    def __init__(self, host: Host, name: str, frontend: Frontend) -> None:
        self.host, self.name, self.key, self.frontend = host, name, fold(name), frontend
        self.queue = InputQueue()
        self.question: Question | None = None  # The question or numbered menu that the next command may answer.
        self.listed: tuple[ListedRow, ...] = ()  # The last numbered list that they were shown, as for `use 1`.
        self.order_pending = False  # An order of theirs is in the step to come.
        self.viewed_key = self.key  # The hero through whom they see: another's, while they watch.
        # What they are doing while they have no hero in this game, such as "on a solo run". They still talk and hear.
        self.elsewhere = ""
        self.closed_to_visitors = False  # Whatever they have allowed, since what they see is a secret for now.
        self.held = False  # Their input waits, until a command that takes a moment has answered.
        self.preferences = InputPreferences()
        # A connection sets this. It moves a little unread input into the queue, or returns False if there is none.
        self.read_input: Callable[[], bool] = lambda: False
        self.ring_bell: Callable[[], None] = lambda: None  # A front end that has a terminal sets this.
        self.on_act: Callable[[], None] = lambda: None  # Called when they have their hero do something.
        self.on_quit: Callable[[], None] = lambda: None  # Called when they leave by their own choice.
        # For a client that files talk by itself. It is given each line's channel, speaker and text.
        self.on_chat: Callable[[str, str, str], None] | None = None
        self.last_refusal: str | None = None  # Why a command was last turned down before it became an order.
        self.last_act = self.last_ability = ""  # For `again` and `recast`.
        self._view: View | None = None
        self._view_source: tuple[object, ...] = ()  # All that `_view` was made from.
        self._view_scope = ""

    @lazy
    def vocabulary(self) -> Vocabulary[Verb | HostCommand]:
        """The line commands that this player may use."""
        return Vocabulary(verb for verb in self.host.verbs if not isinstance(verb, HostCommand) or verb.offered(self))

    def forget_vocabulary(self) -> None:
        """Have the vocabulary worked out again, as it must be after a change of role."""
        vars(self).pop("vocabulary", None)

    @property
    def view(self) -> View | None:
        """What the viewed hero knows, or None while that hero is between zones."""
        sim = self.host.sim
        # A zone can be read afresh from the save with no step, and its scope is then another.
        if self._view_source == (sim.steps, self.viewed_key, sim.scopes.get(self._view_scope), self.listed):
            return self._view
        if (here := sim.find_hero(self.viewed_key)) is None:
            return None
        self._view, self._view_scope = View(*here, self.listed), here[0].scope
        self._view_source = sim.steps, self.viewed_key, sim.scopes[self._view_scope], self.listed
        return self._view

    def forget_view(self) -> None:
        """Let go of the last View, and so of its zone."""
        self._view, self._view_source = None, ()

    @property
    def own_view(self) -> View | None:
        """What the player's own hero knows, even while they watch another."""
        here = self.host.sim.find_hero(self.key)
        return View(*here, self.listed) if here else None

    @property
    def state(self) -> InputState:
        return self.state_in(self.view)

    def state_in(self, view: View | None) -> InputState:
        """Return the `state`, for a caller that has the `view` already."""
        if not view:
            return TRAVELLING
        if self._is_busy(view) and not self.paused:
            return WAITING
        if self.question:
            return IN_MENU if self.question.is_menu else ASKED
        return FREE

    @property
    def idle(self) -> bool:
        """Whether all of their input has been carried out, and the game awaits more."""
        return not (self.queue.entries or self.held) and (view := self.view) is not None and self.is_idle_in(view)

    def is_idle_in(self, view: View) -> bool:
        return not (self.queue.entries or self.held or self._is_busy(view))

    @property
    def paused(self) -> bool:
        return self.host.pause_reason is not None

    @property
    def watching(self) -> bool:
        return self.viewed_key != self.key

    @property
    def may_look_away(self) -> bool:
        """Whether their own hero is safe enough for them to watch another."""
        return (own := self.own_view) is not None and own.place.safe

    @property
    def on_a_server(self) -> bool:
        roster = self.host.sim.roster
        return roster.begun and roster.world.shared

    def add_input(self, entry: Entry) -> None:
        """Queue a piece of input. This is safe at any moment, even while a step is being saved."""
        self.queue.add(entry)
        self.host.update_player(self, redraw=False)

    def input_arrived(self) -> None:
        """Ask the host to handle the queue, and whatever `read_input` has to give."""
        self.host.update_player(self, redraw=False)

    def type(self, line: str) -> None:
        """Queue a line, just as it was typed."""
        if self.host.pause_reason and (verb := self.vocabulary.get(line.strip())) and verb.name == "quit":
            self.quit()  # The pause may have caught the hero between floors, or the game where it can't be read.
        else:
            self.add_input(Line(line))

    def press(self, intent: Intent) -> None:
        """Queue the command that a key stands for. Call it only between steps, as the screen does.

        It ends a long walk. A live fight goes on, unless the key is an act.
        """
        self.stop_watching()
        view, self.question = self.view, None
        if view and view.place.live:
            self.queue.drop_commands()  # So a held key never walks on after its release.
        if view and view.occupied and not (view.place.live and view.occupied.yields) and not self.order_pending:
            self.send(Stop())
        if self.queue.count_commands() < MAX_QUEUED:
            self.add_input(KeyCommand(intent))

    def send(self, command: Command) -> None:
        """Order the player's own hero to do something in the next step."""
        self.host.order(self.key, command)
        self.order_pending = True

    def tell(self, text: str | Message) -> None:
        self.frontend.tell([Message(text) if isinstance(text, str) else text])

    def quit(self) -> None:
        here = None if self.paused else self.host.sim.find_hero(self.key)
        farewell = "All that you saw is saved." if self.paused else "Saved."
        if self.host.save_is_lost:
            farewell = "The save has been deleted or replaced, so your play may not be kept."
        if here and here[0].place.shared and in_live_fight(*here):
            farewell += f" You are in a fight, so you stay in it for {LINGER_TICKS // TICKS_PER_SECOND} seconds."
        self.on_quit()
        self.frontend.close(farewell)

    def stop_watching(self) -> None:
        """Go back to the player's own hero, by their own choice."""
        if self.watching:
            self.viewed_key = self.key
            self.tell("You stop watching.")

    def lose_watched_player(self) -> None:
        """Go back to the player's own hero, because the one whom they watched has left or has forbidden it."""
        self.viewed_key = self.key
        self.tell("You can watch no longer.")
        self.frontend.draw()

    def receive_reports(self, reports: Sequence[Report]) -> None:
        """Show the player what the viewed hero witnessed in a step."""
        messages = Happenings(message for report in reports if (message := sentence(report)))
        if self._damage_cancels_commands(reports):
            self.queue.drop_commands()
            messages.append(Message("You are hurt, so the commands that you queued are dropped.", "warning"))
        self.frontend.tell(messages)
        self.frontend.witness(reports)
        if self.preferences.bell and any(isinstance(report.deed, StateCue) and report.deed.sound for report in reports):
            self.ring_bell()
        for report in reports:
            event = report.deed
            if isinstance(event, MenuRequested) and report.key == self.key:
                self.frontend.show(menu_for(event))
            elif isinstance(event, Released) and event.actor == report.hero and self._knows(event.ability.id):
                self.last_ability = event.ability.name

    def _is_busy(self, view: View) -> bool:
        if self.order_pending:
            return True
        if view.place.live:
            return (occupied := view.occupied) is not None and not occupied.yields and not view.over
        here = self.host.sim.find_hero(self.viewed_key)
        return here is not None and pace.is_running(here[0])

    def _knows(self, ability: str) -> bool:
        return self.view is not None and any(slot.ability.id == ability for slot in self.view.abilities)

    def _damage_cancels_commands(self, reports: Sequence[Report]) -> bool:
        """Return whether to drop the waiting commands, which were typed without knowing of this damage.

        Any damage drops them in live time. In turns, only falling low on health does.
        """
        waiting = self.queue.count_commands() if self.queue else 0
        if not waiting or not (lost := health_lost(reports)) or not (view := self.view):
            return False
        # One command that only waits for the hero's turn is kept, or a fight would starve everything that is typed.
        planned = waiting > 1 or any(isinstance(report.deed, Halted) for report in reports)
        return health_fell_low(view.health, lost) or (view.place.live and planned)


def health_lost(reports: Sequence[Report]) -> int:
    """Return how much damage the hero who witnessed these reports took in them."""
    return sum(each.deed.amount for each in reports if isinstance(each.deed, Hurt) and each.deed.target == each.hero)
