"""Chat between the players of one host, and each player's choice of whom to hear and who may watch."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ValidationError

from mud.core.errors import MudError, Refusal, Unreachable
from mud.core.text import fold
from mud.host.player import Host, Player
from mud.host.social.names import match_name, rename_among
from mud.host.social.record_writer import RecordWriter
from mud.host.social.speech import NOTICE, HeardLines, Speech
from mud.store.records import Records
from mud.view.messages import Message

log = logging.getLogger("mud.host")

MAX_IGNORED = 200
SAVE_DELAYED = "Your settings can't be saved just now. They are in effect, and will be saved as soon as they can be."
NOT_YET_SAVED = "That is in effect, but is not saved yet."
CHAT_SECTION = "manners"  # Of the save's records: each player's ChatPreferences.


class ChatPreferences(BaseModel, frozen=True):
    """Whom a player ignores or counts as a friend, the channels they have left, and what others may see of them."""

    ignored: tuple[str, ...] = ()  # Folded names.
    channels_off: tuple[str, ...] = ()
    watchable: bool = False
    allows_visitors: bool = False  # People with no account, on the front page. `watchable` is only for players.
    shown_names: dict[str, str] = {}  # Of the ignored, by folded name. A record may lack them.
    friends: dict[str, str] = {}  # Their names, by folded name.
    title: str = ""
    description: str = ""

    def with_name_changed(self, old_key: str, new_name: str | None) -> "ChatPreferences":
        """Return these preferences once another's account has been renamed, or deleted if there is no new name."""
        ignored = rename_among({key: self.shown_names.get(key, key) for key in self.ignored}, old_key, new_name)
        friends = rename_among(self.friends, old_key, new_name)
        return self.model_copy(update={"ignored": tuple(sorted(ignored)), "shown_names": ignored, "friends": friends})


class _Listener:
    """What chat keeps for one player."""

    __slots__ = ("heard", "preferences")

    def __init__(self) -> None:
        self.preferences, self.heard = _DEFAULT, HeardLines()


