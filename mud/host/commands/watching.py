"""Commands for seeing how others are doing: watching them play, and the table of scores."""

from mud.core.errors import Refusal
from mud.host import scores
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of, on_a_server
from mud.host.social.hall_of_fame import HallOfFame
from mud.host.social.presence import player_in_this_realm
from mud.rules.campaign import game_words
from mud.view.verb import VerbResult

# What each choice after `watch` changes in the player's preferences, and the reply.
_CONSENTS: dict[str, tuple[dict[str, bool], str]] = {
    "allow": ({"watchable": True}, "Others may watch you play."),
    "forbid": ({"watchable": False, "allows_visitors": False}, "Nobody may watch you play."),
    "allow visitors": ({"allows_visitors": True}, "Anyone may watch you from the front page. They see no chat."),
    "forbid visitors": ({"allows_visitors": False}, "Visitors may not watch you."),
}


def _watch(player: Player, rest: str) -> str:
    chat = chat_of(player)
    if choice := _CONSENTS.get(" ".join(rest.casefold().split())):
        fields, reply = choice
        chat.update_preferences(player, **fields)
        chat.remove_forbidden_watchers(player)
        return reply
    if not rest:
        raise Refusal("Watch whom? To let others watch you, say watch allow; to stop them, watch forbid.")
    watched, here = player_in_this_realm(player, rest), player.host.sim.find_hero(player.key)
    if watched is player or not chat.may_watch(player, watched):
        raise Refusal(f"{watched.name} may not be watched.")
    if not here or not here[0].place.safe:
        raise Refusal(f"You can watch only from the safety of the {game_words(player.host.sim.catalog).haven}.")
    player.viewed_key = watched.key
    return f"You watch {watched.name}. Do anything but talk and look, and you will stop."


def _scores(player: Player, rest: str) -> VerbResult:
    return scores.score_lines(player.host.service(HallOfFame).scores)


VERBS = (
    HostCommand(
        "watch",
        "NAME | allow|forbid [visitors]",
        "See through another's eyes.",
        _watch,
        topic="company",
        offered=on_a_server,
    ),
    HostCommand("scores", "", "Show the best runs.", _scores, topic="company", offered=on_a_server),
)
