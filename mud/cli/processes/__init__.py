"""The processes of a server, and how they start, watch and stop one another.

The command that a host types runs `parent`, which holds a gateway, or realms, or both. Each realm is a child process
(`realm_main`, then `realm`) under a `supervisor`, so that it can be started again on another version. `broker` runs a
private NATS server. `launch` is what a parent and a child say to each other. `in_process` joins a gateway and a
realm in one process, for tests.
"""
