"""A menu as numbered lines. Letters would not do, since most of them are commands."""

from mud.core.errors import Refusal
from mud.view.menus.menu import Choice, Menu
from mud.view.messages import Message


def menu_lines(menu: Menu) -> list[Message]:
    title = menu.title if menu.title.endswith(("?", "!", ".")) else f"{menu.title}:"
    lines, group = [Message(title), *menu.text], ""
    for number, choice in enumerate(menu.choices, 1):
        if choice.group != group and (group := choice.group):
            lines.append(Message(f"{group}:", "faint"))
        letter = choice.key if choice.glyph else ""  # An item's, by which commands can name it.
        note = f" ({', '.join(filter(None, (letter, choice.note)))})" if letter or choice.note else ""
        lines.append(Message(f"{number}. {choice.label.strip()}{note}", "faint" if choice.refusal else "plain"))
    uses = [
        *(["a number to choose"] if any(choice.action for choice in menu.choices) else []),
        *(["?NUMBER to read more"] if any(choice.detail for choice in menu.choices) else []),
    ]
    return [*lines, Message(f"Type {', or '.join(uses)}.", "faint")] if uses else lines


def resolve_choice(shown: Menu, now: Menu | None, number: int) -> Choice:
    """The number is of the menu as it was shown, but the choice must still be on offer."""
    if not 1 <= number <= len(shown.choices):
        raise Refusal(f"Choose from 1 to {len(shown.choices)}.")
    label, choices = shown.choices[number - 1].label, now.choices if now else ()
    for choice in (*choices[number - 1 : number], *choices):
        if choice.label == label:
            return choice
    raise Refusal("That is no longer on offer.")


def choice_details(choice: Choice) -> list[Message]:
    refusal = [Message(choice.refusal, "faint")] if choice.refusal else []
    return [Message(choice.label.strip()), *choice.detail, *refusal]
