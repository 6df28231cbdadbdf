"""The line commands that every game has. To add a module of commands, list its `VERBS` here."""

from mud.host.commands import chat, help, parties, session, trading, watching
from mud.host.player import HostCommand
from mud.view.verb import Verb
from mud.view.verbs.all import VIEW_VERBS

# `help` and the manual show each topic's commands in this order.
STANDARD_VERBS: tuple[Verb | HostCommand, ...] = (
    *VIEW_VERBS,
    *chat.VERBS,
    *parties.VERBS,
    *help.VERBS,
    *session.VERBS,
    *trading.VERBS,
    *watching.VERBS,
)
