"""A scripted browser: the page's forms and its socket, with no page. It blocks, like the `Client` of `rig`."""

import base64
import http.client
import json
import os
import socket
import struct
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, urlencode

from mud.link.values import FRAME_ROW, Frame
from mud.view.display.cells import cell_text
from tests.server.rig import PASSWORD, TIMEOUT, ScriptedClient

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10


class Answer(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage


class Refused(Exception):
    """Raised with the status line of a handshake that was refused."""


class WebClient(ScriptedClient):
    """One browser. `register` or `log_in`, and then `connect`; or `watch`.

    `text` has the log, the prompts, the outages and the farewell, a line each. `parts` and `map` are the page's.
    """

    def __init__(self, port, headers=None, tls=None, address="127.0.0.1"):
        self.port, self.tls, self._source = port, tls, (address, 0)
        self.headers = {"Origin": f"{'https' if tls else 'http'}://127.0.0.1:{port}"} | (headers or {})
        self.socket, self.text = None, ""

    def request(self, method, path, body=None, **headers):
        kind = partial(http.client.HTTPSConnection, context=self.tls) if self.tls else http.client.HTTPConnection
        connection = kind("127.0.0.1", self.port, timeout=TIMEOUT, source_address=self._source)
        connection.request(method, path, body, {name: each for name, each in (self.headers | headers).items() if each})
        response = connection.getresponse()
        answer = Answer(response.status, response.read().decode(), response.headers)
        connection.close()
        if cookie := response.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.partition(";")[0]
        return answer

    def post(self, path, **form):
        return self.request("POST", path, urlencode(form))

    def front(self):
        return json.loads(self.request("GET", "/front").text)

    def register(self, name, password=PASSWORD, kind=""):
        answer = self.post("/register", username=name, password=password, **{"class": kind})
        assert answer.status == 204, answer.text
        return self

    def log_in(self, name, password=PASSWORD):
        answer = self.post("/login", username=name, password=password)
        assert answer.status == 204, answer.text
        return self

    def open_socket(self, path="/ws", receive_buffer=None):
        """Make the handshake, and send nothing more."""
        self.parts, self.messages, self.outage, self.farewell = {}, [], "", None
        self.closed, self.on_screen, self._cells, self._unread = False, False, {}, b""
        self.close()
        self.socket = socket.socket()
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(TIMEOUT)
        self.socket.bind(self._source)
        self.socket.connect(("127.0.0.1", self.port))
        if self.tls:
            self.socket = self.tls.wrap_socket(self.socket, server_hostname="127.0.0.1")
        key = base64.b64encode(os.urandom(16)).decode()
        headers = {"Host": f"127.0.0.1:{self.port}", "Upgrade": "websocket", "Connection": "Upgrade"}
        headers |= {"Sec-WebSocket-Key": key, "Sec-WebSocket-Version": 13} | self.headers
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
        self.socket.sendall(f"GET {path} HTTP/1.1\r\n{lines}\r\n".encode())
        while b"\r\n\r\n" not in self._unread and (data := self.socket.recv(65536)):
            self._unread += data
        head, _, self._unread = self._unread.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            self.close()
            raise Refused(head.partition(b"\r\n")[0].decode())
        self._take_frames()
        return self

    def connect(self, *, lines=False, path="/ws", **view):
        """Open the socket, and wait for the map. With `lines`, play as a screen reader, and wait for a prompt."""
        self.open_socket(path).send(type="view", **{"columns": 60, "rows": 20, "reader": lines} | view)
        if lines:
            self.expect(r"(?s)Exits:.*> \n")
        else:
            self.until(lambda: "@" in self.map and "panel" in self.parts, "the map")
        return self

    def watch(self, name):
        return self.connect(path=f"/ws?watch={quote(name)}")

    @property
    def map(self):
        rows = {}
        for position, text in sorted(self._cells.items()):
            rows.setdefault(position // FRAME_ROW, []).append(text)
        return "\n".join(map("".join, rows.values()))

    screen = map

    @property
    def panel(self):
        return "\n".join("".join(span[0] for span in line) for line in self.parts.get("panel", ()))

    def send(self, **message):
        self.send_frame(TEXT, json.dumps(message).encode())

    def send_frame(self, opcode, payload):
        size = len(payload)
        length = bytes([128 | size]) if size < 126 else struct.pack("!BH", 254, size)
        self.socket.sendall(bytes([128 | opcode]) + length + bytes(4) + payload)  # A mask of zeros changes nothing.

    def line(self, text):
        self.send(type="line", text=text)

    def key(self, key):
        self.send(type="key", key=key)

    def ask(self, line, pattern):
        self.line(line)
        return self.expect(pattern)

    def last_words(self):
        """Read until the socket is closed, and return the farewell."""
        self.until(lambda: self.closed)
        return self.farewell

    def _receive(self, data):
        self._unread += data
        self._take_frames()

    def close(self):
        if self.socket:
            self.socket.close()

    def _take_frames(self):
        while len(self._unread) >= 2:
            opcode, size = self._unread[0] & 15, self._unread[1]
            start = {126: 4, 127: 10}.get(size, 2)
            end = start + (size if start == 2 else int.from_bytes(self._unread[2:start]))
            if len(self._unread) < end:
                return
            payload, self._unread = self._unread[start:end], self._unread[end:]
            if opcode == TEXT:
                for message in json.loads(payload):
                    self._take(message)
            elif opcode == PING:
                self.send_frame(PONG, payload)
            elif opcode == CLOSE:
                self.closed, self.close_code = True, int.from_bytes(payload[:2])

    def _take(self, message):
        self.messages.append(message)
        match message["type"]:
            case "lines":
                self.text += "".join(f"{text}\n" for text, _ in message["lines"])
            case "prompt":
                self.text += f"{message['text']}\n"
            case "outage" | "farewell" as kind:
                setattr(self, kind, message["text"])
                self.text += message["text"] and f"{message['text']}\n"
            case "mode":
                self.on_screen = message["screen"]
            case "parts":
                self.parts |= message["parts"]
            case "frame":
                frame = Frame(0, 0, False, *(base64.b64decode(message[n]) for n in ("positions", "cells")), {}, None)
                clusters = {int(code): text for code, text in message["clusters"].items()}
                changed = {position: cell_text(cell, clusters) for position, cell in frame.changes()}
                self._cells = changed if message["whole"] else self._cells | changed
