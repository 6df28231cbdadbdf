"""The `mail` command."""

from contextlib import suppress

from mud.core.errors import MudError, Refusal
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.link.control_messages import DIRECTORY
from mud.server.cluster.peers import Peers
from mud.server.post.letters import LETTERS, MAX_LETTER, STAFF, mailbox, mark_read
from mud.server.post.listing import ListedText, Listing, checked_text, parse_numbered
from mud.server.post.office import SendLetter
from mud.server.post.report_commands import ReportCommands
from mud.server.tasks import BackgroundTasks
from mud.store.records import Records
from mud.view.menus.menu import ShowMenu

HOW_TO_SEND = "To write to any player, here or not: mail NAME TEXT"
_HINT = "To answer: mail NUMBER reply TEXT\nTo throw it away: mail NUMBER delete"


class MailCommand:
    """Sends, lists, shows and deletes a player's letters."""

    def __init__(self, peers: Peers, records: Records, tasks: BackgroundTasks, reports: ReportCommands) -> None:
        self._peers, self._records, self._reports = peers, records, reports
        self._listing = Listing("mail", self._load, lambda row: tasks.start(self._mark_read(row.key)))
        self.command = HostCommand(
            "mail",
            "[NAME TEXT | NUMBER [reply TEXT | delete]]",
            "List your letters, send one to a player who need not be here, or deal with one.",
            tasks.answering(self._run),
            topic="talking",
            urgent=True,
            whole_line=True,
            since=(0, 1, 1),
        )

    async def _run(self, player: Player, rest: str) -> str | ShowMenu:
        if not rest:
            has_letters = await self._listing.refresh(player)
            return self._listing.menu(player, "Your letters") if has_letters else f"You have no letters. {HOW_TO_SEND}"
        if not (typed := parse_numbered(rest, "reply", "delete")):
            name, _, text = rest.partition(" ")
            return await self._send(player, name.rstrip(",:"), checked_text(text, MAX_LETTER, "mail NAME TEXT"))
        if typed.verb == "read":
            return await self._listing.read(player, typed.number)
        row = self._listing.row(player, typed.number)
        if typed.verb == "reply":
            return await self._send(player, row.author, checked_text(typed.text, MAX_LETTER, "mail NUMBER reply TEXT"))
        if typed.text:
            raise Refusal("Delete one letter at a time: mail NUMBER delete")
        await self._records.delete(LETTERS, row.key)
        self._listing.note_removed(player, row)
        return f"The letter from {row.author} is deleted."

    async def _send(self, player: Player, name: str, text: str) -> str:
        if fold(name) == fold(STAFF):
            return await self._reports.file(player, "", text)
        return f"Your letter to {await self._peers.ask(DIRECTORY, SendLetter(player.name, name, text))} is sent."

    async def _load(self, player: Player) -> list[ListedText]:
        ignored = chat_of(player).preferences(player).ignored
        return [
            ListedText(
                key, each.sender, each.sender, f"From {each.sender}", [each.text], each.when, not each.is_read, _HINT
            )
            for key, each in (await mailbox(self._records, player.name)).items()
            if fold(each.sender) not in ignored
        ]

    async def _mark_read(self, key: str) -> None:
        with suppress(MudError):  # Then it is new again next time, which loses nothing.
            await mark_read(self._records, key)
