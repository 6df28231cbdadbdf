"""The SessionManager, which is all that the gateways see of a realm."""

from functools import partial

from mud.host.dispatch.scheduler import WorkBudget
from mud.link import session_messages as messages
from mud.link.batcher import Batcher
from mud.link.control_messages import Bulletin, GatewayFigures, GetFigures, GoingDown, HasAccount, LogIn, RealmFigures
from mud.link.process_link import ProcessLink
from mud.link.values import ClientInput, KeyPress, TerminalInfo, TypedLine
from mud.link.web_messages import VISIT_NOTE
from mud.server.accounts.authenticator import WrongPassword
from mud.server.frontend.output import PendingOutput, output_batcher
from mud.server.frontend.remote_client import RemoteClient
from mud.server.sessions.services import SessionServices
from mud.server.sessions.session import ClientSession
from mud.server.sessions.visitor import VISITORS_BURST_SECONDS, VISITORS_SHARE, VisitorSession
from mud.server.tasks import guarded
from mud.store.records import DamagedRecord


class SessionManager:
    """The links from gateways, and a session for each of their clients."""

    def __init__(self, services: SessionServices) -> None:
        self._services = services
        self._links: dict[str, ProcessLink] = {}  # By the gateway's node.
        self._sessions: dict[ProcessLink, dict[int, ClientSession | VisitorSession]] = {}
        self._visitors_budget = WorkBudget(VISITORS_SHARE, VISITORS_BURST_SECONDS)
        self._bulletin = Bulletin()
        self._player_count = 0
        self._is_closed = False
        handlers = services.peers.handlers
        handlers.answer(HasAccount, self._has_account)
        handlers.answer(LogIn, self._log_in)
        handlers.answer(GetFigures, self._get_figures)
        services.moderation.on_refresh.append(self._publish_bulletin)
        services.host.after_step.append(lambda step: self._note_player_count())

    @property
    def sessions(self) -> list[ClientSession]:
        every = (session for sessions in self._sessions.values() for session in sessions.values())
        return [session for session in every if isinstance(session, ClientSession)]

    def add_gateway(self, link: ProcessLink, node: str) -> None:
        if self._is_closed:
            link.close()
            return
        if old := self._links.get(node):  # That gateway has given it up.
            old.close()
        self._publish_bulletin()
        self._links[node], self._sessions[link] = link, {}
        link.on_message = partial(self._receive, output_batcher(link), node)
        link.on_close.append(partial(self._lose_gateway, node))
        link.send(self._bulletin)

    def close(self, notice: GoingDown, farewell: str, *, of: ProcessLink | None = None) -> None:
        """Close every link. Sessions are ended if the notice is `for_good`, or they are `of` that link. Others wait."""
        self._is_closed = True
        for link, sessions in list(self._sessions.items()):
            if notice.for_good or link is of:
                for session in list(sessions.values()):
                    session.end(farewell)
            link.send(notice)
            link.close()

    def _lose_gateway(self, node: str) -> None:
        self._services.status.gateways.pop(node, None)
        for session in list(self._sessions.pop(self._links.pop(node)).values()):
            session.release("Its gateway is out of reach, or the realm is stopping.")

    def _receive(self, batcher: Batcher[PendingOutput], node: str, value: object, number: int) -> None:
        link, host = batcher.link, self._services.host
        sessions = self._sessions[link]
        if session := sessions.get(number):
            guarded(session.client, host, _pass_to_session, session, value)
        elif isinstance(value, messages.LineBatch):
            for sender, text in value.lines:
                if session := sessions.get(sender):
                    session.client.finish_input(TypedLine(text))
                    guarded(session.client, host, session.input_arrived)
        elif isinstance(value, messages.OpenSession):
            client = RemoteClient(batcher, number, value)
            if ban := self._services.moderation.find("bans", client.address):  # The gateway may not have heard.
                client.close(f"Your address is banned {ban}.")
            elif VISIT_NOTE in client.claim.notes:
                on_end = partial(sessions.pop, number)
                sessions[number] = VisitorSession(client, self._services, self._visitors_budget, on_end)
            else:
                sessions[number] = ClientSession(client, self._services, on_end=partial(sessions.pop, number))
        elif isinstance(value, GatewayFigures):
            self._services.status.gateways[node] = value
        elif not number:
            link.handlers.tell(value)

    def _note_player_count(self) -> None:
        if (count := len(self._services.host.players)) != self._player_count:
            self._player_count = count
            self._publish_bulletin()

    def _publish_bulletin(self) -> None:
        if not self._services.peers.is_directory:
            return
        bans = self._services.moderation.sanctions["bans"]
        address_bans = {key: str(ban) for key, ban in bans.items() if "." in key or ":" in key}  # No name has those.
        if (bulletin := Bulletin(self._services.status.listing(), address_bans)) != self._bulletin:
            self._bulletin = bulletin
            for link in self._links.values():
                link.send(bulletin)

    async def _has_account(self, call: HasAccount) -> bool:
        try:
            return await self._services.accounts.find(call.name) is not None
        except DamagedRecord:
            return True

    async def _log_in(self, call: LogIn) -> str | None:
        try:
            return (await self._services.authenticator.login(call.name, call.password, call.address)).name
        except WrongPassword:
            return None

    async def _get_figures(self, call: GetFigures) -> RealmFigures:
        return self._services.status.figures(self._services.frames)


def _pass_to_session(session: ClientSession | VisitorSession, value: object) -> None:
    client = session.client
    match value:
        case messages.PressedKeys():
            client.finish_input(*map(KeyPress, value.keys))
            session.input_arrived()
        case messages.InputReady():
            client.finish_input()
            session.input_arrived()
        case _ if isinstance(value, ClientInput):
            client.add_input(value)
        case TerminalInfo():
            client.terminal = value
            session.terminal_changed()
        case messages.Congestion(congested):
            client.falling_behind = congested
            if not congested:
                session.output_drained()
        case messages.InputEnded():
            session.input_ended()
        case messages.SessionEnded(farewell):
            session.end(farewell)
