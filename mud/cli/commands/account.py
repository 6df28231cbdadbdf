"""`mud account`: the host's way to manage a server's accounts from the shell, whether or not it is running."""

import asyncio
import getpass
import logging
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated

import typer

from mud.cli.options import Data, data_folder
from mud.core.errors import MudError
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.history import THE_HOST, history_changes
from mud.server.accounts.moderation import Moderation
from mud.server.accounts.stored_section import NameChange
from mud.server.backups.realm_saves import realm_of_save
from mud.server.monitoring.logs import staff_log
from mud.store.paths import server_save
from mud.store.records import SaveRecords, open_records

command = typer.Typer(help="Manage a server's accounts, also while it runs.", no_args_is_help=True)
log = logging.getLogger("mud.staff")

Name = Annotated[str, typer.Argument(metavar="NAME")]
Target = Annotated[str, typer.Argument(metavar="NAME|ADDRESS")]


@command.command("list")
def list_accounts(data: Data = None) -> None:
    """Show every account, with its role and any ban or mute."""

    async def work(accounts: Accounts) -> None:
        moderation = Moderation(accounts)
        await moderation.refresh()
        for name in await accounts.names():
            marks = [("banned", moderation.find("bans", name)), ("muted", moderation.find("mutes", name))]
            print(name, moderation.role(name), *(f"{word} {mark}" for word, mark in marks if mark), sep="\t")

    _run(data, work)


@command.command()
def create(name: Name, data: Data = None) -> None:
    """Make an account. The password is asked for, or read from standard input."""

    async def work(accounts: Accounts) -> str:
        await accounts.check_free(name)
        return f"Made the account {(await accounts.create(name, _ask_password())).name}."

    _run(data, work)


@command.command()
def password(name: Name, data: Data = None) -> None:
    """Reset a password. The new one is asked for, or read from standard input."""

    async def work(accounts: Accounts) -> str:
        shown = await accounts.shown_name(name)
        await accounts.set_password(name, _ask_password())
        await accounts.records.change(*await history_changes(accounts.records, name, THE_HOST, "Password reset"))
        return f"Reset the password of {shown}."

    _run(data, work)


@command.command()
def role(name: Name, role: Annotated[str, typer.Argument(metavar="player|builder|admin")], data: Data = None) -> None:
    """Give an account a role. This is how the first admin is made."""

    async def work(accounts: Accounts) -> str:
        await accounts.set_role(name, Role.named(role))
        return f"{await accounts.shown_name(name)} now has the role {Role.named(role)}."

    _run(data, work)


@command.command()
def ban(
    target: Target,
    terms: Annotated[list[str] | None, typer.Argument(metavar="[30m|12h|7d] [REASON]")] = None,
    data: Data = None,
) -> None:
    """Keep an account or an address out, for a time or until it is lifted."""

    async def work(accounts: Accounts) -> str:
        shown, sanction = await Moderation(accounts).impose("bans", target, " ".join(terms or []), THE_HOST)
        return f"Banned {shown} {sanction}."

    _run(data, work)


@command.command()
def unban(target: Target, data: Data = None) -> None:
    """Lift a ban."""

    async def work(accounts: Accounts) -> str:
        return f"Lifted the ban on {await Moderation(accounts).lift('bans', target)}."

    _run(data, work)


@command.command()
def rename(name: Name, new_name: Annotated[str, typer.Argument(metavar="NEW-NAME")], data: Data = None) -> None:
    """Rename an account, with its hero and all else that is kept of it."""

    async def work(accounts: Accounts) -> str:
        return await _see_through(accounts, await accounts.begin_rename(name, new_name, THE_HOST))

    _run(data, work)


@command.command()
def delete(
    name: Name, yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False, data: Data = None
) -> None:
    """Delete an account for good, with its hero and all else that is kept of it."""

    async def work(accounts: Accounts) -> str:
        shown = await accounts.shown_name(name)
        if not (yes or _confirms(f"Delete {shown} for good, with the hero, letters and runs? (yes or no) ")):
            raise MudError("Nothing was deleted. To delete without being asked, add --yes.")
        return await _see_through(accounts, await accounts.begin_deletion(shown))

    _run(data, work)


async def _see_through(accounts: Accounts, change: NameChange) -> str:
    from mud.server.shell_changes import see_through  # It imports every feature that stores records.

    assert isinstance(accounts.records, SaveRecords)
    return await see_through(accounts.records, change)


def _confirms(question: str) -> bool:
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().casefold() in ("y", "yes")


def _run(data: Path | None, work: Callable[[Accounts], Awaitable[str | None]]) -> None:
    """Do `work` on a server's accounts. If it returns a description of a change, print and log that."""
    folder = data_folder(data)
    if not server_save(folder).exists():
        raise MudError(f"No server has run in {folder}. Start `mud serve` once, or give its --data folder.")
    if (realm := realm_of_save(server_save(folder))) not in (None, DIRECTORY):
        raise MudError(f"{folder} is realm {realm}'s folder. The accounts are kept by realm {DIRECTORY}: give its own.")

    async def open_and_work() -> str | None:
        async with open_records(server_save(folder)) as records:
            return await work(Accounts(records))

    with staff_log(folder):
        if done := asyncio.run(open_and_work()):
            log.info("the host, from the shell: %s", done)
            print(done)


def _ask_password() -> str:
    """Read a new password. It is never an argument, which would show in the shell's history and in `ps`."""
    if not sys.stdin.isatty():
        return sys.stdin.buffer.readline(4096).decode("utf-8-sig", "replace").rstrip("\r\n")
    first = getpass.getpass("New password: ")
    if first != getpass.getpass("Again: "):
        raise MudError("The two passwords differ. Nothing was changed.")
    return first
