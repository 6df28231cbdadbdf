"""What makes several realms one server. A server with one realm runs the same code, and finds only itself.

Start with `peers`, by which a realm reaches the others. Realm 1 is also the directory: `shared_records` gives every
realm its records, `enrolment` lets a realm in, and `placement` says which realm holds each hero.
"""
