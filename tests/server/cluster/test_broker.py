"""Realms and gateways as real processes, on a real nats-server."""

import asyncio
import re
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from mud.cli.benches.rigs.processes import family, has_proc
from mud.core.errors import MudError
from mud.link.nats_bus import open_bus
from mud.link.settings import Broker
from tests.server.rig import PASSWORD, TIMEOUT, Client, eventually, serving
from tests.server.test_clients import certify
from tests.server.test_restart import BACK, admin, has_ended
from tests.support import ENVIRONMENT, MUD, ROOT, mud, program

pytestmark = pytest.mark.skipif(not has_proc(), reason="it finds processes in /proc")


@contextmanager
def running(*command, folder=None):
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, env=ENVIRONMENT, cwd=folder
    ) as it:
        try:
            yield it
        finally:
            it.kill()


@contextmanager
def broker(folder, settings=""):
    """Yields the port of a broker on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nats.conf").write_text(settings)
    options = ["-c", "nats.conf", "-a", "127.0.0.1", "-p", port, "-l", "nats.log"]
    with running(program("nats-server"), *options, folder=folder):
        eventually(lambda: (folder / "nats.log").exists() and "Server is ready" in (folder / "nats.log").read_text())
        yield port


def connect(**settings):
    async def once():
        async with open_bus(Broker(**settings), "test"):
            pass

    asyncio.run(once())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"url": "nats://ada:sesame@127.0.0.1"}, "no password or token"),
        ({"url": "localhost:4222"}, "is like nats://"),
        ({"url": "nats://127.0.0.1:port"}, "is like nats://"),
        ({"url": "nats://broker.invalid", "token": "sesame"}, "start with tls://"),
        ({"url": "tls://broker.invalid"}, "must give a token"),
    ],
)
def test_an_unsafe_address_is_refused_before_any_connection(settings, words):
    with pytest.raises(MudError, match=words) as error:
        Broker(**settings).check()
    assert "sesame" not in str(error.value)


def test_a_broker_that_is_open_or_has_no_tls_or_wants_another_token_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(Broker, "is_local", False)
    files = certify(tmp_path / "cert.pem", "localhost")
    tls = 'tls { cert_file: "../cert.pem", key_file: "../cert.key" }\n'
    for number, (settings, words) in enumerate(
        [(tls, "lets anyone in"), (tls + "authorization { token: other }", "Authorization"), ("", "secure|tls|TLS")]
    ):
        (folder := tmp_path / str(number)).mkdir()
        with broker(folder, settings) as port, pytest.raises(MudError, match=words):
            connect(url=f"tls://localhost:{port}", token="sesame", authority=files["certificate"])


def test_the_private_broker_needs_its_secret_and_ends_with_the_server(tmp_path):
    program("nats-server")
    with serving(tmp_path / "data", "--realms", 2) as process:
        pids = family(process.pid)
        [nats] = [pid for pid in pids if Path(f"/proc/{pid}/comm").read_text() == "nats-server\n"]
        environment = Path(f"/proc/{nats}/environ").read_text()
        secret = re.search("BROKER_SECRET=(\\w+)", environment)[1]
        commands = "".join(Path(f"/proc/{pid}/cmdline").read_text() for pid in pids)
        url = f"nats://127.0.0.1:{re.search(r'nats-server.([0-9]+)', commands)[1]}"
        assert secret not in commands
        connect(url=url, token=secret)
        for token in (None, "$GLOAMDEEP_BROKER_SECRET"):
            with pytest.raises(MudError, match="Authorization"):
                connect(url=url, token=token)
    eventually(lambda: all(map(has_ended, pids)))


def test_with_no_broker_to_run_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)
    assert "apt install nats-server" in mud("serve", "--realms", 2, "--data", tmp_path / "data").stderr
    assert "--broker" in mud("realm", 2, "--data", tmp_path / "data").stderr
    assert not (tmp_path / "data").exists()


@pytest.mark.slow
def test_the_manual_s_three_machines_run_as_three_folders(tmp_path):
    manual = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    nats_settings = re.search(r"(?s)```conf\n(# nats.conf.*?)```", manual)[1]
    settings = re.search(r"(?s)```toml\n(# cluster.toml.*?)```", manual)[1]
    certify(tmp_path / "broker.pem", "localhost")
    with ExitStack() as stack:
        port = stack.enter_context(broker(tmp_path, nats_settings))
        settings = settings.replace("one.example.org:4222", f"localhost:{port}").replace("0.0.0.0", "127.0.0.1")
        (config := tmp_path / "cluster.toml").write_text(settings)
        one = stack.enter_context(serving(tmp_path / "one", "--config", config))
        two = stack.enter_context(running(*MUD, "realm", 2, "--config", config, "--data", tmp_path / "two"))
        three = stack.enter_context(
            running(*MUD, "gateway", "--port", 0, "--config", config, "--data", tmp_path / "three")
        )
        assert two.stdout.readline() == "realm 2 is running\n"
        three.port = int(three.stdout.readline().rpartition(":")[2])
        second = mud("serve", "--port", 0, "--config", config, "--data", tmp_path / "four", LANG="C.UTF-8")
        assert "Realm 1 is refused: it is already running" in second.stderr

        ada, bob = admin(one, tmp_path / "one"), Client(three.port)
        bob.ask(f"create Bob {PASSWORD}", "Exits:")
        bob.ask("realm 2", "(?s)Exits:.*> ")
        ada.send("tell Bob hello\r\n")
        bob.expect("hello")
        ada.send("restart now\r\n")
        ada.expect(BACK), bob.expect(BACK)
        bob.ask("realm", "You are in realm 2")
        ada.send("shutdown now\r\n")
        assert "shutting down" in bob.last_words()
        assert [each.wait(TIMEOUT) for each in (one, two, three)] == [0, 0, 0]
