"""The line commands of a run: those of a local game, and those of the shared world that need no hero there."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from mud.core.component import Command
from mud.core.errors import Refusal
from mud.host.commands.standard import standard_verbs
from mud.host.commands.wizard import WIZARD_COMMANDS
from mud.host.game_host import GameHost
from mud.host.input.entries import UrgentCommand
from mud.host.player import HostCommand, Player
from mud.host.plugins.verbs import plugin_verbs
from mud.host.social.chat import on_a_server
from mud.server.frontend.remote import frontend_of
from mud.server.solo.run_host import Spectator
from mud.view.verb import Verb, VerbResult

TOPIC = "solo"
SHARED_TOPICS = frozenset({"talking", "staff", TOPIC})  # Their commands are the shared world's, even in a run.
SHARED_NAMES = frozenset({"display", "encoding", "password", "status", "watch"})  # And so are these.
NEEDS_THE_HERO = frozenset({"board"})  # But not these.
HEARD_NEARBY = frozenset({"say", "emote", "social"})  # They stay in the run, where a spoken word may open a door.


def run_verbs(shared: GameHost, after_shared: Callable[[Player], None]) -> Iterator[Verb | HostCommand]:
    """Yield the commands of a run. `after_shared` is called with whoever has used one of the shared world's."""
    local = [verb for verb in standard_verbs(shared.sim.catalog) if not _needs_a_server(verb)]
    local_names, cheats = {verb.name for verb in local}, {verb.name for verb in WIZARD_COMMANDS}
    from_plugins = plugin_verbs(shared.sim.registry)
    left_out = cheats | HEARD_NEARBY | NEEDS_THE_HERO | {verb.name for verb in from_plugins}
    borrowed = {
        verb.name: verb
        for verb in shared.verbs
        if isinstance(verb, HostCommand) and verb.name not in left_out
        if verb.topic in SHARED_TOPICS or verb.name in SHARED_NAMES
    }
    for verb in local:
        if isinstance(verb, HostCommand) and verb.name in HEARD_NEARBY:
            yield replace(verb, run=partial(_speak_nearby, verb))
        elif verb.name not in borrowed:
            yield verb
    yield from (verb for verb in from_plugins if isinstance(verb, Verb))
    for verb in borrowed.values():
        # Counting as newer than any command of the game, it leaves every short form as it is in `mud play`.
        since = verb.since if verb.name in local_names else (verb.since[0] + 1, *verb.since[1:])
        run = partial(_run_in_shared_world, shared, verb, after_shared)
        yield replace(verb, run=run, offered=partial(_is_offered_at_home, verb), since=since, urgent=True)


def _needs_a_server(verb: Verb | HostCommand) -> bool:
    return isinstance(verb, HostCommand) and verb.offered is on_a_server


def _is_offered_at_home(verb: HostCommand, player: Player) -> bool:
    return verb.offered(frontend_of(player).home)


def _speak_nearby(verb: HostCommand, player: Player, rest: str) -> VerbResult | None:
    if isinstance(player, Spectator):
        raise Refusal("Nobody is near enough to hear you. Use tell, or chat.")
    return verb.run(player, rest)


def _run_in_shared_world(
    shared: GameHost, verb: HostCommand, after: Callable[[Player], None], player: Player, rest: str
) -> VerbResult | None:
    """Run a command as the player's self in the shared world. If that is saving a step, try again when it has."""
    if shared.scheduler.suspended:
        player.held = True
        player.queue.add(UrgentCommand(f"{verb.name} {rest}"))
        shared.when_committed(partial(_release, player))
        return None
    home = frontend_of(player).home
    result = verb.run(home, rest)
    player.held = player.held or home.held
    home.read_input = partial(_follow_home, home, player, awaited=home.held)
    if not home.held:
        home.read_input()
    after(player)
    return None if isinstance(result, Command) else result


def _follow_home(home: Player, player: Player, *, awaited: bool = False) -> bool:
    """Pass on to a run's player what a slow command has left with `home`: a question, or the end of a wait.

    It stands for `home.read_input`, which the shared host calls whenever that player is free.
    """
    if home.question:
        player.question, home.question = home.question, None
    if awaited:
        home.read_input = partial(_follow_home, home, player)
        _release(player)
    return False


def _release(player: Player) -> None:
    player.held = False
    player.host.update_player(player)
