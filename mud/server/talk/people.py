"""The commands by which players know one another: `finger`, `title`, `describe`, `afk` and `friends`."""

import time
from contextlib import suppress
from functools import partial

from mud.core.errors import Refusal, Unreachable
from mud.core.rate_limits import KeyedRateLimiter
from mud.core.text import clean, fold
from mud.host.commands.chat import describe_away, titled, who_line
from mud.host.player import HostCommand, Player
from mud.host.social.chat import CHAT_SECTION, ChatPreferences, ChatService
from mud.host.social.names import match_name
from mud.host.social.presence import Presence
from mud.host.social.speech import Speech, time_ago
from mud.server.accounts.accounts import Accounts
from mud.server.cluster.peers import Peers
from mud.server.talk.last_on import LastOn, read_last_on
from mud.server.tasks import BackgroundTasks, between_steps
from mud.store.records import DamagedRecord

MAX_TITLE, MAX_DESCRIPTION, MAX_AWAY = 30, 400, 80  # Characters.
MAX_FRIENDS = 100
LOOKUPS_PER_MINUTE = 60  # Uses of `finger` and `friends`, for each player.
MUST_WAIT = "Realm 1 keeps the records of players, and is out of reach. Try again soon."


async def find_account(accounts: Accounts, presence: Presence, typed: str) -> str:
    """Return the name of the account that has this name, or else of the one player whose name starts so."""
    playing = presence.names()
    if fold(typed) not in playing:
        with suppress(DamagedRecord):
            if account := await accounts.find(typed):
                return account.name
        if not any(key.startswith(fold(typed)) for key in playing):
            raise Refusal(f'Nobody is called "{clean(typed)[:40]}". For one who is not playing, give the whole name.')
    return playing[match_name(typed, playing)]


