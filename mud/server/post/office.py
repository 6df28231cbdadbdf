"""The PostOffice, where the directory takes in letters, notices and reports from every realm.

It answers a call only once its records are committed, so whatever a player is told is sent survives a kill.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from mud.core.errors import MudError, Refusal
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import fold
from mud.host.social.presence import Presence
from mud.link.calls import Call, Handlers
from mud.link.codec import message
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.history import history_changes
from mud.server.accounts.moderation import HOW_TO_APPEAL, Moderation
from mud.server.post.letters import STAFF, delivery_changes
from mud.server.post.notices import NEWS, NoticeSection, pinning_changes
from mud.server.post.reports import REPORTS, StaffReport, filing_change, gather_evidence
from mud.server.settings import Limits
from mud.store.records import RecordChange

HOUR = 3600


@message("send_letter?")
class SendLetter(Call[str]):
    """Puts a letter in a mailbox. The answer is the recipient's name as it is shown."""

    sender: str
    recipient: str
    text: str


@message("pin_notice?")
class PinNotice(Call[None]):
    """Adds a notice to the board, or an item to the news."""

    section: NoticeSection
    author: str
    text: str


@message("file_report?")
class FileReport(Call[int]):
    """Opens a report. The answer is how many lines of evidence it has."""

    reporter: str
    subject: str
    text: str
    heard: tuple[tuple[float, str], ...]


@message("close_report?")
class CloseReport(Call[None]):
    """Closes a report, and sends its reporter the `answer`."""

    key: str
    by: str
    answer: str


class PostOffice:
    """The directory's side of the post. It does one thing at a time, so no two can together pass a limit."""

    def __init__(
        self, handlers: Handlers, accounts: Accounts, moderation: Moderation, presence: Presence, limits: Limits
    ) -> None:
        self._accounts, self._records = accounts, accounts.records
        self._moderation, self._presence = moderation, presence
        counts = {
            "letters": limits.letters_per_hour,
            "notices": limits.notices_per_hour,
            "reports": limits.reports_per_hour,
        }
        self._rates = {kind: (count, KeyedRateLimiter(count, HOUR)) for kind, count in counts.items()}
        lock = asyncio.Lock()

        def answer(kind: type[Any], answerer: Callable[[Any], Awaitable[object]]) -> None:
            async def in_turn(call: object) -> object:
                async with lock:
                    return await answerer(call)

            handlers.answer(kind, in_turn)

        answer(SendLetter, self._send_letter)
        answer(PinNotice, self._pin_notice)
        answer(FileReport, self._file_report)
        answer(CloseReport, self._close_report)

    async def _send_letter(self, call: SendLetter) -> str:
        recipient = await self._accounts.shown_name(call.recipient)
        if not self._moderation.role(recipient):
            self._refuse_if_muted(call.sender)
        changes = await delivery_changes(self._records, call.sender, recipient, call.text)
        self._spend("letters", call.sender)
        await self._records.change(*changes)
        self._announce_letter(call.sender, recipient)
        return recipient

    async def _pin_notice(self, call: PinNotice) -> None:
        self._refuse_if_muted(call.author)
        changes = await pinning_changes(
            self._records, call.section, "" if call.section == NEWS else call.author, call.text
        )
        self._spend("notices", call.author)
        await self._records.change(*changes)

    async def _file_report(self, call: FileReport) -> int:
        subject = call.subject and await self._accounts.shown_name(call.subject)
        evidence = await gather_evidence(self._records, call.reporter, subject, call.heard) if subject else []
        change = await filing_change(self._records, call.reporter, subject, call.text, evidence)
        self._spend("reports", call.reporter)
        await self._records.change(change)
        deed = f"has reported {subject}" if subject else "has written to the staff"
        for key, role in self._moderation.roles.items():
            if role >= Role.ADMIN and key != fold(subject):
                self._presence.notify(key, f"{call.reporter} {deed}. To read it: reports")
        return len(evidence)

    async def _close_report(self, call: CloseReport) -> None:
        if not (report := await self._records.get(REPORTS, call.key, StaffReport.model_validate)):
            raise Refusal("That report is closed already.")
        changes = [RecordChange("delete", REPORTS, call.key)]
        if report.subject:
            entry = f'Closed a report that said, "{report.text}" {call.answer}'.strip()
            changes += await history_changes(self._records, report.subject, call.by, entry)
        letter: list[RecordChange] = []
        with suppress(MudError):  # A full mailbox must not keep a report open.
            text = f"Your report has been dealt with. {call.answer}".strip()
            letter = await delivery_changes(self._records, STAFF, report.reporter, text)
        await self._records.change(*changes, *letter)
        if letter:
            self._announce_letter(STAFF, report.reporter)

    def _announce_letter(self, sender: str, recipient: str) -> None:
        self._presence.notify(recipient, f"You have a letter from {sender}. To read it: mail", sender)

    def _refuse_if_muted(self, name: str) -> None:
        if mute := self._moderation.find("mutes", name):
            raise Refusal(f"You are muted {mute}. {HOW_TO_APPEAL}")

    def _spend(self, kind: str, name: str) -> None:
        count, limiter = self._rates[kind]
        if not limiter.take(fold(name), time.monotonic()):
            raise Refusal(f"That was not sent: the limit is {count} {kind} an hour. Try again in a while.")
