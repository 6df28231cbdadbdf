"""The real programs that people connect with."""

import os
import re
import socket
import ssl
import subprocess
import sys
import time
from contextlib import suppress

import pyte
import pytest

from mud.core.errors import MudError
from mud.gateway.certificate import Certificate
from tests.server.rig import PASSWORD, TIMEOUT, eventually
from tests.support import ROOT, program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")


class Window:
    """A program in a pty, as its user sees it."""

    def __init__(self, home, name, *arguments):
        import pexpect

        environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.child = pexpect.spawn(program(name), list(map(str, arguments)), dimensions=(35, 100), env=environment)
        self.send, self.raw = self.child.send, b""
        self._screen = pyte.Screen(100, 35)
        self._stream = pyte.ByteStream(self._screen)

    def sees(self, pattern):
        import pexpect

        deadline = time.monotonic() + TIMEOUT
        while not re.search(pattern, shown := "\n".join(self._screen.display)):
            try:
                data = self.child.read_nonblocking(65536, max(0, deadline - time.monotonic()))
            except (pexpect.TIMEOUT, pexpect.EOF):
                pytest.fail(f"no {pattern!r} in:\n{shown}")
            self.raw += data
            self._stream.feed(data)


@pytest.fixture
def window(tmp_path):
    opened = []
    yield lambda *command: opened.append(Window(tmp_path, *command)) or opened[-1]
    for each in opened:
        each.child.close(force=True)


def test_telnet_plays_in_full_screen(game, window):
    bob, telnet = game.player("Bob"), window("telnet", "127.0.0.1", game.port)
    for prompt, answer in [("Name>", "\x03"), ("Name>", "José\r"), ("New password", f"{PASSWORD}\r")]:
        telnet.sees(prompt)
        telnet.send(answer)
    for prompt, answer in [("again>", PASSWORD), ("Class", ""), ("Do you use", "")]:
        telnet.sees(prompt)
        telnet.send(answer + "\r")
    telnet.sees("@")
    x, y = game.cell("José")
    telnet.send("\x1b[C")
    eventually(lambda: game.cell("José") == (x + 1, y))
    telnet.send("\rsay héllo\r")
    bob.expect('José says, "héllo"')
    telnet.child.setwinsize(10, 50)
    telnet.sees("Exits:")
    telnet.send("quit\r")
    telnet.sees("(?s)Saved.*closed")
    assert PASSWORD.encode() not in telnet.raw


def test_nc_plays_in_lines(game, window):
    nc = window("nc", "127.0.0.1", game.port)
    nc.send(f"create Ada {PASSWORD}\nwhere\n")
    nc.sees("(?s)Exits:.*You are at")
    assert b"\x1b" not in nc.raw


def test_the_tintin_mapper_follows_a_hero_down_the_stairs(game, window, tmp_path):
    mapper = ROOT / "examples/clients/mapper.tin"
    (script := tmp_path / "script.tin").write_text(f"#read {{{mapper}}}\n#session s 127.0.0.1 {game.port}\n")
    tintin = window("tt++", "-G", script)
    for prompt, answer in [("Name>", f"create Ada {PASSWORD}"), ("Exits:", "down"), ("go down the stairs", "where")]:
        tintin.sees(prompt)
        tintin.send(answer + "\r")
    tintin.sees("You are at")
    tintin.send("#map get roomexits way;#map at $way[u] {#map get roomname name};#showme ABOVE IS $name\r")
    tintin.sees("ABOVE IS Lantern's End")


def test_tintin_gets_lines_gmcp_and_two_hidden_passwords(game, window, tmp_path):
    game.player("Ada")
    (script := tmp_path / "script.tin").write_text(
        r"""#event {IAC WILL GMCP} {#send {\xFF\xFD\xC9\}}
        #event {IAC SB GMCP Char.Vitals IAC SE} {#showme VITALS %0}
        """
        f"#session s 127.0.0.1 {game.port}\n"
    )
    tintin = window("tt++", "-G", script)
    for prompt, answer in [("Name>", "Ada"), ("Password>", PASSWORD), (r"VITALS.*\{maxhp\}", "password")]:
        tintin.sees(prompt)
        tintin.send(answer + "\r")
    tintin.sees("password now")
    tintin.send("a-wrong-one\r")
    tintin.sees("as it was")
    tintin.send("where\r")
    tintin.sees("You are at")
    assert not re.search(rb"sesame|wrong-one", re.sub(rb"\x1b\[[0-9;]*[A-Za-z]", b"", tintin.raw))
    [session] = game.router.sessions
    assert session.client._connection._codec._deflate


