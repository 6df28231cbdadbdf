"""Gathers the line commands of plugins, and refuses any that would take a word from the game or from another plugin."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from mud.core.errors import MudError
from mud.core.plugin_guard import PluginGuard
from mud.core.registry import Hook, Registry
from mud.core.reserved_names import is_reserved
from mud.host.player import HostCommand, Player
from mud.host.plugins.sessions import PluginSessions, Session
from mud.view.menus.additions import GuardedMenu
from mud.view.menus.menu import ShowMenu
from mud.view.verb import VERBS, Verb, VerbResult
from mud.view.view import View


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
        if isinstance(verb, SessionVerb):
            verbs.append(_as_host_command(registry.guard, plugin, verb))
        else:
            verbs.append(_guarded_verb(registry.guard, plugin, verb))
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


def _guarded_verb(guard: PluginGuard, plugin: str, verb: Verb) -> Verb:
    def run(view: View, rest: str) -> VerbResult:
        result = guard.call_or_refuse(plugin, verb.run, view, rest)
        return ShowMenu(GuardedMenu(plugin, result.make)) if isinstance(result, ShowMenu) else result

    return replace(verb, run=run)


def _as_host_command(guard: PluginGuard, plugin: str, verb: SessionVerb) -> HostCommand:
    def run(player: Player, rest: str) -> VerbResult | None:
        return guard.call_or_refuse(plugin, verb.run, player.host.service(PluginSessions).session_of(player), rest)

    return HostCommand(verb.name, verb.usage, verb.help, run, verb.aliases, verb.topic, whole_line=verb.whole_line)
