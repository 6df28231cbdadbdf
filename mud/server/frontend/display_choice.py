"""Decides how to show the game to a client, from what its terminal can do and what its player has chosen."""

from mud.link.encodings import ASCII, UTF8, encoding_named
from mud.link.interfaces import ClientLink
from mud.link.values import TerminalInfo, TextStyle
from mud.server.accounts.profile import Profile
from mud.view.screen.drawing.layout import MIN_HEIGHT, MIN_WIDTH
from mud.view.screen.drawing.theme import ColourDepth, Display


def display_for(client: ClientLink, profile: Profile, *, reader: bool) -> Display:
    """Return the colours and characters to use: the player's choice, or else what the terminal has."""
    choices, terminal = profile.choices, client.terminal
    colours = choices.colours or ("none" if reader else terminal.colours)
    has_unicode = terminal.utf8 if choices.utf8 is None else choices.utf8
    return Display(colours, has_unicode and client.encoding == UTF8)


def text_style(client: ClientLink, colours: ColourDepth, unicode: bool | None, *, reader: bool) -> TextStyle:
    """Return how to write to a client. `unicode` is the player's choice, or None to go by what the client can show."""
    terminal = client.terminal
    if unicode is None:
        unicode = terminal.utf8 or client.encoding != UTF8
    # MUD clients wrap by themselves, and a screen reader does better with whole sentences.
    wraps = terminal.is_terminal and not reader
    return TextStyle(colours, client.encoding if unicode else ASCII, terminal.width if wraps else 0)


def wants_screen(terminal: TerminalInfo, profile: Profile, *, reader: bool) -> bool:
    """Return whether to use the full screen, provided that there is no `screen_obstacle`."""
    choices = profile.choices
    can_draw = terminal.is_terminal or (choices.mode == "screen" and terminal.name == choices.screen_client)
    return can_draw and choices.mode != "lines" and not reader


def screen_obstacle(terminal: TerminalInfo) -> str | None:
    """Return why a client cannot show the full screen, or None if it can."""
    if not terminal.gives_keys:
        return "Your client sends only whole lines, so it cannot play in full screen."
    if not terminal.page and (terminal.width < MIN_WIDTH or terminal.height < MIN_HEIGHT):
        size = f"{terminal.width}x{terminal.height}"
        return f"The full screen needs a window of {MIN_WIDTH}x{MIN_HEIGHT}, and yours is {size}."
    return None


def remember_encoding(client: ClientLink, profile: Profile, encoding: str) -> None:
    profile.choose(encoding=encoding, encoding_client=_client_name(client))


def remembered_encoding(client: ClientLink, profile: Profile) -> str | None:
    """Return the encoding that was chosen for this client before, unless the client has named its own."""
    applies = profile.choices.encoding_client == _client_name(client) and not client.terminal.encoding
    return encoding_named(profile.choices.encoding) if applies else None


def _client_name(client: ClientLink) -> str:
    return f"{client.protocol} {client.terminal.name}"
