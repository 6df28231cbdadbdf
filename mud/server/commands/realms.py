"""The `realm` command, and all else that takes a player to another realm: joining a party, and a drain."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Sequence
from weakref import WeakSet

from mud.core.errors import MudError, Refusal, Unreachable
from mud.host.commands.parties import PartyRequests, check_invitation
from mud.host.game_host import GameHost
from mud.host.player import PAUSED, HostCommand, Player
from mud.host.social.chat import ChatService, notify
from mud.host.social.presence import OnlinePlayer, Presence
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.rules.campaign import game_words
from mud.server.cluster.cluster import Cluster
from mud.server.cluster.overseer import GetRealmStates
from mud.server.cluster.realm_list import RealmState
from mud.server.frontend.arrival import Arrival
from mud.server.frontend.remote import frontend_of
from mud.server.tasks import BackgroundTasks, between_steps, public_message
from mud.sim.moving.left_behind import describe_left_behind
from mud.view.messages import Message

ASKING_SECONDS = 3.0  # For the realms to agree to a move, while the player's input waits.
ARRIVAL_SECONDS = 2.0  # After so long the player is handed over anyway, and waits there for the hero.
DIRECTORY_AWAY = f"Nobody can change realms while realm {DIRECTORY} is away. Please try again in a moment."


@message("check_invitation?")
class _CheckInvitation(Call[None]):
    """Refuses unless a player of that realm has invited this guest, to a party that has room."""

    inviter: str
    guest: str


class RealmCommands:
    """Lists the realms for a player, and takes the player and the hero to one."""

    def __init__(self, host: GameHost, cluster: Cluster, tasks: BackgroundTasks) -> None:
        self._host, self._tasks, self._peers, self._mover = host, tasks, cluster.peers, cluster.mover
        self._warned: WeakSet[Player] = WeakSet()  # Of a drain.
        self._mover.ask_to_move = lambda key, realm: host.when_committed(lambda: self._drain(key, realm))
        self._mover.evict = lambda key: host.when_committed(lambda: self._evict(key))
        host.service(PartyRequests).join_elsewhere = self._join
        self._peers.handlers.answer(_CheckInvitation, self._check_invitation)

    def commands(self) -> list[HostCommand]:
        help = "List the realms, or move to one from a safe place."
        return [HostCommand("realm", "[N]", help, self._realm, topic="company", takes_turn=True, since=(0, 1, 1))]

    def _realm(self, player: Player, rest: str) -> None:
        if not rest:
            self._hold(player, self._list(player))
        elif not (rest.isascii() and rest.isdecimal() and len(rest) < 10):
            raise Refusal("Give the realm's number, as in: realm 2")
        elif int(rest) == self._peers.number:
            raise Refusal(f"You are in realm {self._peers.number} already.")
        else:
            self._check_free_to_go(player)
            self._hold(player, self._move(player, int(rest)))

    def _join(self, player: Player, inviter: OnlinePlayer) -> None:
        self._check_free_to_go(player, f"{inviter.name} is in realm {inviter.realm}. ")
        self._hold(player, self._move(player, inviter.realm, inviter=inviter))

    def _drain(self, key: str, realm: int) -> None:
        if not (player := self._host.players.get(key)) or player.held:
            return
        closing = f"Realm {self._peers.number} is closing"
        if not self._obstacle(player):
            self._hold(player, self._move(player, realm, reason=f"{closing}."))
        elif player not in self._warned:
            self._warned.add(player)
            notify(player, f"{closing}. You will be moved to another when you next come to a safe place, or quit.")

    def _evict(self, key: str) -> None:
        """Have a player log in afresh, and so find the hero that is not out of date."""
        if player := self._host.players.get(key):
            frontend_of(player).session.hand_over(self._peers.number)

    def _obstacle(self, player: Player) -> str | None:
        if player.paused:
            return PAUSED
        if player.elsewhere or not ((view := player.own_view) and view.place.safe):
            haven = game_words(self._host.sim.catalog).haven
            return f"You can change realms only from a safe place, such as the {haven}."
        return None

    def _check_free_to_go(self, player: Player, preface: str = "") -> None:
        if obstacle := self._obstacle(player):
            raise Refusal(preface + obstacle)

    def _hold(self, player: Player, work: Awaitable[None]) -> None:
        """Keep a player's further input waiting until some work is done. If it is refused, tell them why."""

        async def hold() -> None:
            try:
                await work
            except MudError as error:
                await self._tell(player, [public_message(error)])
            finally:
                player.held = False
                self._host.update_player(player)

        player.held = True
        self._tasks.start(hold())

    async def _tell(self, player: Player, lines: Sequence[str]) -> None:
        await between_steps(self._host)
        if self._host.players.get(player.key) is player:
            player.frontend.tell([Message(line) for line in lines])

    async def _states(self) -> dict[int, RealmState]:
        try:
            return await asyncio.wait_for(self._peers.ask(DIRECTORY, GetRealmStates()), ASKING_SECONDS)
        except (Unreachable, TimeoutError):
            raise Refusal(DIRECTORY_AWAY) from None

    async def _list(self, player: Player) -> None:
        own, presence = self._peers.number, self._host.service(Presence)
        lines = [f"You are in realm {own}."]
        try:
            states = await self._states()
        except Refusal as refusal:
            await self._tell(player, [*lines, str(refusal)])
            return
        counts = Counter({realm: len(players) for realm, players in presence.remote.items()})
        for realm, state in sorted(states.items()):
            if realm != own and state in ("open", "draining"):
                about = f"{counts[realm]} playing" if realm in self._peers.reachable else "not running"
                lines.append(f"Realm {realm}: {about}{'' if state == 'open' else ', closing'}.")
        ending = "To move, from a safe place: realm N" if len(lines) > 1 else "It is the only one."
        await self._tell(player, [*lines, ending])

    async def _check_destination(self, player: Player, realm: int, inviter: OnlinePlayer | None) -> None:
        state = (await self._states()).get(realm)
        if state != "open":
            raise Refusal(f"Realm {realm} is closing." if state == "draining" else f"There is no realm {realm}.")
        try:
            async with asyncio.timeout(ASKING_SECONDS):
                if inviter:
                    await self._peers.ask(realm, _CheckInvitation(inviter.name, player.key))
                await self._mover.check_match(realm)
                await self._host.service(ChatService).wait_until_saved()  # The other realm will read the profile.
        except (Unreachable, TimeoutError):
            raise Refusal(f"Realm {realm} can't be reached just now.") from None

    async def _move(self, player: Player, realm: int, *, inviter: OnlinePlayer | None = None, reason: str = "") -> None:
        """Take a player out of the game, send the hero, and hand the connection over to whichever realm then has it."""
        await self._check_destination(player, realm, inviter)
        await between_steps(self._host)
        if self._host.players.get(player.key) is not player:
            return
        self._check_free_to_go(player)
        frontend, own = frontend_of(player), self._peers.number
        news = [*filter(None, [reason]), *describe_left_behind(self._host.sim, player.key, own)]
        frontend.tell([Message(line, "warning") for line in news])
        arrival = Arrival.typed_ahead_by(player, frontend.client)
        arrival.news.extend(news if frontend.full_screen else ())  # The screen's log stays behind.
        frontend.session.release(f"They move to realm {realm}.")
        try:
            await self._mover.send(player.key, realm)
        except MudError as error:
            arrival, realm = Arrival([f"{public_message(error)} You stay in realm {own}."], [], []), own
        else:
            arrival.news.append(f"You are in realm {realm}.")
            if inviter:
                arrival.commands.insert(0, f"join {inviter.name}")
            await self._mover.wait_for_answer(player.key, ARRIVAL_SECONDS)
        finally:
            frontend.client.remember(None, **arrival.notes())
            frontend.client.hand_over(realm)

    async def _check_invitation(self, call: _CheckInvitation) -> None:
        await between_steps(self._host)
        check_invitation(self._host.service(ChatService).find_player(call.inviter), call.guest)
