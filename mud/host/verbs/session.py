"""Coming and going."""

from mud.host.matter import Matter

VERBS = (Matter("quit", "", "Save and leave.", lambda player, rest: player.face.close("Saved."), topic="game"),)
