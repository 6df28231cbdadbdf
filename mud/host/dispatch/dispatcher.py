"""Takes input from a player's queue, one piece at a time, and does what the table of states says.

One player's commands finish in order. In live time and on a server, urgent commands go ahead of the rest. While the
world is paused, nothing waits: an act is refused, and all else is answered at once.
"""

from typing import assert_never

from mud.core.text import MAX_LINE, clean
from mud.host.dispatch.parsing import Act, Error, HostCall, Parsed, Query, parse, run_host_command
from mud.host.input.entries import Hover, Interrupt, Key, KeyCommand, Line, Question, TypedCommand, UrgentCommand
from mud.host.input.queue import MAX_QUEUED
from mud.host.input.states import Handling, InputState, handling
from mud.host.player import PAUSED, HostCommand, Player
from mud.rules.turns import FreeCommand, Stop
from mud.sim.simulation import Directive
from mud.view.menus.menu import ShowMenu
from mud.view.messages import Message
from mud.view.parsing.command_line import split_commands
from mud.view.view import View


class InputDispatcher:
    """The handler of one player's input. Call it only between steps."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self._draw_due = False
        self._act_must_wait = False  # The first command was found to be an act, and it is not yet the hero's turn.

    def game_changed(self, *, visibly: bool) -> None:
        """Note that a command which had to wait is worth trying again, and whether to redraw."""
        self._act_must_wait = False
        self._draw_due = self._draw_due or visibly

    def draw_if_due(self) -> None:
        if self._draw_due:
            self._draw_due = False
            self.player.frontend.draw()

    def handle_next(self) -> bool:
        """Handle the first piece of input that need not wait, or else read more. Return False if there is neither."""
        player = self.player
        self._stop_watching_to_act()
        state, view = player.state, player.view
        if self._act_must_wait and view:
            state = InputState.WAITING
        solo_turns = view is not None and not (view.place.live or view.place.shared)
        for index, entry in enumerate(player.queue):
            how = handling(entry, state, solo_turns=solo_turns)
            if how is Handling.WAIT:
                continue
            if self._draw_due and isinstance(entry, Key):
                self.draw_if_due()  # A key must meet the screen as the input before it has left it.
            else:
                self._handle(index, how, view)
            return True
        self.draw_if_due()
        return player.read_input()

    def _handle(self, index: int, how: Handling, view: View | None) -> None:
        entry = self.player.queue.pop(index)
        self._act_must_wait = False
        if how is Handling.DROP:
            return
        if isinstance(entry, Line):
            self._split_line(entry.text, view)
            return
        assert view, "the table runs only lines while the hero is travelling"
        match entry:
            case Key() | Hover():
                entry.apply(view)
            case Interrupt():
                self._interrupt(entry, index, view)
            case TypedCommand() if how is Handling.ANSWER:
                self._run_command(self._as_answer(entry), view)
            case _:
                self._run_command(entry, view)

    def _split_line(self, typed: str, view: View | None) -> None:
        """Queue the commands of a line, with its aliases expanded."""
        player, self._draw_due = self.player, True
        line = clean(typed[: MAX_LINE + 1]).strip()
        if len(line) > MAX_LINE:
            self._refuse(f"That line is over {MAX_LINE} characters long, so it was ignored.")
            return
        allows_urgent = (view is not None and view.place.live) or player.on_a_server
        for command in split_commands(line, player.preferences.aliases, self._takes_whole_line):
            if allows_urgent and self._is_stop(command):
                player.stop_watching()
                player.queue.drop_commands()
                player.queue.add(UrgentCommand(command))
            elif allows_urgent and self._is_urgent(command) and (view or player.queue.count_urgent() < MAX_QUEUED):
                player.queue.add(UrgentCommand(command))
            elif player.queue.count_commands() < MAX_QUEUED:
                player.queue.add(TypedCommand(command))
            else:
                self._refuse(f"You have {MAX_QUEUED} commands waiting, so the rest of that line was ignored.")
                break

    def _takes_whole_line(self, word: str) -> bool:
        verb = self.player.vocabulary.get(word)
        return isinstance(verb, HostCommand) and verb.whole_line

    def _is_stop(self, command: str) -> bool:
        verb = self.player.vocabulary.get(command.partition(" ")[0])
        return verb is not None and verb.name == "stop"

    def _is_urgent(self, command: str) -> bool:
        """Return whether a command may go ahead of others. Looking may, for a player who is watching another."""
        verb = self.player.vocabulary.get(command.partition(" ")[0])
        if isinstance(verb, HostCommand) and verb.urgent:
            return True
        return self.player.watching and verb is not None and verb.topic == "looking"

    def _stop_watching_to_act(self) -> None:
        """Give a watcher their own hero's view back, if their next command is more than talking or looking."""
        if self.player.watching:
            first = next(iter(self.player.queue), None)
            if isinstance(first, TypedCommand) and not self._is_urgent(first.text):
                self.player.stop_watching()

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
        parsed = parse(entry, player, view)
        if isinstance(parsed, Act) and not isinstance(entry, UrgentCommand) and self._must_wait(parsed, view):
            player.queue.add_first(entry)
            self._act_must_wait = True
            return
        self._draw_due = True
        self._carry_out(parsed)
        if isinstance(parsed, Act) and not isinstance(entry, KeyCommand) and not player.paused:
            player.last_act = entry.text
            if isinstance(parsed.command, Stop):
                player.tell(Message("You stop.", "faint"))

    def _must_wait(self, act: Act, view: View) -> bool:
        takes_a_turn = not isinstance(act.command, FreeCommand | Directive)
        return takes_a_turn and not (view.ready or view.over or self.player.paused)

    def _carry_out(self, parsed: Parsed) -> None:
        player = self.player
        match parsed:
            case Act() if player.paused:
                self._refuse(PAUSED)
            case Act(command):
                player.send(command)
            case Query(answer):
                if answer:
                    player.frontend.tell(answer)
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
