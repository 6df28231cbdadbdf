"""Answers a gateway's calls for the page's forms, by the same Authenticator as any other login."""

from mud.core.errors import MudError
from mud.core.text import fold
from mud.host.social.names import check_name
from mud.link.web_messages import CheckToken, RevokeToken, WebLogIn, WebRegister
from mud.server.accounts.profile import ProfileRecord
from mud.server.accounts.tokens import Tokens
from mud.server.sessions.services import SessionServices
from mud.sim.directives import class_by_number_or_name


class WebLogins:
    """The directory's side of logging in from a browser."""

    def __init__(self, services: SessionServices) -> None:
        self._services, self._tokens = services, Tokens(services.accounts)
        handlers = services.peers.handlers
        handlers.answer(WebLogIn, self._log_in)
        handlers.answer(WebRegister, self._register)
        handlers.answer(CheckToken, self._check_token)
        handlers.answer(RevokeToken, lambda call: self._tokens.revoke(call.token))

    async def _log_in(self, call: WebLogIn) -> str:
        services = self._services
        if not await services.accounts.find(call.name):  # The Authenticator's advice is what to type at a prompt.
            raise MudError("Nobody has that name. Check its spelling, or make a new hero.")
        return await self._tokens.issue(await services.authenticator.login(call.name, call.password, call.address))

    async def _register(self, call: WebRegister) -> str:
        services = self._services
        kind = class_by_number_or_name(services.host.sim.catalog, call.kind).id
        if await services.accounts.find(name := check_name(call.name)):
            raise MudError(f'The name "{name}" is taken. Choose another, or log in if it is yours.')
        account = await services.authenticator.register(name, call.password, call.address)
        profile = ProfileRecord(kind=kind, has_logged_in=False)
        await services.accounts.records.put("profiles", fold(account.name), profile.model_dump())
        return await self._tokens.issue(account)

    async def _check_token(self, call: CheckToken) -> str | None:
        account = await self._tokens.account_of(call.token)
        return account.name if account and not self._services.moderation.find("bans", account.name) else None
