"""What line mode tells a new hero, who has no title screen and no hints."""

PREMISE = (
    "The light has been draining out of Lantern's End for a generation, down through the old mine and whatever the "
    "mine broke into. Go down, and get it back."
)
FIRST_STEPS = (
    "Type talk to find work, and down to enter the mine. There, explore, examine and attack will take you a long way. "
    "Type help for the rest, or reader on if you use a screen reader."
)
