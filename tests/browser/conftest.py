import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server.conftest import host  # noqa: F401
from tests.server.rig import TIMEOUT
from tests.support import program

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}


@pytest.fixture(scope="module")  # Playwright holds this thread's event loop, which other modules need.
def chromium():
    path = program("chromium")
    expect.set_options(timeout=TIMEOUT * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def game(host):  # noqa: F811
    hosted = host(web={"port": 0})
    hosted.address = f"http://127.0.0.1:{hosted.router.ports['web']}"
    return hosted


@pytest.fixture
def visit(chromium):
    """Opens an address in a new browser. A test fails on a script's error, a breach of the policy, or another host."""
    contexts, faults = [], []

    def open_page(address, *, phone=False, before=lambda page: None, **options):
        contexts.append(chromium.new_context(reduced_motion="reduce", **(PHONE if phone else DESKTOP) | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        before(page)
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
