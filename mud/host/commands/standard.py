"""The line commands that every game has. To add a module of commands, list its `VERBS` here."""

from mud.content.catalog import Catalog
from mud.host.commands import channels, chat, help, parties, session, trading, watching
from mud.host.player import HostCommand
from mud.rules.campaign import campaign
from mud.view.verb import Verb
from mud.view.verbs.all import VIEW_VERBS
from mud.view.verbs.light import LAMP_VERB

# `help` and the manual show each topic's commands in this order.
STANDARD_VERBS: tuple[Verb | HostCommand, ...] = (
    *VIEW_VERBS,
    *chat.VERBS,
    *channels.VERBS,
    *parties.VERBS,
    *help.VERBS,
    *session.VERBS,
    *trading.VERBS,
    *watching.VERBS,
)


def standard_verbs(catalog: Catalog) -> list[Verb | HostCommand]:
    """Return the standard commands that one game has a use for."""
    return [verb for verb in STANDARD_VERBS if verb is not LAMP_VERB or campaign(catalog).lamp]
