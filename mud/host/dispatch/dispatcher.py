"""Takes input from a player's queue, one piece at a time, and does what the table of states says.

One player's commands finish in order, with two exceptions. In live time and on a server, urgent commands go ahead of
the rest. And while an act waits for a partner to take their turn, later commands that need no turn may go ahead.
While the world is paused, nothing waits: an act is refused, and all else is answered at once.
"""

from functools import partial
from typing import assert_never

from mud.core.text import MAX_LINE, UNREADABLE, clean
from mud.host.dispatch.parsing import Act, Error, HostCall, Parsed, Query, parse, run_host_command
from mud.host.dispatch.shorthand import spell_out
from mud.host.input.entries import Entry, Hover, Interrupt, Key, KeyCommand, Line, Question, TypedCommand, UrgentCommand
from mud.host.input.queue import MAX_QUEUED
from mud.host.input.states import ANSWER, DROP, WAIT, WAITING, Handling, handling
from mud.host.player import PAUSED, HostCommand, Player
from mud.host.social.turn_timeout import TurnTimeout
from mud.rules.turns import FreeCommand, Stop
from mud.sim.simulation import Directive
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.parsing.command_line import split_commands
from mud.view.verb import Verb
from mud.view.view import View


class InputDispatcher:
    """The handler of one player's input. Call it only between steps."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.steps_unseen = 0  # Since the front end was last told to draw.
        self.in_turn = self.has_left = False
        self._draw_due = self._has_news = False
        self._act_must_wait = False  # The first command was found to be an act, and it is not yet the hero's turn.

    def game_changed(self, *, visibly: bool) -> None:
        """Note that a command which had to wait is worth trying again, and whether to redraw."""
        self._act_must_wait, self._has_news = False, True
        if visibly:
            self._draw_due = True

    def draw_if_due(self) -> None:
        if self._draw_due:
            self._draw_due, self.steps_unseen = False, 0
            self.player.frontend.draw()

    def take_turn(self) -> bool:
        """Handle one command or key, with all that leads to it and follows it. Return whether there may be more.

        So a plain line is read, split, answered and prompted for in one turn, and the next one is asked for.
        """
        player, self.in_turn = self.player, True
        entries = player.queue.entries
        try:
            if not (entries and self._handle_first()):
                if not self._draw_and_read():
                    return self._has_news
                if not self._handle_first():
                    return True
            return bool(entries) or self._draw_and_read() or self._has_news
        finally:
            self.in_turn = False

    def _draw_and_read(self) -> bool:
        """Show the result of the input so far, and queue a little more. Return whether there was any."""
        player, self._has_news = self.player, False
        if player.held or self.has_left:
            return False
        if self._draw_due:
            self.draw_if_due()
        return player.read_input()

    def _handle_first(self) -> bool:
        """Handle the first piece of input that need not wait, and return whether there was one.

        A line or an interruption only prepares for the piece after it, so that is handled too.
        """
        player = self.player
        entries = player.queue.entries
        if player.held or not entries:
            return False
        if type(first := entries[0]) is Line:  # The table runs it in every state, so that need not be worked out.
            del entries[0]
            self._split_line(first.text)
        elif (handled := self._handle_one()) is None or type(handled) not in (Line, Interrupt):
            return handled is not None
        if entries and not player.held:
            self._handle_one()
        return True

    def _handle_one(self) -> Entry | None:
        player = self.player
        entries = player.queue.entries
        view = player.view
        state = WAITING if self._act_must_wait and view else player.state_in(view)
        solo_turns = view is not None and not (view.place.live or view.place.shared)
        for index, entry in enumerate(entries):
            how = handling(entry, state, solo_turns=solo_turns)
            if how is WAIT:
                continue
            if self._draw_due and type(entry) is Key:
                self.draw_if_due()  # A key must meet the screen as the input before it has left it.
            else:
                self._handle(index, how, view)
            return entry
        return None

    def _handle(self, index: int, how: Handling, view: View | None) -> None:
        entry = self.player.queue.entries.pop(index)
        self._act_must_wait = False
        if how is DROP:
            return
        if isinstance(entry, Line):
            self._split_line(entry.text)
            return
        assert view, "the table runs only lines while the hero is travelling"
        match entry:
            case TypedCommand():
                self._run_command(self._as_answer(entry) if how is ANSWER and not entry.overtaken else entry, view)
            case Key() | Hover():
                entry.apply(view)
            case Interrupt():
                self._interrupt(entry, index, view)
            case _:
                self._run_command(entry, view)

    def _split_line(self, typed: str) -> None:
        """Queue the commands of a line, with its aliases expanded."""
        player, self._draw_due, self._act_must_wait = self.player, True, False
        line = clean(typed[: MAX_LINE + 1]).strip()
        if len(line) > MAX_LINE:
            self._refuse(f"That line is over {MAX_LINE} characters long, so it was ignored.")
            return
        if UNREADABLE in line:
            self._refuse("That line has a character that could not be read, so it was ignored.")
            return
        aliases, word = player.preferences.aliases, line.partition(" ")[0]
        if ";" not in line and word.casefold() not in aliases and word and (verb := player.vocabulary.get(word)):
            self._queue_command(line, verb, 0)  # Most lines are one command as they stand.
            return
        commands = split_commands(line, aliases, self._takes_whole_line, partial(spell_out, player))
        for number, command in enumerate(commands):
            if not self._queue_command(command, self._verb_of(command), number):
                break

    def _queue_command(self, command: str, verb: Verb | HostCommand | None, number: int) -> bool:
        """Queue one command of a line, given how many came before it there. Return False if there is no room."""
        player, queue = self.player, self.player.queue
        stops = verb is not None and verb.name == "stop"
        watching = player.watching
        urgent = (stops or _is_urgent(verb, watching=watching)) and self._allows_urgent()
        if queue.entries or number:
            waiting = queue.count_urgent() if urgent else queue.count_commands()
            # Staff can act even when a held key has filled their queue.
            room = 2 * MAX_QUEUED if _is_for_staff(verb) and not urgent else MAX_QUEUED
            # Each `stop` makes room, so the line itself needs a limit too.
            if waiting >= room or number >= 2 * MAX_QUEUED:
                self._refuse(f"You have {MAX_QUEUED} commands waiting, so the rest of that line was ignored.")
                return False
        if stops and urgent:
            queue.drop_commands()
        if watching and (stops or not urgent):
            player.stop_watching()
        queue.add(UrgentCommand(command) if urgent else TypedCommand(command, number == 0))
        return True

    def _verb_of(self, command: str) -> Verb | HostCommand | None:
        return self.player.vocabulary.get(command.partition(" ")[0])

    def _allows_urgent(self) -> bool:
        return self.player.on_a_server or ((view := self.player.view) is not None and view.place.live)

    def _takes_whole_line(self, word: str) -> bool:
        verb = self.player.vocabulary.get(word)
        return verb is not None and verb.whole_line

    def _only_looks(self, command: str) -> bool:
        return _is_urgent(self._verb_of(command), watching=True)

    def _interrupt(self, interrupt: Interrupt, index: int, view: View) -> None:
        player = self.player
        if player.order_pending or not (view.occupied or player.watching) or not interrupt.applies():
            return
        if interrupt.drops_keys or not player.queue.has_keys_before(index):
            player.queue.drop_keys(before=index)
            player.press(lambda view: Stop())

    def _as_answer(self, entry: TypedCommand) -> TypedCommand | KeyCommand:
        """Close the open question or menu. Return what the command means as its answer, or else the command."""
        question, self.player.question = self.player.question, None
        intent = question.interpret(entry.text) if question else None
        return KeyCommand(intent) if intent else entry

    def _run_command(self, entry: TypedCommand | UrgentCommand | KeyCommand, view: View) -> None:
        player = self.player
        # What was typed before a watch began does not end it. It is for the watcher's own hero, unless it only looks.
        for_own_hero = player.watching and isinstance(entry, TypedCommand) and not self._only_looks(entry.text)
        if for_own_hero:
            view = player.own_view or view
        parsed = parse(entry, player, view)
        if for_own_hero and isinstance(parsed, ShowMenu | Question):
            player.stop_watching()  # Or the menu would be filled from the other hero.
        if isinstance(parsed, Act) and not isinstance(entry, UrgentCommand) and self._must_wait(parsed, view):
            player.queue.add_first(entry)
            # A turn-based floor that has stopped before the hero is ready is waiting for someone else.
            overtaken = not view.place.live and self._let_one_overtake(view)
            self._act_must_wait = not overtaken
            return
        self._draw_due = True
        self._carry_out(parsed)
        if isinstance(parsed, Act) and not isinstance(entry, KeyCommand) and not player.paused:
            player.last_act = entry.text
            if isinstance(parsed.command, Stop):
                player.tell(Message("You stop.", "faint"))

    def _let_one_overtake(self, view: View) -> bool:
        """Move a command that needs no turn ahead of an act that waits for a partner. Return whether there was one.

        A staff command goes at once. Any other must lead its line, and goes only once the partner is known to be idle,
        so that commands keep their order while a party plays briskly.
        """
        queue = self.player.queue
        partner_is_idle = self.player.host.service(TurnTimeout).has_announced_wait(self.player)
        for index, entry in enumerate(queue):
            if not isinstance(entry, TypedCommand):
                continue
            passes = _is_for_staff(self._verb_of(entry.text))
            if not passes and partner_is_idle and entry.may_overtake:
                queue.forbid_overtaking(index)  # So that it is not parsed again at every step.
                passes = self._needs_no_turn(entry, view)
            if passes:
                queue.overtake(index)
                return True
        return False

    def _needs_no_turn(self, entry: TypedCommand, view: View) -> bool:
        match parse(entry, self.player, view):
            case Act() as act:
                return not self._must_wait(act, view)
            case HostCall(command):
                return not command.takes_turn
            case Error():
                return False  # It may make sense once the commands before it are done.
            case _:
                return True

    def _must_wait(self, act: Act, view: View) -> bool:
        takes_a_turn = not isinstance(act.command, FreeCommand | Directive)
        return takes_a_turn and not (view.ready or view.over or self.player.paused)

    def _carry_out(self, parsed: Parsed) -> None:
        player = self.player
        match parsed:
            case Query():
                if parsed.answer:
                    player.frontend.tell(parsed.answer)
            case Act() if player.paused:
                self._refuse(PAUSED)
            case Act(command):
                player.on_act()
                player.send(command)
            case HostCall():
                self._carry_out(run_host_command(parsed, player))
            case ShowMenu():
                player.frontend.show(parsed)
            case Question():
                player.question = parsed
                player.tell(parsed.prompt)
            case Error(reason):
                player.last_refusal = reason
                player.tell(Message(reason, "faint"))
            case _:
                assert_never(parsed)

    def _refuse(self, reason: str) -> None:
        self.player.last_refusal = reason
        self.player.tell(Message(reason, "warning"))


def _is_urgent(verb: Verb | HostCommand | None, *, watching: bool) -> bool:
    """Return whether a command may go ahead of others. Looking may, for a player who is watching another."""
    if isinstance(verb, HostCommand) and verb.urgent:
        return True
    return watching and verb is not None and verb.topic == "looking"


def _is_for_staff(verb: Verb | HostCommand | None) -> bool:
    return isinstance(verb, HostCommand) and verb.topic == "staff"
