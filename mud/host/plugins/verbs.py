"""Gathers the line commands of plugins, and refuses any that would take a word from the game or from another plugin."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from mud.core.errors import MudError
from mud.core.registry import Hook, Registry
from mud.core.reserved_names import is_reserved
from mud.host.player import HostCommand, Player
from mud.host.plugins.sessions import PluginSessions, Session
from mud.view.verb import VERBS, Verb, VerbResult


@dataclass(frozen=True)
class SessionVerb:
    """A plugin's line command that is given the Session. It runs exactly once, so it may change account data."""

    name: str
    usage: str  # What follows the name, such as "TEXT".
    help: str
    run: Callable[[Session, str], str | None]  # It returns the answer to show, or raises Refusal.
    aliases: tuple[str, ...] = ()
    topic: str = "other"
    whole_line: bool = False  # As for a `Verb`.


SESSION_VERBS: Hook[Callable[[], Iterable[SessionVerb]]] = Hook("the line commands of a plugin that need the Session")


def plugin_verbs(registry: Registry) -> list[Verb | HostCommand]:
    """Return the line commands of a game's plugins. Raise `MudError`, naming the plugin and the word, at a clash."""
    verbs: list[Verb | HostCommand] = []
    owners: dict[str, str] = {}
    for plugin, verb in _offered(registry):
        for word in dict.fromkeys((verb.name, *verb.aliases)):
            if word in owners or is_reserved("verb", word):
                owner = f'the plugin "{owners[word]}"' if word in owners else "the game"
                clash = f'Its command "{verb.name}" would replace "{word}", which {owner} has.'
                raise MudError(f'The plugin "{plugin}" is refused. {clash} Give it another word.')
            owners[word] = plugin
        verbs.append(_as_host_command(verb) if isinstance(verb, SessionVerb) else verb)
    return verbs


def _offered(registry: Registry) -> Iterator[tuple[str, Verb | SessionVerb]]:
    offers: list[Callable[[], Iterable[Verb | SessionVerb]]]
    offers = [*registry.answers(VERBS), *registry.answers(SESSION_VERBS)]
    for offer in offers:
        plugin = registry.plugin_of(offer)
        try:
            verbs = list(offer())
        except Exception as error:
            raise MudError(f'The plugin "{plugin}" failed to list its commands ({error!r}).') from error
        yield from ((plugin, verb) for verb in verbs)


def _as_host_command(verb: SessionVerb) -> HostCommand:
    def run(player: Player, rest: str) -> VerbResult | None:
        return verb.run(player.host.service(PluginSessions).session_of(player), rest)

    return HostCommand(verb.name, verb.usage, verb.help, run, verb.aliases, verb.topic, whole_line=verb.whole_line)
