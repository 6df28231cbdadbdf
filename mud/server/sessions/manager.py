"""The SessionManager, which is all that the gateway sees of the server."""

from collections.abc import Mapping

from mud.core.errors import MudError
from mud.link.interfaces import ClientLink
from mud.link.values import ConnectionEvent
from mud.server.accounts.authenticator import WrongPassword
from mud.server.sessions.services import SessionServices
from mud.server.sessions.session import ClientSession
from mud.server.tasks import public_message
from mud.store.records import DamagedRecord


class SessionManager:
    """The server's `ServerLink`. It opens a session for each client, and answers what is asked before there is one."""

    def __init__(self, services: SessionServices) -> None:
        self.sessions: set[ClientSession] = set()
        self._services = services

    def open_session(self, client: ClientLink, account: str | None) -> ClientSession:
        session = ClientSession(client, self._services, account, on_end=self.sessions.discard)
        self.sessions.add(session)
        return session

    def end_all(self, farewell: str) -> None:
        for session in list(self.sessions):
            session.end(farewell)

    async def has_account(self, name: str) -> bool:
        try:
            return await self._services.accounts.find(name) is not None
        except DamagedRecord:
            return True

    async def log_in(self, name: str, password: str, address: str) -> str | None:
        try:
            return (await self._services.authenticator.login(name, password, address)).name
        except WrongPassword:
            return None
        except MudError as error:
            raise MudError(public_message(error)) from None

    def address_ban(self, address: str) -> str | None:
        ban = self._services.moderation.find("bans", address)
        return str(ban) if ban else None

    def listing(self) -> Mapping[str, str]:
        return self._services.status.mssp_variables()

    def count_connection(self, event: ConnectionEvent) -> None:
        self._services.status.connections[event] += 1
