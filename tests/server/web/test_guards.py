"""What keeps the web port safe in public: origins, headers, proxies, HTTPS and the limits."""

import re
import socket
import ssl
import subprocess
import sys
from contextlib import suppress

import pytest

from mud.core.errors import MudError
from mud.gateway import gateway
from mud.gateway.web.guards import forwarded_address
from mud.gateway.web.protocol import MALFORMED
from mud.link.settings import GatewaySettings
from mud.view.messages import Message
from tests.server.rig import PASSWORD, TIMEOUT, eventually
from tests.server.test_clients import certify
from tests.server.web_client import BINARY, TEXT, Refused, WebClient
from tests.support import ENVIRONMENT, ROOT, program


def address_of(game, name):
    return game.call(lambda: game.server.host.players[name].frontend.client.address)


def trusting(certificate):
    context = ssl.create_default_context(cafile=certificate)
    context.check_hostname = False
    return context


def test_another_site_can_neither_post_a_form_nor_open_the_socket(site):
    game = site()
    ada = game.browser().register("Ada")
    port = ada.port
    foreign = [{"Origin": each} for each in ("", "null", "http://evil.test", f"http://127.0.0.1:{port}0")]
    rebound = {"Origin": f"http://evil.test:{port}", "Host": f"evil.test:{port}"}  # Its name points at this machine.
    for headers in [*foreign, rebound]:
        page = game.browser(headers=ada.headers | headers)
        assert page.post("/logout").status == page.post("/login", username="Ada", password=PASSWORD).status == 403
        with pytest.raises(Refused, match="403"):
            page.open_socket()
    ada.connect()


def test_the_settings_may_name_the_origins(site):
    game = site(web={"origins": ["https://Play.example.org"]})
    assert game.browser().post("/logout").status == 403
    assert game.browser(headers={"Origin": "https://play.example.org"}).post("/logout").status == 204


def test_every_answer_is_fenced_and_the_page_names_no_other_host(site):
    page = site().browser()
    files = re.findall(r'"(/static/[^"]+)"', page.request("GET", "/").text)
    assert len(files) > 3
    for path, status in [("/", 200), ("/front", 200), ("/static/../site.py", 404), *((each, 200) for each in files)]:
        answer = page.request("GET", path)
        policy = answer.headers["Content-Security-Policy"]
        assert answer.status == status and "default-src 'none'" in policy and "unsafe" not in policy
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", answer.text)


@pytest.mark.parametrize(
    ("headers", "client"),
    [
        ([], None),
        (["203.0.113.9"], "203.0.113.9"),
        (["198.51.100.1, 203.0.113.9"], "203.0.113.9"),
        (["not an address", "203.0.113.9, 10.0.0.2"], "203.0.113.9"),
    ],
)
def test_the_client_is_the_last_address_that_is_no_proxy(headers, client):
    assert forwarded_address(headers, ["10.0.0.0/24"]) == client


@pytest.mark.parametrize(("proxies", "believed"), [([], "127.0.0.1"), (["127.0.0.1"], "203.0.113.9")])
def test_a_forwarded_address_is_believed_only_from_a_named_proxy(site, proxies, believed):
    game = site(web={"proxies": proxies})
    game.browser(headers={"X-Forwarded-For": "203.0.113.9"}).register("Ada").connect()
    assert address_of(game, "ada") == believed


def test_https_uses_the_certificate_of_tls(site, tmp_path):
    game = site(tls=certify(certificate := tmp_path / "cert.pem", "localhost"))
    ada = game.browser(tls=trusting(certificate))
    cookie = ada.post("/register", username="Ada", password=PASSWORD).headers["Set-Cookie"]
    assert cookie.startswith("__Host-") and "Secure" in cookie
    ada.connect().ask("where", "You are at")
    with pytest.raises(OSError):
        game.browser().front()