class PeopleCommands:
    """What a player can write of themselves, and learn of others whether or not they are playing."""

    def __init__(self, presence: Presence, peers: Peers, accounts: Accounts, tasks: BackgroundTasks) -> None:
        self._presence, self._host, self._chat = presence, presence.host, presence.host.service(ChatService)
        self._peers, self._accounts, self._tasks = peers, accounts, tasks
        self._lookups = KeyedRateLimiter(LOOKUPS_PER_MINUTE, 60)

    def commands(self) -> list[HostCommand]:
        command, answering = partial(HostCommand, topic="talking", urgent=True, since=(0, 1, 1)), self._tasks.answering
        writing = partial(command, whole_line=True)
        title, description = (
            partial(self._write, "title", MAX_TITLE),
            partial(self._write, "description", MAX_DESCRIPTION),
        )
        return [
            command("finger", "[NAME]", "Read about a player, and when they were last on.", answering(self._finger)),
            command("friends", "[NAME]", "List your friends, or add or remove one.", answering(self._friends)),
            writing("title", "[TEXT or none]", "Choose the words that follow your name in who.", title),
            writing("describe", "[TEXT or none]", "Write what others read when they look at you.", description),
            writing("afk", "[TEXT]", "Say that you are away, until you next speak or act.", self._afk),
        ]

    def _write(self, field: str, longest: int, player: Player, rest: str) -> str | None:
        """Show, set or remove the player's title or description."""
        if not rest:
            text = getattr(self._chat.preferences(player), field)
            return f"Your {field} is: {text}" if text else f"You have no {field}. It can have {longest} characters."
        text = "" if rest.casefold() == "none" else self._checked(player, rest, longest)
        self._chat.update_preferences(player, **{field: text})
        self._chat.on_player_changed(player)
        return self._chat.confirm(player, f"Your {field} is now: {text}" if text else f"You now have no {field}.")

    def _afk(self, player: Player, rest: str) -> str | None:
        if not rest and player in self._chat.away:
            self._chat.come_back(player)
            return None
        self._chat.away[player] = rest and self._checked(player, rest, MAX_AWAY)
        self._chat.on_player_changed(player)
        return "You are away, until you next speak or act. Tells still reach you, and history tell shows them again."

    def _checked(self, player: Player, text: str, longest: int) -> str:
        """Return a text that others will read. It is shown in double quotes, so its own become single."""
        if len(text) > longest:
            raise Refusal(f"That has {len(text)} characters, and the most is {longest}.")
        self._chat.spend_message(player)
        return " ".join(text.replace('"', "'").split())

    async def _finger(self, reader: Player, rest: str) -> str:
        self._spend_lookup(reader)
        try:
            name = await find_account(self._accounts, self._presence, rest or reader.name)
            written, last_on = await self._written_by(name), await self._last_on(name)
        except Unreachable:
            return MUST_WAIT
        await between_steps(self._host)
        lines = [self._whereabouts(reader, name, last_on, written.title)]
        if (playing := self._presence.get(name)) and playing.away:
            lines.append(f"{name} is {describe_away(reader, playing)}")
        if written.description and self._chat.shows_words(reader, name):
            lines.append(f'"{written.description}"')
        if self._chat.shows_words(reader, name) and (written.title or len(lines) > 1):
            self._chat.heard(reader).add_once(Speech(name, "finger", " ".join(lines)))  # So that it can be reported.
        return "\n".join(lines)

    async def _friends(self, player: Player, rest: str) -> str:
        self._spend_lookup(player)
        if rest:
            return await self._add_or_remove_friend(player, rest)
        friends, last_on = self._chat.preferences(player).friends, {}
        with suppress(Unreachable):
            for key in friends:
                last_on[key] = await self._last_on(key)
        await between_steps(self._host)
        playing_first = sorted(friends, key=lambda key: (self._presence.realm_of(key) is None, key))
        lines = [self._whereabouts(player, friends[key], last_on.get(key)) for key in playing_first]
        return "\n".join(lines) or "You have no friends listed. To be told when someone arrives: friend NAME"

    async def _add_or_remove_friend(self, player: Player, typed: str) -> str:
        friends = dict(self._chat.preferences(player).friends)
        try:
            name = friends.get(fold(typed)) or await find_account(self._accounts, self._presence, typed)
        except Unreachable:
            return MUST_WAIT
        if (key := fold(name)) == player.key:
            raise Refusal("That is you.")
        if friends.pop(key, None):
            answer = f"{name} is no longer among your friends."
        elif len(friends) < MAX_FRIENDS:
            friends[key], answer = name, f"{name} is now among your friends. You will be told when they arrive."
        else:
            raise Refusal(f"You can list at most {MAX_FRIENDS} friends. To remove one: friend NAME")
        self._chat.update_preferences(player, friends=friends)
        return await self._chat.once_saved(player, answer)

    def _whereabouts(self, reader: Player, name: str, last_on: LastOn | None, title: str = "") -> str:
        if playing := self._presence.get(name):
            return who_line(reader, playing, with_realm=bool(self._peers.nodes))
        known = [last_on.hero, f"last on {time_ago(last_on.when)}"] if last_on else ["not playing"]
        return ", ".join(filter(None, [titled(reader, name, title), *known]))

    async def _written_by(self, name: str) -> ChatPreferences:
        if player := self._host.players.get(fold(name)):
            return self._chat.preferences(player)
        with suppress(DamagedRecord):
            if saved := await self._accounts.records.get(CHAT_SECTION, fold(name), ChatPreferences.model_validate):
                return saved
        return ChatPreferences()

    async def _last_on(self, name: str) -> LastOn | None:
        return None if self._presence.realm_of(name) else await read_last_on(self._accounts.records, name)

    def _spend_lookup(self, player: Player) -> None:
        if not self._lookups.take(player.key, time.monotonic()):
            raise Refusal(f"You can look up players {LOOKUPS_PER_MINUTE} times a minute. Wait a little.")
