import pytest

from tests.server.web_client import WebClient


@pytest.fixture
def site(host):
    """Starts servers that have the page on. Each has `browser`, which makes a scripted one."""
    browsers = []

    def start(web=None, **settings):
        game = host(web={"port": 0} | (web or {}), **settings)

        def browser(**options):
            browsers.append(WebClient(game.router.ports["web"], **options))
            return browsers[-1]

        game.browser = browser
        return game

    yield start
    for each in browsers:
        each.close()