def certify(path, name):
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -days 1"
    files = ["-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run([program("openssl"), *request.split(), *files], check=True, capture_output=True)
    return {"port": 0, "certificate": path, "key": path.with_suffix(".key")}


def test_tls_serves_openssl_survives_junk_and_takes_a_renewed_certificate(host, window, tmp_path):
    game = host(tls=certify(certificate := tmp_path / "cert.pem", "old.test"))
    port = game.router.ports["TLS"]
    with socket.create_connection(("127.0.0.1", port)) as plain:
        eventually(lambda: game.router.open_connections)
        plain.sendall(b"look\r\n" * 10)
        eventually(lambda: not game.router.open_connections)
    client = window("openssl", "s_client", "-quiet", "-connect", f"127.0.0.1:{port}", "-CAfile", certificate)
    client.sees("Name>")
    client.send(f"create Ada {PASSWORD}\n")
    client.sees("Exits:")
    certify(certificate, "new.test")
    context = ssl.create_default_context(cafile=certificate)
    with context.wrap_socket(socket.create_connection(("127.0.0.1", port), TIMEOUT), server_hostname="new.test") as tls:
        tls.sendall(f"connect Ada {PASSWORD}\n".encode())
        client.sees("somewhere else")
    eventually(lambda: not game.router.open_connections)


def test_a_renewed_certificate_that_fails_to_load_is_tried_again(tmp_path, caplog):
    certify(path := tmp_path / "cert.pem", "old.test")
    certificate, good = Certificate(path, path.with_suffix(".key")), path.read_bytes()
    old = certificate.context()
    path.write_text("half written")
    os.utime(path, (1, 1))
    assert certificate.context() is certificate.context() is old
    assert caplog.text.count("stays in use") == 1
    path.write_bytes(good)
    os.utime(path, (1, 1))
    assert certificate.context() is not old


def test_a_bad_certificate_is_refused_before_anything_is_made(host, tmp_path):
    (tmp_path / "cert.pem").write_text("not one")
    with pytest.raises(MudError, match="PEM certificate"):
        host(tls={"port": 0, "certificate": tmp_path / "cert.pem"})
    assert not (tmp_path / "data").exists()


def ssh(game, user):
    options = [f"UserKnownHostsFile={game.data / 'known'}", "StrictHostKeyChecking=accept-new", "HostKeyAlias=game"]
    options += ["PubkeyAuthentication=no", "IdentityAgent=none"]
    return [
        "-F",
        os.devnull,
        *(f"-o{o}" for o in options),
        "-p",
        str(game.router.ports["SSH"]),
        f"{user}@127.0.0.1",
    ]


def test_ssh_has_the_same_accounts_and_screens_and_keeps_its_key(host, window):
    game = host(ssh={"port": 0})
    client = window("ssh", *ssh(game, "new"))
    client.sees("Name>")
    client.send("Adx\x7fa\r")
    client.sees("(?s)Name> Ada .*New password")
    client.send(f"{PASSWORD}\r{PASSWORD}\r\r\r")
    client.sees("@")
    game.stop()
    client.sees("shutting down")
    assert PASSWORD.encode() not in client.raw

    game = host(ssh={"port": 0})
    client = window("ssh", *ssh(game, "ada"))
    for prompt, answer in [("password:", "a wrong one"), ("(?s)denied.*password:", PASSWORD), ("HP|Health", "")]:
        client.sees(prompt)
        client.send(answer + "\r")
    client.send("quit\r")
    client.sees("(?s)Saved.*closed")
    assert client.child.wait() == 0
    game.player("Ada", "connect")


def test_ssh_gives_no_shell_file_transfer_or_forwarding(host):
    game = host(ssh={"port": 0})

    def run(*before, after=(), input=""):
        command = [program("ssh"), *before, *ssh(game, "new"), *after]
        return subprocess.run(command, input=input, capture_output=True, errors="ignore", timeout=TIMEOUT)

    assert "exec request failed" in run(after=["id"]).stderr
    assert "subsystem request failed" in run("-s", after=["sftp"]).stderr
    assert "forwarding failed" in run("-W", f"127.0.0.1:{game.port}").stderr
    assert "forwarding failed" in run("-N", "-oExitOnForwardFailure=yes", "-R", f"0:127.0.0.1:{game.port}").stderr
    assert "You are at" in run("-T", input=f"create Ada {PASSWORD}\nwhere\n").stdout
    eventually(lambda: not game.router.open_connections)


def test_ssh_counts_connections_before_any_login(host):
    game = host(ssh={"port": 0}, limits={"connections": 1})
    with socket.create_connection(("127.0.0.1", game.router.ports["SSH"]), TIMEOUT):
        eventually(lambda: game.router.open_connections)
        refused = subprocess.run([program("ssh"), *ssh(game, "new")], input=b"", capture_output=True, timeout=TIMEOUT)
        assert (refused.returncode, game.router.connections["refused"]) == (255, 1)


def test_ssh_counts_bytes_before_any_login(host):
    """This rests on a private attribute of asyncssh, so it needs no client and is never skipped."""
    game = host(ssh={"port": 0})
    with socket.create_connection(("127.0.0.1", game.router.ports["SSH"]), TIMEOUT) as flooder:
        eventually(lambda: game.router.open_connections)
        ignorable = (8188).to_bytes(4) + b"\x04\x02" + (8178).to_bytes(4) + bytes(8182)
        with suppress(ConnectionError):
            flooder.sendall(b"SSH-2.0-flood\r\n" + ignorable * 12)
        eventually(lambda: not game.router.open_connections)
    assert "bytes a second" in (game.data / "server.log").read_text()
