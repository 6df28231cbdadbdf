"""The admins' commands that rename and delete an account."""

import asyncio
from functools import partial

from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.link.calls import Call
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.server.accounts.accounts import Accounts
from mud.server.accounts.moderation import Moderation
from mud.server.accounts.name_changer import NameChanger
from mud.server.cluster.peers import Peers
from mud.server.tasks import BackgroundTasks


@message("change_account?")
class _ChangeAccount(Call[str]):
    name: str
    new_name: str | None  # None to delete it.
    by: str


class AccountCommands:
    """`rename` and `delete`. They are typed in any realm, and the directory carries them out."""

    def __init__(
        self, peers: Peers, accounts: Accounts, moderation: Moderation, changer: NameChanger, tasks: BackgroundTasks
    ) -> None:
        self._peers, self._accounts, self._moderation = peers, accounts, moderation
        self._changer, self._tasks = changer, tasks
        if peers.is_directory:
            peers.handlers.answer(_ChangeAccount, lambda call: asyncio.shield(self._change(call)))

    def commands(self) -> list[HostCommand]:
        command = partial(HostCommand, topic="staff", urgent=True, since=(0, 1, 1))
        return [
            command("rename", "NAME NEW-NAME", "Rename an account and its hero.", self._rename),
            command("delete", "NAME [confirm]", "Delete an account, with all that is kept of it.", self._delete),
        ]

    def _rename(self, player: Player, rest: str) -> None:
        words = rest.split()
        if len(words) == 3 and words[1].casefold() == "to":
            del words[1]
        if len(words) != 2:
            raise Refusal("Type: rename NAME NEW-NAME")
        self._tasks.answer_in_turn(player, self._peers.ask(DIRECTORY, _ChangeAccount(words[0], words[1], player.name)))

    def _delete(self, player: Player, rest: str) -> None:
        name, _, confirmation = rest.partition(" ")
        if not name:
            raise Refusal("Type: delete NAME")
        if role := self._moderation.role(name):
            raise Refusal(f"That account has the role {role}, so only the host can delete it, with mud account.")
        if fold(confirmation.strip()) == "confirm":
            self._tasks.answer_in_turn(player, self._peers.ask(DIRECTORY, _ChangeAccount(name, None, player.name)))
        else:
            self._tasks.answer_in_turn(player, self._warn(name))

    async def _warn(self, typed: str) -> str:
        name = await self._accounts.shown_name(typed)
        return f"That deletes {name} for good, with the hero, letters and runs. To go ahead: delete {name} confirm"

    async def _change(self, call: _ChangeAccount) -> str:
        if call.new_name is None:
            change = await self._accounts.begin_deletion(call.name)
        elif away := self._changer.realms_away():  # The player would be locked out until it was back.
            raise Refusal(f"Realm {away[0]} is not running, so nobody can be renamed just now.")
        else:
            change = await self._accounts.begin_rename(call.name, call.new_name, call.by)
        if obstacle := await self._changer.finish(change):
            return f"That is begun, and the server will finish it as soon as it can. {obstacle}"
        return change.describe()
