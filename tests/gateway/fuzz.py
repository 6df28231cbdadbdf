"""What must hold for any bytes at all. To search for some that break it, with atheris installed:

python -m tests.gateway.fuzz telnet|commands|lines|keys -max_total_time=60
"""

import sys
from contextlib import suppress
from functools import cache

MAX_LINES = 8


def outcome(pieces):
    """Return everything that a stream of bytes leads to."""
    from mud.gateway.telnet import wire
    from mud.gateway.telnet.codec import TelnetCodec
    from mud.gateway.terminal.keys import KeyDecoder
    from mud.gateway.terminal.line_reader import LineReader

    codec, reader, decoder = TelnetCodec(), LineReader(), KeyDecoder()
    lines, keys, others = [], [], []
    try:
        for piece in pieces:
            for event in codec.receive(piece):
                if isinstance(event, wire.Data):
                    lines += reader.feed(event.data)
                    keys += decoder.feed(event.data)
                else:
                    others.append((len(lines), event))
    except wire.ProtocolError as error:
        others.append(str(error))
    keys += decoder.expire()
    return {"lines": lines, "keys": keys, "others": others, "terminal": codec.terminal, "sent": codec.data_to_send()}


def telnet(data):
    whole = outcome([data])
    assert repr(outcome([bytes([byte]) for byte in data])) == repr(whole)
    for text in (*whole["lines"], *whole["keys"], whole["terminal"].name):
        assert not any(ord(char) < 32 or 127 <= ord(char) < 160 for char in str(text))


def commands(data):
    """Only parsed, against a game that never changes, which is many times faster than playing them."""
    from mud.core.errors import Refusal
    from mud.core.text import clean
    from mud.host.player import HostCommand

    player = _still_stage().player
    word, _, rest = clean(data.decode(errors="ignore")).strip().partition(" ")
    with suppress(Refusal):
        if not isinstance(verb := player.vocabulary.find(word), HostCommand):
            verb.run(player.view, rest.strip())


def lines(data):
    """Typed at line mode, with the builders' commands on offer."""
    from mud.host.frontends.line import LineFrontend

    stage = new_stage()
    frontend = stage.player.frontend = LineFrontend(lambda messages: [message.text.encode() for message in messages])
    frontend.player = stage.player
    for line in outcome([data + b"\n"])["lines"][:MAX_LINES]:
        frontend.type(line if isinstance(line, str) else "")
        stage.host.run_until_idle(3)


def keys(data):
    """Pressed at the full screen."""
    from mud.host.frontends.screen import ScreenFrontend
    from mud.view.screen.drawing.theme import Display
    from tests.canvas_painter import CanvasPainter

    stage, painter = new_stage(), CanvasPainter("256")
    frontend = stage.player.frontend = ScreenFrontend(lambda: None, lambda farewell: None, Display())
    frontend.player = stage.player
    frontend.resize(60, 20)
    for key in outcome([data])["keys"][:24]:
        frontend.key(key)
        stage.host.run_until_idle(2)
        painter.paint(frontend.frame())


def new_stage():
    from mud.host.commands.wizard import WIZARD_COMMANDS
    from tests.stage import Stage

    stage = Stage("#######\n#@..d>#\n#.....#\n#######", kind="", shared=True)
    stage.host.verbs += WIZARD_COMMANDS
    return stage


_still_stage = cache(new_stage)

if __name__ == "__main__":
    import atheris

    target = {"telnet": telnet, "commands": commands, "lines": lines, "keys": keys}[sys.argv.pop(1)]
    with atheris.instrument_imports(include=["mud.gateway", "mud.view", "mud.host", "mud.core.text"]):
        target(b"look")
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
