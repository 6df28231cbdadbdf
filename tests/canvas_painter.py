"""Paints whole canvases, as a realm and a gateway do between them."""

from mud.gateway.terminal.painter import Painter
from mud.link.frame_differ import FrameDiffer


class CanvasPainter:
    def __init__(self, *terminal):
        self._differ, self._painter = FrameDiffer(), Painter(*terminal)

    def paint(self, canvas):
        frame = self._differ.diff(canvas)
        return self._painter.paint(frame) if frame else b""
