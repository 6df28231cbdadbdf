import http.client
import os
import re
import signal
import socket
import sys

import pytest

from mud.cli.benches.rigs.processes import children, has_proc
from mud.core.errors import MudError
from mud.server.settings import Limits, Settings, load_settings
from tests.server.rig import PASSWORD, TIMEOUT, Client, eventually, serving
from tests.support import ROOT, mud


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_sigterm_tells_the_players_saves_and_exits_0(tmp_path, host):
    with serving(tmp_path / "data", "--seed", 1) as process:
        ada = Client(process.port)
        ada.ask(f"create Ada {PASSWORD}", "Exits:")
        place = re.search(r"You are at .*\)", ada.ask("east; where", r"You are at .*\)"))[0]
        process.terminate()
        assert "shutting down" in ada.last_words()
        assert process.wait(30) == 0
        ada.socket.close()
    assert place in host().player("Ada", "connect").ask("where")


@pytest.mark.skipif(not has_proc(), reason="it finds the realm's process in /proc")
def test_a_server_whose_save_is_lost_does_not_say_that_heroes_are_saved(tmp_path):
    with serving(data := tmp_path / "data", "--seed", 1) as process:
        ada = Client(process.port)
        ada.ask(f"create Ada {PASSWORD}", "Exits:")
        [realm] = children(process.pid)
        os.kill(realm, signal.SIGSTOP)  # Or it might make the folder again first.
        data.rename(tmp_path / "elsewhere")
        data.touch()
        process.terminate()
        os.kill(realm, signal.SIGCONT)
        assert ada.last_words().rstrip().endswith("so your play may not be kept.")
        assert process.wait(30) == 1
        ada.socket.close()


def test_a_port_in_use_is_one_line_and_changes_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = mud("serve", "--port", port, "--data", tmp_path / "data")
    assert result.returncode == 1
    assert re.fullmatch(f"Port {port} is already in use.*\n", result.stderr)
    assert not (tmp_path / "data").exists()


def test_what_would_spoil_a_world_is_refused(host):
    game = host()
    game.player("Ada")
    with pytest.raises(MudError, match="in use"):
        host()
    game.stop()
    with pytest.raises(MudError, match="has the seed 1, not 2"):
        host(seed=2)
    with pytest.raises(MudError, match="holds real accounts"):
        host(load_test=True)


def test_a_load_test_stays_on_loopback_and_may_reuse_its_own_folder(host):
    with pytest.raises(MudError, match=r"refuses 0\.0\.0\.0"):
        Settings(host="0.0.0.0").for_load_test()
    for verb in ("create", "connect"):
        game = host(load_test=True, limits={"connections_per_address": 1})
        game.player("Ada", verb), game.player("Bob", verb)
        game.stop()


def test_a_data_folder_that_cannot_be_made_is_refused(host, tmp_path):
    (tmp_path / "data").write_text("")
    with pytest.raises(MudError, match="data"):
        host()


def test_metrics_and_backups(host):
    game = host(metrics={"port": 0}, backups={"keep": 2, "hours": 0.00001})
    game.player("Ada")

    def get(path):
        connection = http.client.HTTPConnection("127.0.0.1", game.router.ports["metrics"], timeout=30)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    status, body = get("/metrics")
    assert (status, get("/")[0]) == (200, 404)
    assert "# TYPE gloamdeep_players gauge\ngloamdeep_players 1.0\n" in body
    assert 'gloamdeep_connections_total{fate="accepted"} 1.0\n' in body
    eventually(lambda: len(list((game.data / "backups").glob("*.bak"))) == 2)


def test_settings_take_paths_from_their_own_folder(tmp_path):
    (file := tmp_path / "server.toml").write_text('worlds = ["pack"]\n[tls]\ncertificate = "cert.pem"\n')
    settings = load_settings(file)
    assert (settings.worlds, settings.tls.certificate) == ([tmp_path / "pack"], tmp_path / "cert.pem")
    assert settings.host == "127.0.0.1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\nprot = 4000", r'server\.toml:2: .*Did you mean "port"'),
        ("port = 70000", "65535"),
        ("port = true", "whole number"),
        ('host = " "', "host"),
        ("[limits]\nconnections = 0", r":2: limits\.connections"),
        ("[limits]\nlogin_seconds = nan", "login_seconds"),
        ("[tls]\nport = 1", '"certificate" is missing'),
    ],
)
def test_bad_settings_are_refused_by_line(tmp_path, text, words):
    (file := tmp_path / "server.toml").write_text(text)
    with pytest.raises(MudError, match=words):
        load_settings(file)


def test_the_manual_gives_every_setting_and_limit_with_its_default(tmp_path):
    manual = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")
    for name in Settings.model_fields:
        assert re.search(rf"`\[?{name}\]?`", manual)
    for name, value in Limits():
        assert f"| `{name}` | {value:g} |" in manual
    for example in re.findall(r"(?s)```toml\n(.*?)```", manual):
        (file := tmp_path / "server.toml").write_text(example)
        assert load_settings(file) != Settings()


def test_it_listens_on_the_ipv6_loopback(host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with socket.create_connection(("::1", host(host="::1").port), TIMEOUT) as client, client.makefile("rb") as lines:
        client.sendall(f"create Ada {PASSWORD}\r\n".encode())
        assert any(line.startswith(b"Exits:") for line in lines)
