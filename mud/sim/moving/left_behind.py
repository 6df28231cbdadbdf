"""What a hero can't take to another realm, in words for its player."""

from mud.rules.multiplayer.lost_packs import LostPacks
from mud.sim.delves import delves
from mud.sim.party_directives import party_keys
from mud.sim.simulation import Simulation


def describe_left_behind(sim: Simulation, key: str, realm: int) -> list[str]:
    """Return a sentence for each thing of a present hero's that stays in this `realm`."""
    here, lines = sim.find_hero(key), []
    if any(delve.owner == key for delve in delves(sim).values()):
        lines.append(f"Your delve stays in realm {realm}.")
    if here and (lost := here[0].get(here[1], LostPacks)):
        packs = "lost pack stays" if len(lost.floors) == 1 else f"{len(lost.floors)} lost packs stay"
        lines.append(f"Your {packs} in realm {realm}.")
    if len(party_keys(sim, key)) > 1:
        lines.append("You leave your party.")
    return lines
