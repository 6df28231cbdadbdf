"""Reports to the staff, each with what the reporter had received from the player in question."""

import time
from collections.abc import Sequence

from pydantic import BaseModel

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.server.accounts.stamps import Moment, format_moment, next_stamp
from mud.server.post.letters import mailbox
from mud.server.post.notices import BOARD, read_notices
from mud.store.records import RecordChange, Records

REPORTS = "reports"  # A section of the directory's save: those that are open, by stamp.

MAX_REPORT = 900  # Characters.
MAX_LINES_KEPT, MAX_LETTERS_KEPT = 20, 5
MAX_OPEN, MAX_OPEN_BY_ONE = 200, 5


class StaffReport(BaseModel, frozen=True):
    """One open report."""

    reporter: str
    subject: str  # The player in question. It is empty for a word to the staff that is about nobody.
    text: str
    when: Moment
    evidence: tuple[tuple[Moment, str], ...] = ()  # Oldest first.

    def evidence_lines(self) -> list[str]:
        return [f"{format_moment(when)}: {line}" for when, line in self.evidence]


async def open_reports(records: Records) -> dict[str, StaffReport]:
    """Return the open reports by their keys, newest first."""
    return dict(reversed((await records.all(REPORTS, StaffReport.model_validate)).items()))


async def gather_evidence(
    records: Records, reporter: str, subject: str, heard: Sequence[tuple[float, str]]
) -> list[tuple[float, str]]:
    """Return the last lines that were `heard`, with the subject's last letters to the reporter, and their notices."""
    letters = [each for each in (await mailbox(records, reporter)).values() if fold(each.sender) == fold(subject)]
    notices = [each for each in (await read_notices(records, BOARD)).values() if fold(each.author) == fold(subject)]
    return sorted(
        [
            *heard[-MAX_LINES_KEPT:],
            *((each.when, f"[letter] {subject}: {each.text}") for each in letters[:MAX_LETTERS_KEPT]),
            *((each.when, f"[board] {subject}: {each.text}") for each in notices),
        ],
        key=lambda each: each[0],
    )


async def filing_change(
    records: Records, reporter: str, subject: str, text: str, evidence: Sequence[tuple[float, str]]
) -> RecordChange:
    """Return the change that opens a report. Raise `Refusal` if too many are open."""
    reports = await open_reports(records)
    if sum(fold(each.reporter) == fold(reporter) for each in reports.values()) >= MAX_OPEN_BY_ONE:
        raise Refusal(f"You have {MAX_OPEN_BY_ONE} reports open, so that one was not sent. Wait for an answer.")
    if len(reports) >= MAX_OPEN:
        raise Refusal(f"The staff have {MAX_OPEN} reports open, so that one was not sent. Please try again later.")
    report = StaffReport(reporter=reporter, subject=subject, text=text, when=time.time(), evidence=tuple(evidence))
    return RecordChange("put", REPORTS, next_stamp(*reports), report.model_dump())
