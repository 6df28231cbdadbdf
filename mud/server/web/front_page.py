"""Tells a gateway what to show on the front page."""

from mud.dungeon.floors import plan_floor
from mud.host.social.presence import Presence
from mud.link.frame_differ import FrameDiffer
from mud.link.values import Frame
from mud.link.web_messages import FrontPage, GetBackdrop, GetFrontPage, HeroClass, ListedPlayer
from mud.rules.areas import starting_floor
from mud.rules.campaign import campaign
from mud.rules.kinds import Kind
from mud.rules.tiles import Tile
from mud.rules.zone import COMMON_WORLD
from mud.server.accounts.accounts import SHORTEST_PASSWORD
from mud.server.sessions.services import SessionServices
from mud.server.tasks import between_steps
from mud.sim.directives import class_by_number_or_name
from mud.view.messages import capital
from mud.view.screen.page.backdrop import draw_backdrop

MAX_LISTED = 40


class FrontPageSource:
    """The directory's answers about the front page."""

    def __init__(self, services: SessionServices) -> None:
        self._services, self._sim = services, services.host.sim
        services.peers.handlers.answer(GetFrontPage, self._describe)
        services.peers.handlers.answer(GetBackdrop, self._draw_backdrop)

    async def _describe(self, call: GetFrontPage) -> FrontPage:
        services, settings = self._services, self._services.settings
        await between_steps(services.host)
        catalog, game = self._sim.catalog, campaign(self._sim.catalog)
        online = sorted(services.host.service(Presence).everyone(), key=lambda each: not each.allows_visitors)
        classes = catalog.section(Kind, "class")
        return FrontPage(
            name=services.status.name,
            motto=game.motto,
            premise=game.premise,
            welcome=settings.welcome,
            contact=settings.contact,
            lanterns=game.lanterns,
            registration=settings.registration,
            shortest_password=SHORTEST_PASSWORD,
            classes=tuple(HeroClass(kind.id, capital(kind.name), kind.description, kind.colour) for kind in classes),
            default_class=class_by_number_or_name(catalog, "").id,
            players=tuple(ListedPlayer(each.name, each.about, each.allows_visitors) for each in online[:MAX_LISTED]),
            player_count=len(online),
        )

    async def _draw_backdrop(self, call: GetBackdrop) -> Frame | None:
        """Draw the start as a new hero finds it. One that has to be explored is not given away."""
        await between_steps(self._services.host)
        catalog = self._sim.catalog
        if not (floor := starting_floor(catalog)).area.is_safe:
            return None
        plan = plan_floor(catalog, self._sim.roster.instances[COMMON_WORLD].seed, floor)
        tiles = [catalog.get(Tile, each) for each in plan.palette]
        kinds = {spawn.cell: catalog.get(Kind, spawn.kind) for spawn in plan.spawns}
        people = {cell: kind for cell, kind in kinds.items() if kind.section == "person"}
        return FrameDiffer().diff(draw_backdrop(plan.cells, tiles, people, plan.start))
