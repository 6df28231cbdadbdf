"""The `board` and `news` commands, and where the board is."""

import logging
from collections.abc import Collection
from functools import partial

from mud.content.catalog import Catalog
from mud.core.errors import Refusal
from mud.core.text import fold
from mud.host.player import HostCommand, Player
from mud.host.social.chat import chat_of
from mud.link.codec import message
from mud.link.control_messages import DIRECTORY
from mud.rules.areas import Area
from mud.rules.campaign import campaign, game_words
from mud.server.accounts.accounts import Role
from mud.server.accounts.moderation import Moderation
from mud.server.cluster.peers import Peers
from mud.server.post import notices
from mud.server.post.listing import ListedText, Listing, checked_text, parse_numbered
from mud.server.post.notices import BOARD, MAX_NOTICE, NEWS, NoticeSection, PinnedNotice
from mud.server.post.office import PinNotice
from mud.server.tasks import BackgroundTasks
from mud.store.records import Records
from mud.view.menus.menu import ShowMenu

log = logging.getLogger("mud.staff")

_TITLES = {BOARD: "The notice board", NEWS: "News"}
_EMPTY = {BOARD: "The notice board is bare.", NEWS: "There is no news."}
_ADVICE = {BOARD: "To pin up a notice: board post TEXT", NEWS: "To add to it: news post TEXT"}


@message("news_posted")
class NewsPosted:
    """Has each realm tell its players of an item of news."""

    text: str


def board_room(catalog: Catalog) -> str | None:
    """Return the name of a room that has the notice board, that of the game's start if it has one."""
    areas = sorted(catalog.all(Area).values(), key=lambda area: area.id != campaign(catalog).start)
    return next((room.name for area in areas for room in area.rooms.values() if room.notice_board), None)


def visible_notices(found: dict[str, PinnedNotice], ignored: Collection[str]) -> dict[str, PinnedNotice]:
    return {key: notice for key, notice in found.items() if fold(notice.author) not in ignored}


class NoticeCommand:
    """Lists, shows, adds to and takes from the board or the news. Only admins may change the news."""

    def __init__(
        self, section: NoticeSection, peers: Peers, records: Records, moderation: Moderation, tasks: BackgroundTasks
    ) -> None:
        self._section, self._peers, self._records = section, peers, records
        self._moderation, self._tasks = moderation, tasks
        self._listing = Listing(section, self._load)
        command = partial(HostCommand, run=self._start, topic="talking", whole_line=True, since=(0, 1, 1))
        if section == NEWS:
            self.command = command(NEWS, "[NUMBER]", "Read the news from the host.", urgent=True)
        else:
            self.command = command(
                BOARD, "[post TEXT | NUMBER [delete]]", "Read the notice board, or pin up or take down a notice."
            )

    def _start(self, player: Player, rest: str) -> None:
        if self._section == BOARD and not self._is_admin(player):
            _check_at_board(player)
        self._tasks.answer_in_turn(player, self._run(player, rest))

    async def _run(self, player: Player, rest: str) -> str | ShowMenu:
        word, _, text = rest.partition(" ")
        if not rest:
            return await self._list(player)
        if word.casefold() == "post":
            return await self._post(player, text)
        if not (typed := parse_numbered(rest, "delete")):
            raise Refusal(f"Type: {self.command.name} {self.command.usage}")
        if typed.verb == "read":
            return await self._listing.read(player, typed.number)
        row = self._listing.row(player, typed.number)
        if fold(row.author) != player.key:
            self._require_admin(player, f"{self._section} delete, of {row.author or 'the host'}: {row.lines[0]}")
        await self._records.delete(self._section, row.key)
        self._listing.note_removed(player, row)
        return "It is taken down."

    async def _list(self, player: Player) -> str | ShowMenu:
        advice = _ADVICE[self._section] if self._section == BOARD or self._is_admin(player) else ""
        if not await self._listing.refresh(player):
            return f"{_EMPTY[self._section]} {advice}".strip()
        return self._listing.menu(player, _TITLES[self._section], advice)

    async def _post(self, player: Player, typed: str) -> str:
        text = checked_text(typed, MAX_NOTICE, f"{self._section} post TEXT")
        if self._section == NEWS:
            self._require_admin(player, f"news post {text}")
        await self._peers.ask(DIRECTORY, PinNotice(self._section, player.name, text))
        if self._section == BOARD:
            return "Your notice is pinned up."
        self._peers.tell_all(NewsPosted(text))
        return "The news is posted."

    async def _load(self, player: Player) -> list[ListedText]:
        """Return the rows, and note that the player has seen them all."""
        section, ignored = self._section, chat_of(player).preferences(player).ignored
        found = visible_notices(await notices.read_notices(self._records, section), ignored)
        seen = await notices.read_up_to(self._records, player.name, section)
        if (newest := max(found, default="")) > seen:
            await notices.mark_read_up_to(self._records, player.name, section, newest)
        rows = []
        for key, each in found.items():
            author = each.author
            is_own, title = fold(author) == player.key, f"From {author}" if author else "News"
            hint = f"To take it down: {section} NUMBER delete" if is_own or self._is_admin(player) else ""
            rows.append(ListedText(key, author, author, title, [each.text], each.when, key > seen and not is_own, hint))
        return rows

    def _is_admin(self, player: Player) -> bool:
        return self._moderation.role(player.name) >= Role.ADMIN

    def _require_admin(self, player: Player, deed: str) -> None:
        """Refuse anyone else, and log what an admin does."""
        if not self._is_admin(player):
            raise Refusal("Only an admin can change the news." if self._section == NEWS else "That one is not yours.")
        log.info("%s: %s", player.name, deed)


def _check_at_board(player: Player) -> None:
    """Refuse a player who is not in a room with the board. In a game that has no such room, any safe place will do."""
    catalog, view = player.host.sim.catalog, player.own_view
    room = board_room(catalog)
    if not view or not (view.room and view.room.notice_board if room else view.place.safe):
        where = room or f"the {game_words(catalog).haven}"
        raise Refusal(f"The notice board is in {where}. Go there to read it.")
