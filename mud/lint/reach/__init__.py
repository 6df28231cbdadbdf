"""The proof that every area can be reached and left, and that no key lies behind its own lock.

`world` restates the packs as rules of the form "with these facts, a hero can have that one", and `inference` works out
all that follows from the game's start. `proofs` reports what does not follow, and `graph` draws the ways.
"""
