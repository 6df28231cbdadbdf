"""The Talk service, which is all that the rest of a server needs of this package."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from mud.host.loop import GameLoop
from mud.host.player import Player
from mud.host.social.channels import Channels
from mud.host.social.chat import CHAT_SECTION, ChatPreferences, ChatService
from mud.host.social.presence import Presence
from mud.server.accounts.accounts import Accounts, Role
from mud.server.accounts.moderation import Moderation
from mud.server.accounts.stored_section import NameChange, StoredSection
from mud.server.cluster.peers import Peers
from mud.server.talk.arrivals import Arrivals
from mud.server.talk.channel_keeper import CHANNEL_SECTION, ChannelKeeper
from mud.server.talk.channel_sync import link_channels
from mud.server.talk.last_on import LAST_ON_SECTION, LastOnWriter
from mud.server.talk.people import PeopleCommands
from mud.server.talk.presence_sync import PresenceSync
from mud.server.talk.score_sync import SCORE_SECTIONS, ScoreSync
from mud.server.tasks import BackgroundTasks

LAST_ON_SECONDS = 5  # Between looks for players whose record of being on is due.


class Talk:
    """One realm's part in presence, channels, friends and scores. Call `load`, run the `routines`, and then `close`."""

    def __init__(
        self,
        loop: GameLoop,
        peers: Peers,
        accounts: Accounts,
        moderation: Moderation,
        tasks: BackgroundTasks,
    ) -> None:
        host = loop.host
        presence, chat = host.service(Presence), host.service(ChatService)
        self._host, self._chat = host, chat
        self._presence_sync, self._arrivals = PresenceSync(presence, peers), Arrivals(presence, peers)
        self._scores = ScoreSync(loop, peers, accounts.records)
        self._last_on = LastOnWriter(host, accounts.records)
        self._keeper = ChannelKeeper(presence, peers, accounts, tasks, lambda name: moderation.role(name) >= Role.ADMIN)
        link_channels(host.service(Channels), peers)
        host.verbs += PeopleCommands(presence, peers, accounts, tasks).commands()
        chat.is_muted = lambda name: moderation.find("mutes", name) is not None
        chat.confirm = lambda player, answer: tasks.answer_in_turn(player, chat.once_saved(player, answer))
        chat.on_player_changed = self._pass_on_change

    async def load(self) -> None:
        await self._scores.exchange()
        await self._keeper.refresh()

    def routines(self) -> list[Coroutine[None, None, None]]:
        return [self._scores.run(), self._renew_last_on()]

    async def close(self) -> None:
        await self._scores.exchange()

    def player_came(self, player: Player, *, is_login: bool) -> None:
        """Take in a player who has their preferences. It `is_login` unless they were playing a moment ago."""
        self._arrivals.begin(player, is_login=is_login)
        self._presence_sync.publish_soon()

    def player_left(self, player: Player) -> None:
        self._last_on.note_leaving(player)
        self._presence_sync.publish_soon()

    async def follow_name_change(self, change: NameChange) -> None:
        """Bring what this realm holds in memory up to date, once a rename or a deletion has been stored."""
        chat = self._chat
        for player in self._host.players.values():
            before = chat.preferences(player)
            if change.old_key in (*before.ignored, *before.friends):
                chat.update_preferences(player, **dict(before.with_name_changed(change.old_key, change.new_name)))
        self._host.service(Channels).forget_lines_of(change.old_key)
        await self._keeper.refresh()
        await self._scores.exchange()

    def _pass_on_change(self, player: Player) -> None:
        self._arrivals.leave_notes(player)
        self._presence_sync.publish_player(player)

    async def _renew_last_on(self) -> None:
        while True:
            await asyncio.sleep(LAST_ON_SECONDS)
            await self._last_on.renew()


def _rewrite_preferences(record: Any, change: NameChange) -> Any:
    return ChatPreferences.model_validate(record).with_name_changed(change.old_key, change.new_name).model_dump()


TALK_SECTIONS = (
    StoredSection(
        CHAT_SECTION,
        ChatPreferences.model_validate,
        "The title, description and friends, who is ignored, channels left, and who may watch.",
        rewrite=_rewrite_preferences,
    ),
    LAST_ON_SECTION,
    CHANNEL_SECTION,
    *SCORE_SECTIONS,
)
