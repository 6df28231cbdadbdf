"""What the players at one table share outside the game: their preferences about one another, and their chat."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from pydantic import BaseModel, ValidationError

from mud.core.errors import MudError, Refusal, suggest
from mud.core.text import fold
from mud.host.player import Player
from mud.host.table import Table
from mud.store.records import Records
from mud.view.plain import unaccented
from mud.view.prose import Message

log = logging.getLogger("mud.host")

CHANNELS = {"chat": "anything at all", "newbie": "questions and answers", "market": "buying and selling"}
MAX_IGNORED = 200


class Manners(BaseModel, frozen=True):
    ignored: tuple[str, ...] = ()  # Folded names.
    channels_off: tuple[str, ...] = ()
    watchable: bool = False


class Commons:
    """A server sets `records`, `muted` and `on_chat`, and awaits `recall` before it seats a player."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.records: Records | None = None
        self.muted: Callable[[Player], str | None] = lambda player: None  # The terms, if it is.
        self.on_chat: Callable[[Player, str, str, str], None] = lambda listener, channel, speaker, line: None
        self.last_teller: WeakKeyDictionary[Player, str] = WeakKeyDictionary()
        self._manners: WeakKeyDictionary[Player, Manners] = WeakKeyDictionary()
        self._writes: set[asyncio.Task[None]] = set()

    async def recall(self, name: str) -> Manners:
        try:
            return Manners.model_validate((self.records and await self.records.get("manners", fold(name))) or {})
        except (MudError, ValidationError) as error:
            log.warning("The chat settings of %r can't be read, so the defaults are used: %r", name, error)
            return Manners()

    def adopt(self, player: Player, manners: Manners) -> None:
        self._manners[player] = manners

    def manners(self, player: Player) -> Manners:
        return self._manners.get(player, _DEFAULT)

    def change(self, player: Player, **fields: object) -> None:
        self.adopt(player, manners := self.manners(player).model_copy(update=fields))
        self.keep("manners", player.key, manners.model_dump())

    def keep(self, section: str, key: str, value: object) -> None:
        """Writes a record in the background."""

        async def write(records: Records) -> None:
            try:
                await records.put(section, key, value)
            except MudError as error:
                log.error("A record of %s was not saved: %s", section, error)

        if self.records:
            self._writes.add(task := asyncio.create_task(write(self.records)))
            task.add_done_callback(self._writes.discard)

    async def flush(self) -> None:
        await asyncio.gather(*self._writes)

    def ignores(self, listener: Player, speaker: Player) -> bool:
        return speaker.key in self.manners(listener).ignored

    def may_watch(self, watcher: Player, watched: Player) -> bool:
        return self.manners(watched).watchable and not self.ignores(watched, watcher)

    def send_away_watchers(self, watched: Player) -> None:
        """Those who may no longer watch."""
        for watcher in list(self.table.players.values()):
            if watcher is not watched and watcher.eyes == watched.key and not self.may_watch(watcher, watched):
                self.table.stop_watching(watcher)

    def named(self, name: str) -> Player:
        """A player who is here now, by name or unambiguous prefix. Accents may be left off."""
        players, wanted = self.table.players, fold(name)
        matches = [wanted] if wanted in players else [key for key in players if wanted and key.startswith(wanted)]
        matches = matches or [key for key in players if wanted and unaccented(key).startswith(wanted)]
        if len(matches) > 1:
            raise Refusal(f"That could be {players[matches[0]].name} or {players[matches[1]].name}. Type more of it.")
        if not matches:
            nearest = suggest(name, [player.name for player in players.values()])
            raise Refusal(f'Nobody here is called "{name[:40]}".{nearest}' if name else "Who?")
        return players[matches[0]]

    def speak(self, speaker: Player, listeners: Iterable[Player], channel: str, theirs: str, own: str) -> None:
        if terms := self.muted(speaker):
            raise Refusal(f"You are muted {terms}.")
        message = [Message(theirs, "speech")]
        for listener in listeners:
            if listener is not speaker and not self.ignores(listener, speaker):
                listener.face.tell(message)
                self.on_chat(listener, channel, speaker.name, theirs)
                listener.face.draw()
        speaker.tell(Message(own, "speech"))
        self.on_chat(speaker, channel, speaker.name, own)

    def beside(self, player: Player) -> list[Player]:
        """Those in the same zone."""
        present = self.table.sim.roster.present
        scope = present[player.key].scope if player.key in present else None
        return [other for key, other in self.table.players.items() if key in present and present[key].scope == scope]


_DEFAULT = Manners()


def commons_of(player: Player) -> Commons:
    return player.table.service(Commons)


def notify(player: Player, text: str) -> None:
    player.tell(Message(text, "good"))
    player.face.draw()


def on_a_server(player: Player) -> bool:
    roster = player.table.sim.roster
    return roster.begun and roster.world.shared
