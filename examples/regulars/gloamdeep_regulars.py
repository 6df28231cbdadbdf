"""An example plugin: regulars. It counts a player's visits, keeps a note for them, and gives their hero a badge.

It shows what a plugin can do outside the rules: logins, logouts, chat, account data with a migration, a command that
takes the rest of its line, and a row in a menu. The badge is part of the game, so it is given by a recorded command.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mud.plugin import (
    CHAT,
    EXAMINE,
    LOGIN,
    LOGOUT,
    MENU_ROWS,
    SESSION_VERBS,
    Chat,
    Choice,
    Count,
    Entity,
    FreeCommand,
    Refusal,
    Registry,
    Session,
    SessionVerb,
    View,
    Word,
    Zone,
    command,
    component,
    perceive,
    tell,
)

VISITS_FOR_A_BADGE = 3
MAX_NOTE = 200  # As much as a `Word` holds.


@component(name="patron")
class Patron:
    """What is kept with an account."""

    visits: Count = 0
    note: Word = ""


def _rename_logins(old: dict[str, Any]) -> dict[str, Any]:
    """Migrate a Patron from version 1, which had only `logins`."""
    return {"visits": old["logins"]}


@component(name="regulars_badge")
class Badge:
    """The mark of a hero whose player is a regular."""


@command(name="award_badge")
class AwardBadge(FreeCommand):
    """A command to give the hero a badge, unless it has one."""


def _award_badge(zone: Zone, hero: Entity, _: AwardBadge) -> None:
    if not zone.has(hero, Badge):
        zone.set(hero, Badge())
        tell(zone, hero, "You are given a regular's badge.")


def _patron(session: Session) -> Patron:
    return session.get(Patron) or Patron()


def _log_in(session: Session) -> None:
    patron = replace(_patron(session), visits=_patron(session).visits + 1)
    session.set(patron)
    session.announce(f"{session.name} comes in.", "faint")
    if patron.note:
        session.tell(f"Your note: {patron.note}")
    if patron.visits >= VISITS_FOR_A_BADGE:
        session.order(AwardBadge())


def _answer_greeting(session: Session, chat: Chat) -> None:
    if chat.channel == "say" and chat.text.casefold().startswith("hello"):
        session.tell(f"Somebody nods. This is visit {_patron(session).visits}.")


def _keep_note(session: Session, rest: str) -> str:
    if len(rest) > MAX_NOTE:
        raise Refusal(f"A note is at most {MAX_NOTE} characters.")
    session.set(replace(_patron(session), note=rest))
    return "Noted." if rest else "Your note is gone."


def _describe(view: View, entity: Entity) -> Iterator[str]:
    if perceive(view, entity, Badge):
        yield "Wears a regular's badge."


def _add_rows(view: View, menu: str, subject: Entity) -> Iterator[Choice]:
    if menu == "inventory" and perceive(view, subject, Badge) is not None:
        yield Choice("a regular's badge")


def register(registry: Registry) -> None:
    """Add the plugin to a game."""
    registry.account_data(Patron, migrations=[_rename_logins])
    registry.component(Badge)
    registry.command(AwardBadge, _award_badge)
    registry.hook(LOGIN, _log_in)
    registry.hook(LOGOUT, lambda session: session.announce(f"{session.name} goes home.", "faint"))
    registry.hook(CHAT, _answer_greeting)
    note = SessionVerb("note", "[TEXT]", "Leave yourself a note for your next visit.", _keep_note, whole_line=True)
    registry.hook(SESSION_VERBS, lambda: [note])
    registry.hook(EXAMINE, _describe)
    registry.hook(MENU_ROWS, _add_rows)
