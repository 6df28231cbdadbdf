"""The telnet protocol with no I/O in it: bytes in, events and bytes out."""
