"""Declares the ledger's sections, and what the renaming or deletion of an account does to them."""

from contextlib import suppress
from typing import Any, get_args

from mud.core.text import fold
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.solo import ledger
from mud.server.solo.ledger import CHORES, LISTS, RUNS, SEEDS, STANDINGS, STREAKS, TICKETS, FinishedRun, Slot, Ticket
from mud.store.records import DamagedRecord, RecordChange, Records, removals

_WHILE_THERE_IS_ROOM = "Until `storage_mb` needs the room, or the account is deleted."


async def _delete_saves(records: Records, change: NameChange) -> list[RecordChange]:
    changes = []
    for slot in () if change.new_name else get_args(Slot):
        with suppress(DamagedRecord):
            if ticket := await records.get(TICKETS, ledger.ticket_key(change.old_name, slot), Ticket.model_validate):
                changes.append(RecordChange("put", CHORES, ticket.id, "delete"))
    return changes


async def _move_runs(records: Records, change: NameChange) -> list[RecordChange]:
    changes, own_list = [], f"{ledger.player_list(change.old_name)}/"
    for key in await records.keys(LISTS, own_list):
        run_id = key.rpartition("/")[2]
        run = await ledger.find_run(records, run_id)
        changes += [*removals(LISTS, *(run.list_keys() if run else [key])), *removals(RUNS, run_id)]
        if run and change.new_name:
            changes += ledger.entry_changes(run.model_copy(update={"name": change.new_name}))
        else:
            changes.append(RecordChange("put", CHORES, run_id, "delete"))
    return changes


async def _move_streaks(records: Records, change: NameChange) -> list[RecordChange]:
    standing = await ledger.standing_of(records, change.old_name)
    changes = removals(STREAKS, *standing.streak_keys())
    if change.new_name:
        renamed = standing.model_copy(update={"name": change.new_name})
        changes += [RecordChange("put", STREAKS, key, change.new_key) for key in renamed.streak_keys()]
    return changes


def _rename_standing(record: dict[str, Any], change: NameChange) -> dict[str, Any]:
    return record | {"name": change.new_name} if fold(record["name"]) == change.old_key else record


SOLO_SECTIONS = (
    StoredSection(
        TICKETS,
        Ticket.model_validate,
        "Each solo run under way. Its save is a file.",
        "Until the run ends.",
        keyed_by="account/...",
        find_changes=_delete_saves,
    ),
    StoredSection(
        RUNS,
        FinishedRun.model_validate,
        "Each finished solo run. Its story and recording are files, and the recording keeps the name it was played by.",
        _WHILE_THERE_IS_ROOM,
        keyed_by="other",
        find_changes=_move_runs,
    ),
    StoredSection(LISTS, str, "The place of each solo run in the tables.", _WHILE_THERE_IS_ROOM, keyed_by="other"),
    StoredSection(
        STANDINGS, ledger.Standing.model_validate, "The streaks, and the last daily run.", rewrite=_rename_standing
    ),
    StoredSection(STREAKS, str, "The place in the tables of streaks.", keyed_by="other", find_changes=_move_streaks),
    StoredSection(SEEDS, str, keyed_by="other"),
    StoredSection(CHORES, str, keyed_by="other"),
)
