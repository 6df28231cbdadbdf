"""The telnet protocol. Only `connection` does any I/O.

From the bottom up: `wire` is the framing, `options` negotiates, and `codec` says what each option means to us.
"""
