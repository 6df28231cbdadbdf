"""The PostService: one realm's commands for the post, and its word to players of what they have yet to read."""

from collections.abc import Collection

from mud.core.text import fold
from mud.host.game_host import GameHost
from mud.host.social.chat import ChatService
from mud.host.social.speech import NOTICE, Speech
from mud.rules.rooms import EnteredRoom
from mud.server.accounts.accounts import Role
from mud.server.accounts.moderation import Moderation
from mud.server.cluster.peers import Peers
from mud.server.post import notices
from mud.server.post.letters import mailbox
from mud.server.post.mail_command import MailCommand
from mud.server.post.notice_commands import NewsPosted, NoticeCommand, board_room, visible_notices
from mud.server.post.notices import BOARD, NEWS, NoticeSection
from mud.server.post.report_commands import ReportCommands
from mud.server.post.reports import REPORTS
from mud.server.tasks import BackgroundTasks
from mud.sim.simulation import Step
from mud.store.records import Records
from mud.view.messages import Message


class PostService:
    """The post, as the players of one realm meet it."""

    def __init__(
        self, host: GameHost, peers: Peers, records: Records, moderation: Moderation, tasks: BackgroundTasks
    ) -> None:
        self._host, self._records, self._moderation = host, records, moderation
        reports = ReportCommands(peers, records, tasks)
        self.admin_commands = [reports.for_admins]
        self.commands = [
            MailCommand(peers, records, tasks, reports).command,
            *(NoticeCommand(section, peers, records, moderation, tasks).command for section in (BOARD, NEWS)),
            reports.for_players,
        ]
        peers.handlers.listen(NewsPosted, self._tell_news)
        host.after_step.append(self._point_out_board)

    async def describe_unread(self, name: str, ignored: Collection[str]) -> list[Message]:
        """Return the line that tells a player at login what is unread, if anything is."""
        letters = (await mailbox(self._records, name)).values()
        is_admin = self._moderation.role(name) >= Role.ADMIN
        room = board_room(self._host.sim.catalog)
        counts = (
            (sum(not (each.is_read or fold(each.sender) in ignored) for each in letters), "unread letter", "mail"),
            (await self._count_unseen(name, NEWS, ()), "unread news item", NEWS),
            (await self._count_unseen(name, BOARD, ignored), "new notice", f"board, in {room}" if room else BOARD),
            (len(await self._records.keys(REPORTS)) if is_admin else 0, "open report", "reports"),
        )
        parts = [f"{count} {noun}{'s' * (count > 1)} ({command})" for count, noun, command in counts if count]
        return [Message(f"You have {', '.join(parts)}.", "good")] if parts else []

    async def _count_unseen(self, name: str, section: NoticeSection, ignored: Collection[str]) -> int:
        found = visible_notices(await notices.read_notices(self._records, section), (fold(name), *ignored))
        seen = await notices.read_up_to(self._records, name, section) if found else ""
        return sum(key > seen for key in found)

    def _tell_news(self, news: NewsPosted) -> None:
        host, speech = self._host, Speech("", NOTICE, f"[news] {news.text}")
        host.when_committed(lambda: host.service(ChatService).hear(list(host.players.values()), speech))

    def _point_out_board(self, step: Step) -> None:
        entered = {event.hero for events in step.events.values() for event in events if type(event) is EnteredRoom}
        for key, entry in self._host.sim.roster.present.items() if entered else ():
            player = self._host.players.get(key) if entry.hero in entered else None
            if player and (view := player.own_view) and view.room and view.room.notice_board:
                player.tell(Message("There is a notice board here. To read it: board", "faint"))
                self._host.update_player(player)
