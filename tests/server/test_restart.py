"""The real processes of `mud serve`: restarts, crashes, and new versions that work or do not."""

import gzip
import os
import re
import signal
import socket
import sqlite3
import ssl
import urllib.request
from contextlib import closing
from pathlib import Path

import pytest

from mud.cli.benches.rigs.processes import children, family, has_proc
from mud.cli.processes import supervisor
from mud.core.errors import MudError
from mud.link.codec import LINK_VERSION
from mud.store.migrate import MIGRATIONS
from tests.server import rig
from tests.server.rig import PASSWORD, TIMEOUT, Client, eventually, serving
from tests.server.test_clients import Window, certify
from tests.support import ENVIRONMENT, ROOT, mud

pytestmark = pytest.mark.skipif(not has_proc(), reason="it finds the realm's process in /proc")
BACK = r"(?s)The world is back.*> "


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Stands for installing a new version: its code is run by each Python that starts from then on."""
    (folder := tmp_path / "site").mkdir()
    paths = {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT)])}
    monkeypatch.setattr(rig, "ENVIRONMENT", ENVIRONMENT | paths)

    def install(code):
        (folder / "new").write_text(code)
        (folder / "new").replace(folder / "sitecustomize.py")

    return install


def place(client):
    return re.search(r"You are at .*\)", client.ask("where", r"You are at .*\)"))[0]


def admin(process, data):
    ada = Client(process.port)
    ada.ask(f"create Ada {PASSWORD}", "Exits:")
    assert mud("account", "role", "Ada", "admin", "--data", data).returncode == 0
    ada.expect("Your role is now")
    return ada


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_telnet_tls_and_ssh_players_stay_through_a_restart_and_a_kill(tmp_path):
    files, config, data = certify(tmp_path / "cert.pem", "localhost"), tmp_path / "server.toml", tmp_path / "data"
    listeners = (
        f'[ssh]\nport = 0\n[metrics]\nport = 0\n[tls]\nport = 0\ncertificate = "cert.pem"\nkey = "{files["key"]}"'
    )
    config.write_text(listeners)
    with serving(data, "--seed", 1, "--config", config) as process:
        ports = {name: int(port) for name, port in (re.split(" on .*:", process.stdout.readline()) for _ in range(3))}
        ada, bob, lurker = admin(process, data), Client(ports["TLS"]), Client(process.port)
        context = ssl.create_default_context(cafile=files["certificate"])
        bob.socket = context.wrap_socket(bob.socket, server_hostname="localhost")
        bob.ask(f"create Bob {PASSWORD}", "Exits:")
        options = [f"-oUserKnownHostsFile={os.devnull}", "-oStrictHostKeyChecking=no", "-oIdentityAgent=none"]
        cyd = Window(tmp_path, "ssh", "-F", os.devnull, *options, "-p", ports["SSH"], "new@127.0.0.1")
        cyd.sees("Name>")
        cyd.send(f"create Cyd {PASSWORD}\r")
        cyd.sees("@")
        ada.ask("restart 500", "restarts in 8 minutes")
        ada.ask("shutdown cancel", "No shutdown is under way")
        ada.ask("restart cancel", "The restart is called off")
        bob.ask("down", "depth 1|Lampworks")
        bob.ask("rest")
        places = place(ada), place(bob)

        def steps():
            with urllib.request.urlopen(f"http://127.0.0.1:{ports['metrics']}/metrics", timeout=TIMEOUT) as page:
                text = page.read().decode()
            assert 'gloamdeep_process_memory_bytes{process="realm 1"}' in text
            return float(re.search(r"(?m)^gloamdeep_steps_total (.*)", text)[1])

        steps_before = steps()
        config.write_text(f'name = "The New Lantern"\n{listeners}\n[limits]\nconnections = 5')
        for interrupt, notice in [
            (lambda: ada.send("restart now\r\n"), "The world is restarting"),
            (lambda: os.kill(children(process.pid)[0], signal.SIGKILL), "stopped unexpectedly"),
        ]:
            interrupt()
            ada.expect(notice), bob.expect(notice), cyd.sees(notice)
            ada.ask("east", "not sent")
            ada.send("wes")
            cyd.send("?")
            ada.expect(BACK)
            assert "No blow can land on you" in bob.expect(BACK)
            cyd.sees(f"(?s)\\A(?!.*{notice}).*Health.*The world is back")
            assert (place(ada), place(bob)) == places
            lurker.expect("(?s)start again.*The New Lantern.*Name> ")
        assert steps() > steps_before
        fifth, sixth = Client(process.port), Client(process.port)
        fifth.expect("Name> ")
        assert "The server is full" in sixth.last_words()
        pids = family(process.pid)
        cyd.child.close(force=True)
    eventually(lambda: all(map(has_ended, pids)))


@pytest.mark.slow
def test_a_version_that_will_not_start_leaves_the_save_and_is_tried_until_it_does(tmp_path, install):
    (new := tmp_path / "migrations").mkdir()
    for file in MIGRATIONS.glob("0*"):
        (new / file.name).write_bytes(file.read_bytes())
    old_format = len(list(new.iterdir()))
    (new / f"{old_format + 1:04}_more.sql").write_text("CREATE TABLE more (x);")
    migrates = f"""
