"""Line mode, with no I/O: the front end for a plain terminal, a MUD client, a screen reader or a script.

A prompt follows each typed line once it has been dealt with. Otherwise one is written only after news, and only if it
has changed. A question or a menu never holds the player: a line that is no answer to it is an ordinary command.
"""

import re
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.host.frontends.pager import Pager
from mud.host.input.entries import Intent, Question
from mud.host.player import Player
from mud.rules.reports import Report
from mud.rules.turns import Refused
from mud.view.descriptions.narrator import Narrator
from mud.view.descriptions.prompt import prompt_for
from mud.view.menus.ending import ending_menu
from mud.view.menus.menu import AimRequest, Menu, ShowMenu
from mud.view.menus.numbered import choice_details, has_new_rows, listed_rows, menu_lines, resolve_choice
from mud.view.messages import Happenings, Message, collapse_repeats
from mud.view.parsing.aiming import choose_target
from mud.view.parsing.targets import DIRECTION_WORDS
from mud.view.verb import VerbResult
from mud.view.view import View

MAX_RECALLED = 100  # Lines that the narrator checks, so as not to repeat them.
_CHOICE = re.compile(r"(\?? ?)(\d{1,4})(\??)")


class LineFrontend:
    """The front end that shows the game as lines of prose, and menus as numbered lists.

    Give it its player, as in `frontend.player = host.add_player(name, kind, frontend)`, and send input to `type`.
    """

    player: Player

    def __init__(
        self,
        write: Callable[[Sequence[Message]], None],
        prompt: Callable[[str], None] = lambda text: None,
        close: Callable[[str], None] = lambda farewell: None,
    ) -> None:
        self._write, self._prompt, self._close = write, prompt, close
        self.at_prompt = False  # The cursor still stands after a prompt, so `write` should begin a new line.
        self.was_idle = False  # Whether the player was, at the last `draw`.
        self.pager = Pager()
        self._may_page = False  # An answer to a typed line is expected. Nothing else is ever held back.
        self._narrator = Narrator()
        self._prompt_due = True
        self._told: deque[Message] = deque(maxlen=MAX_RECALLED)  # What has been written since the hero was last idle.
        self._last_prompt = ""
        self._summarised: Callable[[], View | None] = lambda: None  # The last View of which all has been told.
        self._menu: tuple[ShowMenu, Menu] | None = None  # One that stays open after a choice.
        self._ended = False

    def type(self, line: str) -> None:
        self.at_prompt, self._prompt_due, self._may_page = False, True, bool(self._last_prompt)
        self.player.type(self._answer_pager(line) if self.pager.waiting else line)

    def prompt_again(self) -> None:
        """Note that a line was entered, so a prompt is due once the hero is idle."""
        self.at_prompt, self._prompt_due = False, True

    def tell(self, messages: Sequence[Message]) -> None:
        if len(messages) == 1:  # As all talk is, which a crowd makes a lot of. It is neither paged nor collapsed.
            self._write(messages)
            self.at_prompt = False
            self._told += messages
            return
        rows = self._may_page and self.player.preferences.page_rows
        if rows and not isinstance(messages, Happenings):
            messages = self.pager.first_page(messages, rows)
        self._show_lines(messages)

    def witness(self, reports: Sequence[Report]) -> None:
        for event in (report.deed for report in reports if report.key == self.player.key):
            if isinstance(event, Refused) and event.confirm:
                self.tell([Message("Do it anyway? Type yes or no.", "warning")])
                self.player.question = Question(partial(_yes_or_no, event.confirm))

    def show(self, menu: ShowMenu) -> None:
        self._menu = None
        if (view := self.player.view) and (made := menu.make(view)):
            # What a walk to a shop or a chest has brought is told first, so that the choices are heard last.
            self._show_lines(self._narrator.news(view, self._told_texts()))
            self._show_lines(self._narrator.summary(view, "\n".join([*self._told_texts(), made.title])))
            self.tell(menu_lines(made))
            self.player.listed = listed_rows(made)
            self.player.question = self._menu_question(menu, made) if made.choices else None

    def draw(self) -> None:
        self.was_idle = False
        if not (view := self.player.view):
            return
        is_new = view is not self._summarised()  # Otherwise the game has not moved, as between a `look` and a `say`.
        if is_new:
            self._tell_news(view)
        if not self.player.is_idle_in(view):
            return
        self.was_idle = True
        if self._menu:
            self._refresh_menu(view, *self._menu)
        if self._prompt_due and is_new:
            self._show_lines(self._narrator.summary(view, "\n".join(self._told_texts())))
            self._summarised = weakref.ref(view)  # A View would keep its zone in memory.
        if self._prompt_due or (self._told and self._current_prompt(view) != self._last_prompt):
            self._last_prompt = self._current_prompt(view)
            self._prompt(self._last_prompt)
            self.at_prompt = True
        self._prompt_due = self._may_page = False
        self._told.clear()

    def close(self, farewell: str) -> None:
        self._close(farewell)

    def _answer_pager(self, line: str) -> str:
        """Show the next page, or else forget the rest. Return what is left of the line, for the game."""
        if not line.strip():
            self._show_lines(self.pager.next_page(self.player.preferences.page_rows))
            return line
        self.pager.waiting.clear()
        return "" if line.strip().casefold() == "q" else line

    def _tell_news(self, view: View) -> None:
        self._show_lines(self._narrator.news(view, self._told_texts()))
        if view.over and not self._ended and (ending := ending_menu(view)):
            self._ended = True
            self.tell(menu_lines(ending))

    def _show_lines(self, messages: Sequence[Message]) -> None:
        if count := len(messages):
            self._write(collapse_repeats(messages) if len(set(messages)) < count else messages)
            self.at_prompt = False
            self._told += messages

    def _told_texts(self) -> Iterator[str]:
        return map(attrgetter("text"), self._told)

    def _current_prompt(self, view: View) -> str:
        return self.pager.prompt if self.pager.waiting else prompt_for(view, self.player.preferences.prompt)

    def _refresh_menu(self, view: View, show: ShowMenu, shown: Menu) -> None:
        """Show a menu that has stayed open again, only if it has gained a row. Until then its numbers hold."""
        self._menu, made = None, show.make(view)
        if made and has_new_rows(shown, made):
            self.show(show)
        elif not made:
            self.player.question = None

    def _menu_question(self, show: ShowMenu, shown: Menu) -> Question:
        return Question(partial(self._interpret_choice, show, shown), is_menu=True)

    def _interpret_choice(self, show: ShowMenu, shown: Menu, line: str) -> Intent | None:
        """Read "3" as a choice, and "?3" or "3?" as asking about it. Return None for any other line."""
        self._menu = None
        typed = _CHOICE.fullmatch(line)
        return partial(self._choose, show, shown, int(typed[2]), "?" in line) if typed else None

    def _choose(self, show: ShowMenu, shown: Menu, number: int, reading: bool, view: View) -> VerbResult | Question:
        """Return what a numbered choice does, or its details if the player is only `reading`."""
        self.player.question = self._menu_question(show, shown)
        choice = resolve_choice(shown, show.make(view), number)
        if reading or choice.action is None:
            return choice_details(choice)
        if choice.refusal:
            raise Refusal(choice.refusal)
        if choice.on_chosen:
            choice.on_chosen()
        if choice.keeps_open:
            self._menu = show, shown
            if isinstance(choice.action, ShowMenu) and (page := choice.action.make(view)) and not page.choices:
                return menu_lines(page)  # It is only there to be read, so the numbers are still this menu's.
        else:
            self.player.question = None
        if isinstance(choice.action, AimRequest):
            return self._ask_aim(choice.action)
        assert isinstance(choice.action, Command | ShowMenu | list), "only the full screen has other choices"
        return choice.action

    def _ask_aim(self, wanted: AimRequest) -> Question:
        """Return the question that asks for a target. A line that starts with a command's name is no answer to it."""

        def answer(line: str, view: View) -> VerbResult:
            if line.casefold() in ("no", "cancel"):
                return "Very well."
            target = choose_target(view, wanted.ability, "" if line.casefold() == "nearest" else line)
            return wanted.command(target.cell, target.entity)

        commands = {verb.name for verb in self.player.vocabulary.verbs} - DIRECTION_WORDS.keys()
        return Question(
            lambda line: None if line.casefold().split()[0] in commands else partial(answer, line),
            f"{wanted.prompt} Type a target or a direction, or nearest, or cancel.",
        )


def _yes_or_no(command: Command, line: str) -> Intent | None:
    """Read the answer to "Do it anyway?". `n` is not among the answers, since it is a step north."""
    answers: dict[str, VerbResult] = {"y": command, "yes": command, "no": "Very well."}
    return (lambda view: answers[line.casefold()]) if line.casefold() in answers else None
