"""The sections of records that the post stores."""

from typing import Any

from mud.core.text import fold
from mud.server.accounts.stored_section import NameChange, StoredSection, renaming
from mud.server.post.letters import LETTERS, MAX_IN_MAILBOX, Letter
from mud.server.post.notices import BOARD, MAX_NOTICES, NEWS, READ_UP_TO, PinnedNotice
from mud.server.post.reports import REPORTS, StaffReport


def _rewrite_report(report: dict[str, Any], change: NameChange) -> dict[str, Any] | None:
    if change.new_name and fold(subject := report["subject"]) == change.old_key:
        # Each line names its speaker before it gives their words.
        lines = [[when, line.replace(subject, change.new_name, 1)] for when, line in report["evidence"]]
        report = report | {"evidence": lines}
    rewritten: dict[str, Any] | None = renaming("reporter", "subject")(report, change)
    return rewritten


POST_SECTIONS = (
    StoredSection(
        LETTERS,
        Letter.model_validate,
        "Each letter to or from the player: its sender, text and time, and whether it has been read.",
        f"Until its recipient deletes it, a mailbox of {MAX_IN_MAILBOX} needs its room, or either account is deleted.",
        keyed_by="account/...",
        rewrite=renaming("sender"),
    ),
    StoredSection(
        BOARD,
        PinnedNotice.model_validate,
        "Each notice that the player has pinned up, with its time.",
        f"Until it is taken down, or {MAX_NOTICES} later ones are up.",
        keyed_by="other",
        rewrite=renaming("author"),
    ),
    StoredSection(NEWS, PinnedNotice.model_validate, keyed_by="other"),
    StoredSection(READ_UP_TO, str, "How far the board and the news have been read.", keyed_by="account/..."),
    StoredSection(
        REPORTS,
        StaffReport.model_validate,
        "Each report by or about the player, with the lines that the reporter had received.",
        "Until it is closed, or either account is deleted.",
        keyed_by="other",
        rewrite=_rewrite_report,
    ),
)
