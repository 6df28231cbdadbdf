"""What admins can learn and note of any account, whether or not its player is on."""

from contextlib import suppress
from functools import partial

from mud.core.errors import Refusal, Unreachable
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.host.social.presence import Presence
from mud.host.social.speech import time_ago
from mud.link.calls import Call
from mud.link.codec import message
from mud.server.accounts.accounts import Accounts
from mud.server.accounts.authenticator import known_addresses
from mud.server.accounts.history import MAX_ENTRIES, NOTES, history_changes, read_history
from mud.server.accounts.moderation import PARTICIPLES, Moderation
from mud.server.cluster.peers import Peers
from mud.server.frontend.remote import frontend_of
from mud.server.post.listing import checked_text
from mud.server.post.reports import open_reports
from mud.server.talk.last_on import read_last_on
from mud.server.tasks import BackgroundTasks, between_steps
from mud.store.records import DamagedRecord

MAX_NOTE = 400  # Characters.


@message("get_address?")
class _GetAddress(Call[str | None]):
    key: str


class WhoisCommands:
    """`whois`, `note` and `unnote`."""

    def __init__(
        self, peers: Peers, accounts: Accounts, moderation: Moderation, presence: Presence, tasks: BackgroundTasks
    ) -> None:
        self._peers, self._accounts, self._records = peers, accounts, accounts.records
        self._moderation, self._presence, self._tasks = moderation, presence, tasks
        peers.handlers.answer(_GetAddress, self._address_here)

    def commands(self) -> list[HostCommand]:
        command, answering = partial(HostCommand, topic="staff", urgent=True, whole_line=True), self._tasks.answering
        newer = partial(command, since=(0, 1, 1))
        return [
            command("whois", "NAME", "Show an account's role, addresses, notes and history.", answering(self._whois)),
            newer("note", "NAME TEXT", "Add a note to an account, for admins to see.", answering(self._note)),
            newer("unnote", "NAME NUMBER", "Remove a note, by its number in whois.", answering(self._unnote)),
        ]

    async def _whois(self, player: Player, rest: str) -> str:
        name = await self._resolve(rest)
        lines = [f"{name} has the role {self._moderation.role(name)}, and {await self._whereabouts(name)}."]
        if addresses := await known_addresses(self._records, name):
            lines.append(f"Last addresses: {', '.join(addresses)}.")
        for kind, participle in PARTICIPLES.items():
            if sanction := self._moderation.find(kind, name):
                lines.append(f"Is {participle}, by {sanction.by}, {sanction}")
        if count := sum(fold(each.subject) == fold(name) for each in (await open_reports(self._records)).values()):
            lines.append(f"Open reports about them: {count}.")
        notes = (await read_history(self._records, name, NOTES)).values()
        lines += [f"Note {number}, {note}" for number, note in enumerate(notes, 1)]
        lines += map(str, (await read_history(self._records, name)).values())
        return "\n".join(lines)

    async def _resolve(self, typed: str) -> str:
        """Return the name of the account that has this name, or else of the one player whose name starts so."""
        if not typed:
            raise Refusal("Type: whois NAME")
        with suppress(Refusal, DamagedRecord):
            if not await self._accounts.find(typed):
                await between_steps(self._presence.host)
                return self._presence.find(typed).name
        return await self._accounts.shown_name(typed)

    async def _whereabouts(self, name: str) -> str:
        with suppress(Unreachable):
            realm = self._presence.realm_of(name)
            if realm and (address := await self._peers.ask(realm, _GetAddress(fold(name)))):
                return f"is at {address}" + (f", in realm {realm}" if self._peers.nodes else "")
        last_on = await read_last_on(self._records, name)
        return f"was last on {time_ago(last_on.when)}" if last_on else "is not playing"

    async def _address_here(self, call: _GetAddress) -> str | None:
        player = self._presence.host.players.get(call.key)
        return frontend_of(player).client.address if player else None

    async def _note(self, player: Player, rest: str) -> str:
        typed, _, text = rest.partition(" ")
        text = checked_text(text, MAX_NOTE, "note NAME TEXT")
        name = await self._accounts.shown_name(typed)
        if len(await read_history(self._records, name, NOTES)) >= MAX_ENTRIES:
            raise Refusal(f"{name} has {MAX_ENTRIES} notes. Remove one first: unnote NAME NUMBER")
        await self._records.change(*await history_changes(self._records, name, player.name, text, NOTES))
        return f"The note on {name} is kept."

    async def _unnote(self, player: Player, rest: str) -> str:
        typed, _, number = rest.partition(" ")
        notes = await read_history(self._records, typed, NOTES)
        if not (key := {str(place): key for place, key in enumerate(notes, 1)}.get(number.strip())):
            raise Refusal("There is no such note. Type unnote NAME NUMBER, with a number that whois shows.")
        await self._records.delete(NOTES, key)
        return f"That note is removed: {notes[key].text}"
