"""Looking at how others are doing."""

from mud.core.errors import Refusal
from mud.host import scores
from mud.host.commons import commons_of, on_a_server
from mud.host.fame import HallOfFame
from mud.host.matter import Matter
from mud.host.player import Player


def _watch(player: Player, rest: str) -> str:
    commons = commons_of(player)
    if rest.casefold() in ("allow", "forbid"):
        commons.change(player, watchable=(allowed := rest.casefold() == "allow"))
        commons.send_away_watchers(player)
        return "Others may watch you play." if allowed else "Nobody may watch you play."
    if not rest:
        raise Refusal("Watch whom? To let others watch you, say watch allow; to stop them, watch forbid.")
    watched, here = commons.named(rest), player.table.sim.find(player.key)
    if watched is player or not commons.may_watch(player, watched):
        raise Refusal(f"{watched.name} may not be watched.")
    if not here or not here[0].place.safe:
        raise Refusal("You can watch only from the safety of the town.")
    player.eyes = watched.key
    return f"You watch {watched.name}. Do anything but talk and look, and you will stop."


def _scores(player: Player, rest: str) -> object:
    return scores.table(player.table.service(HallOfFame).scores)


VERBS = (
    Matter(
        "watch", "NAME | allow | forbid", "See through another's eyes.", _watch, topic="company", offered=on_a_server
    ),
    Matter("scores", "", "Show the best runs.", _scores, topic="company", offered=on_a_server),
)