class ChatService:
    """The carrier of chat, and the keeper of each player's `ChatPreferences`.

    A server calls `use_records`, sets the callbacks, and awaits `load_preferences` before it adds a player.
    """

    def __init__(self, host: Host) -> None:
        self.host = host
        # Returns an account's name as its owner wrote it, given the folded name.
        self.account_name: Callable[[str], Awaitable[str | None]] | None = None
        # Spends one message of a player's chat allowance. It returns for how long they are muted, or None.
        self.admit_message: Callable[[Player], str | None] = lambda player: None
        # Returns whether a tell is to one of the staff, and is allowed for that reason even if its speaker is muted.
        self.admit_appeal: Callable[[Player, str], bool] = lambda player, to: False
        self.is_muted: Callable[[str], bool] = lambda name: False
        # Returns the answer to a command that changed a player's records. A server shows it once they are saved.
        self.confirm: Callable[[Player, str], str | None] = lambda player, answer: answer
        self.on_player_changed: Callable[[Player], None] = lambda player: None  # Its title, `away` or `last_teller`.
        self.away: WeakKeyDictionary[Player, str] = WeakKeyDictionary()  # What each said with `afk`, if anything.
        # Called with the speaker, the channel and their own words, for all but tells and party talk.
        self.on_public_chat: Callable[[Player, str, str], None] = lambda speaker, channel, text: None
        self.last_teller: WeakKeyDictionary[Player, str] = WeakKeyDictionary()  # Whom `reply` answers.
        self._listeners: WeakKeyDictionary[Player, _Listener] = WeakKeyDictionary()
        self._writer: RecordWriter | None = None
        self._lookups: set[asyncio.Task[None]] = set()

    def use_records(self, records: Records) -> None:
        """Keep preferences in a save. Without one they last only as long as the player stays."""
        self._writer = RecordWriter(records, self._warn_of_delay)

    async def load_preferences(self, name: str) -> ChatPreferences:
        try:
            saved = ChatPreferences.model_validate(await self.load_record(CHAT_SECTION, fold(name)) or {})
        except Unreachable:
            raise  # The defaults would later be saved over the real preferences.
        except (MudError, ValidationError) as error:
            log.warning("The chat settings of %r can't be read, so the defaults are used: %r", name, error)
            return ChatPreferences()
        return saved.model_copy(update={"shown_names": saved.shown_names | await self._account_names(saved.ignored)})

    def set_preferences(self, player: Player, chat_preferences: ChatPreferences) -> None:
        self._listener(player).preferences = chat_preferences

    def preferences(self, player: Player) -> ChatPreferences:
        return self._listener(player).preferences

    def update_preferences(self, player: Player, **fields: object) -> None:
        """Change some of a player's preferences, and save them."""
        changed = self.preferences(player).model_copy(update=fields)
        self.set_preferences(player, changed)
        self.save_record(CHAT_SECTION, player.key, changed.model_dump())

    async def load_record(self, section: str, key: str) -> Any:
        """Return a record as `save_record` last left it, even if it is not yet on the disk. None if there is none."""
        return await self._writer.get(section, key) if self._writer else None

    def save_record(self, section: str, key: str, value: object) -> None:
        """Write a record in the background, trying until it works. The player with that key is told of a delay."""
        if self._writer:
            self._writer.put(section, key, value)

    async def wait_until_saved(self) -> None:
        if self._writer:
            await self._writer.wait_until_saved()

    async def once_saved(self, player: Player, answer: str) -> str:
        """Return an answer once the player's records are saved, or else with word that they are not."""
        return answer if not self._writer or await self._writer.is_saved(player.key) else f"{answer}\n{NOT_YET_SAVED}"

    async def flush(self) -> None:
        """Make the last try at saving the records, as the server stops."""
        await asyncio.gather(*self._lookups)
        if self._writer:
            await self._writer.close()

    def ignored_names(self, player: Player) -> dict[str, str]:
        """Return whom a player ignores: each one's name as it is shown, by folded name."""
        preferences, online = self.preferences(player), self.host.players
        return {
            key: online[key].name if key in online else preferences.shown_names.get(key, key)
            for key in preferences.ignored
        }

    def look_up_ignored(self, player: Player, key: str) -> None:
        """Have a name that a player has just typed and ignored put right from its account, in the background."""

        async def look_up() -> None:
            found, preferences = await self._account_names([key]), self.preferences(player)
            self.set_preferences(
                player, preferences.model_copy(update={"shown_names": preferences.shown_names | found})
            )

        if self.account_name:
            self._lookups.add(task := asyncio.create_task(look_up()))
            task.add_done_callback(self._lookups.discard)

    def ignores(self, listener: Player, speaker: Player) -> bool:
        return speaker.key in self.preferences(listener).ignored

    def shows_words(self, reader: Player, author: str) -> bool:
        """Return whether to show a player what another has written, such as a title."""
        return fold(author) not in self.preferences(reader).ignored and not self.is_muted(author)

    def come_back(self, player: Player) -> None:
        """Note that a player is at the keyboard again, if they were away."""
        if self.away.pop(player, None) is not None:
            player.tell(Message("You are no longer away.", "faint"))
            self.on_player_changed(player)

    def may_watch(self, watcher: Player, watched: Player) -> bool:
        return self.preferences(watched).watchable and not self.ignores(watched, watcher)

    def remove_forbidden_watchers(self, watched: Player) -> None:
        """Stop those from watching a player who no longer may."""
        for watcher in list(self.host.players.values()):
            if watcher is not watched and watcher.viewed_key == watched.key and not self.may_watch(watcher, watched):
                watcher.lose_watched_player()

    def find_player(self, name: str) -> Player:
        """Return the player of this realm who has this name, or whose name alone starts so."""
        players = self.host.players
        return players.get(fold(name)) or players[match_name(name, {key: each.name for key, each in players.items()})]

    def speak(
        self,
        speaker: Player,
        listeners: Iterable[Player],
        channel: str,
        line: str,
        own: str,
        *,
        public: str = "",
        to: str = "",
    ) -> Speech:
        """Show a line to each listener who does not ignore the speaker, and the speaker's `own` wording to them.

        `public` is what the speaker typed, if plugins may hear it. `to` is the name of whoever a tell is for.
        Return the line, for listeners in other realms.
        """
        if not self.admit_appeal(speaker, to):
            self.spend_message(speaker)
        speech = Speech(speaker.name, channel, line)
        self.hear([each for each in listeners if each is not speaker], speech)
        self.come_back(speaker)
        speaker.tell(Message(own, "speech"))
        self.heard(speaker).add(Speech(speaker.name, channel, own))
        if speaker.on_chat:
            speaker.on_chat(channel, speaker.name, own)
        if public:
            self.on_public_chat(speaker, channel, public)
        return speech

    def spend_message(self, speaker: Player) -> None:
        """Spend one message of a player's allowance, for any text that others will read. Refuse one who is muted."""
        if terms := self.admit_message(speaker):
            raise Refusal(f"You are muted {terms}.")

    def hear(self, listeners: Iterable[Player], speech: Speech) -> None:
        """Show a line to each listener who does not ignore its speaker. Call it only between steps."""
        speaker, is_notice, is_tell = fold(speech.speaker), speech.channel == NOTICE, speech.channel == "tell"
        message, known = [Message(speech.line, "good" if is_notice else "speech")], self._listeners.get
        for player in listeners:
            listener = known(player) or self._listener(player)
            if speaker in listener.preferences.ignored:
                continue
            player.frontend.tell(message)
            if speaker:
                listener.heard.add(speech)
            if is_tell and self.last_teller.get(player) != speech.speaker:
                self.last_teller[player] = speech.speaker
                self.on_player_changed(player)
            if player.on_chat and not is_notice:
                player.on_chat(speech.channel, speech.speaker, speech.line)
            player.frontend.draw()

    def heard(self, listener: Player) -> HeardLines:
        return self._listener(listener).heard

    def heard_from(self, listener: Player, speaker: str) -> list[Speech]:
        """Return the recent lines that a player received from another, in any realm and by any means, oldest first."""
        return self.heard(listener).spoken_by(speaker)

    def players_in_zone(self, player: Player) -> list[Player]:
        """Return the players whose heroes are in this player's zone, this player included."""
        present = self.host.sim.roster.present
        scope = present[player.key].scope if player.key in present else None
        return [other for key, other in self.host.players.items() if key in present and present[key].scope == scope]

    def _listener(self, player: Player) -> _Listener:
        return self._listeners.get(player) or self._listeners.setdefault(player, _Listener())

    async def _account_names(self, keys: Iterable[str]) -> dict[str, str]:
        """Return the names of those that have an account, as their owners wrote them, by folded name."""
        names = {}
        for key in keys:
            with suppress(MudError):  # Another's damaged account must not keep this player out.
                if self.account_name and (name := await self.account_name(key)):
                    names[key] = name
        return names

    def _warn_of_delay(self, key: str) -> None:
        def warn() -> None:
            if player := self.host.players.get(key):
                player.tell(Message(SAVE_DELAYED, "warning"))
                self.host.update_player(player)

        self.host.when_committed(warn)


_DEFAULT = ChatPreferences()


def chat_of(player: Player) -> ChatService:
    return player.host.service(ChatService)


def notify(player: Player, text: str) -> None:
    """Tell a player of something that another player has done, and show it at once."""
    player.tell(Message(text, "good"))
    player.frontend.draw()


def on_a_server(player: Player) -> bool:
    return player.on_a_server
