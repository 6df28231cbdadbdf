"""What makes several realms one server. A server with one realm runs the same code, and finds only itself.

Start with `peers`, by which a realm reaches the others. Realm 1 is also the directory: `shared_records` gives every
realm its records, `enrolment` lets a realm in, `placement` finds each hero, and `overseer` drains and retires realms.
A hero's move is in `trails` (what is kept and said), `mover` (the protocol) and `hero_store` (the commits).
"""
