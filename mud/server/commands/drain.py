"""The commands by which an admin empties a realm, and takes it out of service."""

from functools import partial

from mud.core.errors import Refusal
from mud.host.game_host import GameHost
from mud.host.player import HostCommand, Player
from mud.host.social.presence import Presence
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.accounts import Role
from mud.server.accounts.moderation import Moderation
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.overseer import OrderRealm, RealmOrder
from mud.server.commands.staff import StaffCommands
from mud.server.tasks import BackgroundTasks


class DrainCommands:
    """Passes admins' orders about realms to the directory, and its news to them."""

    def __init__(
        self, host: GameHost, cluster: Cluster, staff: StaffCommands, moderation: Moderation, tasks: BackgroundTasks
    ) -> None:
        self._presence, self._peers = host.service(Presence), cluster.peers
        self._staff, self._moderation, self._tasks = staff, moderation, tasks
        cluster.overseer.tell_admins = self._tell_admins

    def commands(self) -> list[HostCommand]:
        command = partial(HostCommand, topic="staff", urgent=True, whole_line=True, since=(0, 1, 1))
        drain = partial(self._order, "drain N [cancel]", {"": "drain", "cancel": "reopen"})
        retire = partial(self._order, "retire N [lost]", {"": "retire", "lost": "give up"})
        commands = [
            command("drain", "N [cancel]", "Move every hero out of a realm, or open it again.", drain),
            command("retire", "N [lost]", "Do without a realm that is drained, or whose save is lost.", retire),
        ]
        return [self._staff.restricted(Role.ADMIN, each) for each in commands]

    def _order(self, usage: str, orders: dict[str, RealmOrder], player: Player, rest: str) -> None:
        number, _, word = rest.casefold().partition(" ")
        if not (number.isascii() and number.isdecimal() and len(number) < 10) or word.strip() not in orders:
            raise Refusal(f"Use it like this: {usage}")
        self._tasks.answer(player, self._peers.ask(DIRECTORY, OrderRealm(int(number), orders[word.strip()])))

    def _tell_admins(self, text: str) -> None:
        for key, role in self._moderation.roles.items():
            if role >= Role.ADMIN:
                self._presence.notify(key, text)