import pathlib, mud.core.bundled as bundled
real = bundled.bundled_folder
bundled.bundled_folder = lambda name: pathlib.Path({str(new)!r}) if name == "migrations" else real(name)
"""
    fails = """
import mud.server.server as module
async def prepare(*_): raise KeyError("no such lamp")
module.Server.prepare = prepare
"""

    def saved_format():
        with closing(sqlite3.connect(data / "server.db")) as db:
            return db.execute("PRAGMA user_version").fetchone()[0]

    def log():
        return (data / "server.log").read_text()

    with serving(data := tmp_path / "data") as process:
        ada = admin(process, data)
        before = place(ada)
        install(migrates + fails)
        ada.ask("restart now", "can't start just now")
        install("import mud.link.codec as codec; codec.LINK_VERSION += 1")
        eventually(lambda: f"Realm 1 speaks version {LINK_VERSION + 1}" in log())
        assert (saved_format(), list(data.glob("backups/*format*"))) == (old_format, [])
        assert re.search(r"(?s)again in 1 s.*KeyError: 'no such lamp'.*again in 2 s", log())
        install(migrates)
        ada.expect(BACK)
        assert (place(ada), saved_format()) == (before, old_format + 1)
        ada.send("shutdown now\r\n")
        assert "shutting down" in ada.last_words()
        assert process.wait(TIMEOUT) == 0


def test_a_released_save_whose_start_is_refused_stays_in_its_format(host, tmp_path):
    (tmp_path / "data").mkdir()
    (save := tmp_path / "data" / "server.db").write_bytes(
        gzip.decompress((ROOT / "tests/archive/format-1/server.db.gz").read_bytes())
    )
    with pytest.raises(MudError, match="has the seed"):
        host(seed="another")
    with closing(sqlite3.connect(save)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
    game = host(seed=None)
    assert game.run(game.server.accounts.names())


@pytest.mark.slow
def test_a_realm_that_hangs_is_killed_and_started_again(tmp_path, install):
    install(f"import {supervisor.__name__} as s; s.PING_SECONDS, s.HUNG_SECONDS = 0.1, 2")
    with serving(data := tmp_path / "data") as process:
        ada = Client(process.port)
        ada.ask(f"create Ada {PASSWORD}", "Exits:")
        os.kill(children(process.pid)[0], signal.SIGSTOP)
        ada.expect(BACK)
    assert "It answered nothing for 2 seconds" in (data / "server.log").read_text()


def test_a_first_start_that_fails_says_why_and_exits(tmp_path):
    result = mud("serve", "--port", 0, "--data", tmp_path / "data", "--world", tmp_path / "nowhere", LANG="C.UTF-8")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "nowhere" in result.stderr
    assert not (tmp_path / "data").exists()


def test_new_settings_move_a_port_and_keep_one_that_cannot_move(game, caplog):
    ada, old_port = game.player("Ada"), game.port
    with socket.create_server(("127.0.0.1", 0)) as taken:
        moved = game.gateway.settings.model_copy(update={"port": taken.getsockname()[1]})
        game.run(game.gateway.apply(moved))
    assert "already in use" in caplog.text
    assert game.router.ports["telnet"] == old_port
    game.run(game.gateway.apply(moved))
    game.port = game.router.ports["telnet"]
    assert game.port == moved.port
    game.player("Bob").ask("say hello")
    ada.expect("hello")


def test_the_gateway_s_process_loads_no_library_of_the_game_or_of_a_listener_that_is_off(tmp_path):
    with serving(tmp_path / "data") as process:
        Client(process.port).ask(f"create Ada {PASSWORD}", "Exits:")
        gateway, realm = (Path(f"/proc/{pid}/maps").read_text() for pid in family(process.pid))
    assert "numpy" in realm
    assert re.findall("numpy|tcod|sqlite|aiohttp|cryptography", gateway) == []
