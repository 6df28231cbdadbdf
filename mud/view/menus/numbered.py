"""A menu as line mode shows it: numbered lines. Letters would not do, since most of them are commands."""

from mud.core.errors import Refusal
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message, faint_messages
from mud.view.seen import ListedRow, Subject


def menu_lines(menu: Menu) -> list[Message]:
    """Return the whole menu as lines, ending with how to answer it."""
    title = menu.title if menu.title.endswith(("?", "!", ".")) else f"{menu.title}:"
    lines, group = [Message(title), *menu.text], ""
    for number, choice in enumerate(menu.choices, 1):
        if choice.group and choice.group != group:
            lines.append(Message(f"{choice.group}:", "faint"))
        group = choice.group
        lines.append(_row(number, choice))
    return lines + faint_messages(_instructions(menu))


def _row(number: int, choice: Choice) -> Message:
    letter = choice.key if choice.glyph else ""  # Only an item's key is shown, since commands can name it by that.
    notes = ", ".join(filter(None, (letter, choice.note)))
    text = f"{number}. {choice.label.strip()}"
    return Message(f"{text} ({notes})" if notes else text, "faint" if choice.refusal else "plain")


def _instructions(menu: Menu) -> str:
    answers = []
    if any(choice.action for choice in menu.choices):
        answers.append("a number to choose")
    if any(choice.detail for choice in menu.choices):
        answers.append("?NUMBER to read more")
    return f"Type {', or '.join(answers)}." if answers else ""


def resolve_choice(shown: Menu, current: Menu | None, number: int) -> Choice:
    """Return the row of the `current` menu that had this number when the menu was `shown`, wherever it is now."""
    if not 1 <= number <= len(shown.choices):
        raise Refusal(f"Choose from 1 to {len(shown.choices)}.")
    wanted = _identity(shown.choices[number - 1])
    choices = current.choices if current else ()
    same_place = choices[number - 1 : number]  # It is tried first, since two rows may share a label.
    for choice in (*same_place, *choices):
        if _identity(choice) == wanted:
            return choice
    raise Refusal("That is no longer on offer.")


def has_new_rows(shown: Menu, current: Menu) -> bool:
    """Return whether the `current` menu offers something that had no number when it was `shown`."""
    return not {_identity(choice) for choice in current.choices} <= {_identity(choice) for choice in shown.choices}


def _identity(choice: Choice) -> Subject:
    """Return what makes a row the same row later on. A label may change, as "3 darts" does when one is sold."""
    return choice.label if choice.subject is None else choice.subject


def listed_rows(menu: Menu) -> tuple[ListedRow, ...]:
    """Return a menu's rows as later commands may refer to them, by number."""
    return tuple(ListedRow(choice.label.strip(), choice.subject, choice.detail) for choice in menu.choices)


def choice_details(choice: Choice) -> list[Message]:
    """Return the answer to `?NUMBER`."""
    return [Message(choice.label.strip()), *choice.detail, *faint_messages(choice.refusal)]
