"""Adds what a player has written of their hero to the answer of `look` and `examine`. A View does not hold it."""

from contextlib import suppress

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import Player
from mud.host.social.chat import chat_of
from mud.host.social.speech import Speech
from mud.view.messages import Message
from mud.view.parsing.targets import find_target, without_leading
from mud.view.view import View


def written_description(reader: Player, view: View, words: str) -> list[Message]:
    """Return the description of the hero whom these words name, if its player has written one that may be shown."""
    chat = chat_of(reader)
    if not (author := _player_named(reader, view, words)) or not chat.shows_words(reader, author.name):
        return []
    if not (description := chat.preferences(author).description):
        return []
    chat.heard(reader).add_once(Speech(author.name, "finger", f'{author.name}: "{description}"'))  # For a report.
    return [Message(f'"{description}"', "speech")]


def _player_named(reader: Player, view: View, words: str) -> Player | None:
    with suppress(Refusal):
        target = find_target(view, without_leading(words, "at"))
        if hero := next(
            (each for each in [view.me, *view.creatures] if each.id == target.entity and each.is_hero), None
        ):
            return reader.host.players.get(fold(hero.look.name))
    return None
