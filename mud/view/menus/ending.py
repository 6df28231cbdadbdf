"""The page that is shown when a hero dies or wins."""

from mud.rules.campaign import game_words
from mud.view.descriptions.character import character_sheet
from mud.view.descriptions.epitaph import headline
from mud.view.knowledge.character import ending_of
from mud.view.menus.menu import Menu
from mud.view.messages import Message
from mud.view.view import View


def ending_menu(view: View) -> Menu | None:
    """Return a menu with no choices that tells how the run ended, or None if it has not."""
    ending = ending_of(view)
    if ending is None:
        return None
    won = ending.outcome == "won"
    text = (Message(headline(ending), "good" if won else "bad"), Message(f"Score: {ending.score}."), Message(""))
    words = game_words(view.catalog)
    return Menu(words.won if won else words.died, text=(*text, *character_sheet(view)))
