"""The `report` command of players, and the `reports` command of admins."""

from functools import partial

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.host.social.speech import NOTICE
from mud.link.control_messages import DIRECTORY
from mud.server.cluster.peers import Peers
from mud.server.post.letters import STAFF
from mud.server.post.listing import ListedText, Listing, checked_text, parse_numbered
from mud.server.post.office import CloseReport, FileReport
from mud.server.post.reports import MAX_LINES_KEPT, MAX_REPORT, StaffReport, open_reports
from mud.server.tasks import BackgroundTasks
from mud.store.records import Records
from mud.view.menus.menu import ShowMenu

MAX_ANSWER = 400  # Characters.
_TALK_KEPT = "Talk is kept only since the reporter's last login, change of realm or restart of the world."
_TALK_LEFT_OUT = (
    "It has no talk from before your last login, change of realm or restart of the world. "
    "If that matters, quote it in another report."
)
_HINT = "To close it, and tell the reporter: reports NUMBER close [ANSWER]"


class ReportCommands:
    """Files reports, and lists and closes them."""

    def __init__(self, peers: Peers, records: Records, tasks: BackgroundTasks) -> None:
        self._peers, self._records, self._tasks = peers, records, tasks
        self._listing = Listing("reports", self._load)
        command = partial(HostCommand, urgent=True, whole_line=True, since=(0, 1, 1))
        self.for_players = command(
            "report",
            "NAME|staff TEXT",
            "Tell the staff about a player, with the last lines that you had from them, or about anything else.",
            self._report,
            topic="talking",
        )
        self.for_admins = command(
            "reports",
            "[NUMBER [close [ANSWER]]]",
            "List the open reports, or read or close one.",
            tasks.answering(self._reports),
            topic="staff",
        )

    async def file(self, player: Player, subject: str, text: str) -> str:
        """Open a report about a player or, with no `subject`, about nobody. Return what the reporter is told."""
        heard = chat_of(player).heard_from(player, subject) if subject else []
        lines = tuple((each.when, each.line) for each in heard if each.channel != NOTICE)[-MAX_LINES_KEPT:]
        kept = await self._peers.ask(DIRECTORY, FileReport(player.name, subject, text, lines))
        evidence = f", with {kept} line{'s' * (kept != 1)} that you had from them" if kept else ""
        answer = f"Your report is sent to the staff{evidence}. Their answer will come by mail."
        return f"{answer}\n{_TALK_LEFT_OUT}" if subject else answer

    def _report(self, player: Player, rest: str) -> None:
        name, _, text = rest.partition(" ")
        name, text = name.rstrip(",:"), checked_text(text, MAX_REPORT, "report NAME TEXT, or: report staff TEXT")
        if fold(name) == player.key:
            raise Refusal("To write to the staff about yourself: report staff TEXT")
        self._tasks.answer_in_turn(player, self.file(player, "" if fold(name) == fold(STAFF) else name, text))

    async def _reports(self, player: Player, rest: str) -> str | ShowMenu:
        if not rest:
            is_any = await self._listing.refresh(player)
            return self._listing.menu(player, "Open reports") if is_any else "No report is open."
        if not (typed := parse_numbered(rest, "close")):
            raise Refusal(f"Type: reports {self.for_admins.usage}")
        if typed.verb == "read":
            return await self._listing.read(player, typed.number)
        row = self._listing.row(player, typed.number)
        answer = typed.text and checked_text(typed.text, MAX_ANSWER, "reports NUMBER close ANSWER")
        await self._peers.ask(DIRECTORY, CloseReport(row.key, player.name, answer))
        self._listing.note_removed(player, row)
        return f"The report from {row.author} is closed."

    async def _load(self, player: Player) -> list[ListedText]:
        return [_listed(key, report) for key, report in (await open_reports(self._records)).items()]


def _listed(key: str, report: StaffReport) -> ListedText:
    reporter, subject, lines = report.reporter, report.subject, [report.text]
    if report.evidence:
        lines += [f"What {reporter} had from {subject}:", *report.evidence_lines()]
    elif subject:
        lines.append(f"No line from {subject} to {reporter} was kept.")
    if subject:
        lines.append(_TALK_KEPT)
    label = f"{reporter} about {subject}" if subject else f"{reporter} to the staff"
    return ListedText(key, reporter, label, f"From {label}", lines, report.when, hint=_HINT)
