"""What must hold for any bytes at all. To search for some that break it, with atheris installed:

python -m tests.net.fuzz telnet|commands|lines|keys -max_total_time=60
"""

import sys
from contextlib import suppress
from functools import cache

MAX_LINES = 8


def outcome(pieces):
    """Everything that a stream of bytes leads to."""
    from mud.net.keys import KeyDecoder
    from mud.net.lines import LineReader
    from mud.net.telnet import wire
    from mud.net.telnet.peer import Peer

    peer, reader, decoder = Peer(), LineReader(), KeyDecoder()
    lines, keys, others = [], [], []
    try:
        for piece in pieces:
            for event in peer.receive(piece):
                if isinstance(event, wire.Data):
                    lines += reader.feed(event.data)
                    keys += decoder.feed(event.data)
                else:
                    others.append((len(lines), event))
    except wire.ProtocolError as error:
        others.append(str(error))
    keys += decoder.expire()
    return {"lines": lines, "keys": keys, "others": others, "terminal": peer.terminal, "sent": peer.data_to_send()}


def telnet(data):
    whole = outcome([data])
    assert repr(outcome([bytes([byte]) for byte in data])) == repr(whole)
    for text in (*whole["lines"], *whole["keys"], whole["terminal"].name):
        assert not any(ord(char) < 32 or 127 <= ord(char) < 160 for char in str(text))


def commands(data):
    """Only parsed, against a game that never changes, which is many times faster than playing them."""
    from mud.core.errors import Refusal
    from mud.core.text import clean
    from mud.host.matter import Matter

    player = _still_stage().player
    word, _, rest = clean(data.decode(errors="ignore")).strip().partition(" ")
    with suppress(Refusal):
        if not isinstance(verb := player.vocabulary.find(word), Matter):
            verb.run(player.view, rest.strip())


def lines(data):
    """Typed at line mode, with the builders' commands on offer."""
    from mud.host.lineface import LineFace

    stage = new_stage()
    face = stage.player.face = LineFace(lambda messages: [message.text.encode() for message in messages])
    face.player = stage.player
    for line in outcome([data + b"\n"])["lines"][:MAX_LINES]:
        face.type(line if isinstance(line, str) else "")
        stage.table.settle(3)


def keys(data):
    """Pressed at the full screen."""
    from mud.host.screen import ScreenFace
    from mud.net.painter import Painter
    from mud.view.screen.theme import Display

    stage, painter = new_stage(), Painter("256", True)
    face = stage.player.face = ScreenFace(lambda: None, lambda farewell: None, Display())
    face.player = stage.player
    face.resize(60, 20)
    for key in outcome([data])["keys"][:24]:
        face.key(key)
        stage.table.settle(2)
        painter.paint(face.frame())


def new_stage():
    from mud.host.wizard import WIZARD
    from tests.stage import Stage

    stage = Stage("#######\n#@..d>#\n#.....#\n#######", kind="", shared=True)
    stage.table.verbs += WIZARD
    return stage


_still_stage = cache(new_stage)

if __name__ == "__main__":
    import atheris

    target = {"telnet": telnet, "commands": commands, "lines": lines, "keys": keys}[sys.argv.pop(1)]
    with atheris.instrument_imports(include=["mud.net", "mud.view", "mud.host", "mud.core.text"]):
        target(b"look")
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
