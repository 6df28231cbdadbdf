"""What builders and admins can do on a server. The role is checked at each use, and each use is logged."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial

from mud.core.errors import MudError, Refusal, Unreachable
from mud.core.text import fold
from mud.host.commands.wizard import WIZARD_COMMANDS
from mud.host.loop import GameLoop
from mud.host.player import HostCommand, Player
from mud.host.social.presence import Presence
from mud.link.calls import Call
from mud.link.codec import message
from mud.server.accounts.accounts import Role
from mud.server.accounts.history import history_changes
from mud.server.accounts.moderation import HOW_TO_APPEAL, PARTICIPLES, Moderation, SanctionKind
from mud.server.accounts.reserved_names import note_townsfolk
from mud.server.cluster.lifecycle import Lifecycle
from mud.server.commands.countdown import Countdown
from mud.server.frontend.remote import frontend_of
from mud.server.settings import Settings
from mud.server.tasks import BackgroundTasks, between_steps
from mud.sim.features import load_world
from mud.view.messages import Message
from mud.view.verb import VerbResult

log = logging.getLogger("mud.staff")

ENFORCE_SECONDS = 1


@message("announcement")
class _Announcement:
    text: str


@message("reload?")
class _Reload(Call[None]):
    pass


@message("disconnect?")
class _Disconnect(Call[bool]):
    key: str
    farewell: str


@message("enforce_sanctions?")
class _Enforce(Call[None]):
    pass


class StaffCommands:
    """The commands of builders and admins, and the enforcing of what they decide."""

    def __init__(
        self,
        loop: GameLoop,
        moderation: Moderation,
        tasks: BackgroundTasks,
        settings: Settings,
        lifecycle: Lifecycle,
    ) -> None:
        self._loop, self._host, self._moderation, self._tasks = loop, loop.host, moderation, tasks
        self._settings = settings
        self._countdown = Countdown(lifecycle, tasks, self._announce_everywhere)
        self._peers = lifecycle.peers
        self._peers.handlers.listen(_Announcement, self._hear_announcement)
        self._peers.handlers.answer(_Reload, self._reload_here)
        self._peers.handlers.answer(_Disconnect, self._disconnect_here)
        self._peers.handlers.answer(_Enforce, self._enforce_here)
        self._records, self._presence = moderation.records, self._host.service(Presence)
        self._reloading = asyncio.Lock()
        self._roles = moderation.roles

    def commands(self, *for_admins: HostCommand) -> list[HostCommand]:
        """Return the staff's commands, these further ones among them, each restricted to its role."""
        command = partial(HostCommand, topic="staff", urgent=True, whole_line=True)
        terms = "[30m|12h|7d] [REASON]"
        builders = [*WIZARD_COMMANDS, command("reload", "", "Check the packs, and swap them in.", self._reload)]
        admins = [
            command("announce", "TEXT", "Tell everyone.", self._announce),
            command("kick", "NAME [REASON]", "Disconnect a player.", self._tasks.answering(self._kick)),
            command(
                "ban", f"[NAME|ADDRESS {terms}]", "Keep someone out, or list who is.", partial(self._impose, "bans")
            ),
            command("unban", "NAME|ADDRESS", "Lift a ban.", partial(self._lift, "bans")),
            command("mute", f"[NAME {terms}]", "Silence a player, or list who is.", partial(self._impose, "mutes")),
            command("unmute", "NAME", "Let a player speak again.", partial(self._lift, "mutes")),
            *for_admins,
            command("shutdown", "[SECONDS|cancel]", "Warn everyone, then save and stop.", self._countdown.shutdown),
            command(
                "restart",
                "[SECONDS|cancel]",
                "Restart the world, with nobody disconnected.",
                self._countdown.restart,
                since=(0, 1, 1),
            ),
        ]
        return [
            *(self.restricted(Role.BUILDER, each) for each in builders),
            *(self.restricted(Role.ADMIN, each) for each in admins),
        ]

    def enforce(self) -> None:
        """Disconnect the banned, and tell players of a new role. `mud account` may have changed either."""
        moderation, roles_before = self._moderation, self._roles
        self._roles = moderation.roles
        if not moderation.sanctions["bans"] and roles_before == self._roles:
            return
        for player in list(self._host.players.values()):
            if ban := moderation.find("bans", player.name) or moderation.find("bans", _address_of(player)):
                player.frontend.close(f"You are banned {ban}.")
            elif roles_before.get(player.key) != self._roles.get(player.key):
                player.forget_vocabulary()
                player.tell(Message(f"Your role is now {moderation.role(player.name)}.", "warning"))
                self._host.update_player(player)

    def restricted(self, role: Role, command: HostCommand) -> HostCommand:
        """Return a command that only this role and higher ones can see and use, and whose uses are logged."""

        def allowed(player: Player) -> bool:
            return self._moderation.role(player.name) >= role

        def run(player: Player, rest: str) -> VerbResult | None:
            if not allowed(player):
                raise Refusal(f"That takes the role {role}.")
            log.info("%s: %s", player.name, f"{command.name} {rest}".strip())
            return command.run(player, rest)

        return replace(command, run=run, offered=allowed)

    def _announce_everywhere(self, text: str) -> None:
        self._peers.tell_all(_Announcement(text))

    def _hear_announcement(self, announcement: _Announcement) -> None:
        def tell_everyone() -> None:
            for player in list(self._host.players.values()):
                player.tell(Message(f"[announcement] {announcement.text}", "warning"))
                self._host.update_player(player)

        self._host.when_committed(tell_everyone)

    def _announce(self, player: Player, rest: str) -> None:
        if not rest:
            raise Refusal("Announce what?")
        self._announce_everywhere(rest)

    async def _kick(self, player: Player, rest: str) -> str:
        name, _, reason = rest.partition(" ")
        await between_steps(self._host)
        if not (target := self._presence.get(name)):
            raise Refusal(f'Give the whole name: did you mean "{self._presence.find(name).name}"?')
        farewell = f"You have been disconnected by {player.name}. {reason}".strip()
        if not await self._peers.ask(target.realm, _Disconnect(target.key, farewell)):
            raise Refusal(f"{target.name} has just left realm {target.realm}.")
        with suppress(Unreachable):  # A kick must work while the directory is away.
            entry = f"Kicked: {reason}" if reason else "Kicked"
            await self._records.change(*await history_changes(self._records, target.name, player.name, entry))
        return f"{target.name} is disconnected."

    async def _disconnect_here(self, call: _Disconnect) -> bool:
        await between_steps(self._host)
        if target := self._host.players.get(call.key):
            target.frontend.close(call.farewell)
        return target is not None

    async def _enforce_everywhere(self) -> None:
        """Have every realm act on a ban or a mute now. One that is slow or away does so at its next check."""
        with suppress(TimeoutError):
            async with asyncio.timeout(ENFORCE_SECONDS):
                calls = (self._peers.ask(realm, _Enforce()) for realm in self._peers.reachable)
                await asyncio.gather(*calls, return_exceptions=True)

    async def _enforce_here(self, call: _Enforce) -> None:
        await self._moderation.refresh()
        self._host.when_committed(self.enforce)

    def _impose(self, kind: SanctionKind, player: Player, rest: str) -> None:
        target, _, terms = rest.partition(" ")
        if not target:
            self._tasks.answer_in_turn(player, self._list(kind))
            return
        if fold(target) in (player.key, _address_of(player)):
            raise Refusal("That is you.")

        async def impose() -> str:
            shown, sanction = await self._moderation.impose(kind, target, terms, player.name)
            await self._enforce_everywhere()
            if kind == "mutes":
                self._presence.notify(shown, f"You are muted {sanction}. {HOW_TO_APPEAL}")
            return f"{shown} is {PARTICIPLES[kind]} {sanction}."

        self._tasks.answer_in_turn(player, impose())

    async def _list(self, kind: SanctionKind) -> str:
        lines = [f"{name}, by {each.by}, {each}" for name, each in (await self._moderation.listed(kind)).items()]
        return "\n".join(lines) or f"Nobody is {PARTICIPLES[kind]}."

    def _lift(self, kind: SanctionKind, player: Player, rest: str) -> None:
        async def lift() -> str:
            shown = await self._moderation.lift(kind, rest, player.name)
            await self._enforce_everywhere()
            if kind == "mutes":
                self._presence.notify(shown, "You may speak again.")
            return f"{shown} is no longer {PARTICIPLES[kind]}."

        self._tasks.answer_in_turn(player, lift())

    def _reload(self, player: Player, rest: str) -> str:
        self._tasks.answer(player, self._reload_everywhere())
        return "Checking the packs."

    async def _reload_everywhere(self) -> str:
        """Reload realm by realm, each from its own folders, and stop at the first that refuses."""
        for done, realm in enumerate(self._peers.reachable):
            try:
                await self._peers.ask(realm, _Reload())
            except MudError as error:
                outcome = f"Realm {realm} and those after it are unchanged." if done else "Nothing was changed."
                return f"{error}\n{outcome}"
        return "The packs are reloaded."

    async def _reload_here(self, call: _Reload) -> None:
        async with self._reloading:
            try:
                registry, catalog = await asyncio.to_thread(load_world, self._settings.worlds, self._settings.plugins)
                await asyncio.shield(self._loop.swap_content(registry, catalog))  # Whoever asked may go away.
            except MudError as error:
                log.info("The reload was refused: %s", error)
                raise
        if self._peers.is_directory:
            await note_townsfolk(self._records, catalog)
        log.info("The packs were reloaded")


def _address_of(player: Player) -> str:
    return frontend_of(player).client.address