@pytest.mark.skipif(sys.platform != "linux", reason="its client comes from 127.0.0.2")
def test_the_manual_s_nginx_example_works(site, tmp_path):
    nginx, manual = program("nginx"), (ROOT / "docs/browser.md").read_text()
    game, files = site(web={"proxies": ["127.0.0.1"]}), certify(tmp_path / "cert.pem", "localhost")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    example = re.search(r"(?s)```nginx\n(.*?)```", manual)[1]
    for written, used in {
        "listen 443": f"listen 127.0.0.1:{port}",
        ":4080": f":{game.router.ports['web']}",
        "/etc/gloamdeep/fullchain.pem": files["certificate"],
        "/etc/gloamdeep/privkey.pem": files["key"],
    }.items():
        assert written in example
        example = example.replace(written, str(used))
    folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (config := tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {folders} {example} }}"
    )

    def is_up():
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", config, "-e", "stderr"]) as process:
        try:
            eventually(is_up)
            ada = WebClient(port, {"X-Forwarded-For": "203.0.113.9"}, trusting(files["certificate"]), "127.0.0.2")
            ada.register("Ada").connect().ask("where", "You are at")
            assert ada.headers["Cookie"].startswith("__Host-")
            assert address_of(game, "ada") == "127.0.0.2"
            ada.close()
        finally:
            process.kill()


def test_browsers_and_telnet_share_the_count_of_connections_and_the_bans(site):
    game = site(limits={"connections_per_address": 2})
    ada = game.browser().register("Ada")
    eventually(lambda: not game.router.open_connections)
    ada.connect()
    game.connect()
    answer = game.browser().request("GET", "/")
    assert answer.status == 503 and "already has 2 connections" in answer.text
    game.run(game.server.moderation.impose("bans", "127.0.0.1", "", by="host"))
    assert "banned" in ada.last_words()
    eventually(lambda: "Your address is banned" in game.browser().request("GET", "/").text)


def test_a_connection_that_never_begins_is_closed(site):
    game = site(limits={"login_seconds": 0.2})
    with socket.create_connection(("127.0.0.1", game.router.ports["web"]), TIMEOUT) as silent:
        silent.sendall(b"GET / HTTP/1.1\r\nHost: ")
        with suppress(ConnectionResetError):
            assert silent.recv(100) == b""


def test_a_bad_message_drops_its_sender_alone(site):
    game = site()
    ada, bob = game.browser().register("Ada"), game.browser().register("Bob").connect()
    for opcode, payload in [
        (TEXT, b"look"),
        (TEXT, b"[" * 5000),
        (TEXT, b'{"type": "view", "columns": 100000, "rows": 20}'),
        (TEXT, b'{"type": "key", "key": "\\u001b"}'),
        (TEXT, b'{"type": "line", "text": "\\ud800"}'),
        (BINARY, b"{}"),
    ]:
        ada.connect().send_frame(opcode, payload)
        assert ada.last_words() == MALFORMED
    ada.connect().line("a" * 9000)
    ada.last_words()
    assert ada.close_code == 1009  # The WebSocket protocol's own "message too big".
    bob.ask("where", "You are at")


def test_lines_are_limited_in_length_and_rate_and_a_flood_of_bytes_is_dropped(site):
    game = site(limits={"lines_per_second": 1, "input_bytes_per_second": 1000})
    ada = game.browser().register("Ada").connect(lines=True)
    ada.ask("say " + "a" * 1000, "over 1000 characters")
    for _ in range(20):
        ada.line("where")
    ada.expect("lines a second")
    with suppress(OSError):
        for _ in range(20):
            ada.line("a" * 900)
    assert "bytes a second" in ada.last_words()


@pytest.mark.parametrize(("limits", "lines"), [({"stalled_seconds": 0.1}, 1500), ({}, 3000)], ids=["time", "size"])
def test_a_browser_that_stops_reading_is_closed(site, limits, lines):
    game = site(limits=limits)
    game.browser().register("Slow").open_socket(receive_buffer=2048).send(type="view", columns=60, rows=20)
    slow = eventually(lambda: game.server.host.players.get("slow"))
    news = [Message(f"{number:100}") for number in range(lines)]

    def has_gone():
        game.call(lambda: slow.frontend.client.show(news))
        return not game.server.host.players

    eventually(has_gone)
    assert "stopped reading" in (game.data / "server.log").read_text()


def test_without_its_extra_the_page_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(gateway, "find_spec", lambda name: None)
    with pytest.raises(MudError, match=r"`web` extra.*pip install"):
        gateway.Gateway(GatewaySettings(web={}), tmp_path)


def test_a_server_without_the_page_does_not_load_aiohttp():
    code = "import sys, mud.cli.main, mud.cli.processes.in_process; sys.exit('aiohttp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT).returncode == 0
