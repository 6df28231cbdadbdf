"""Telnet, TLS and SSH, and the ANSI screen drawn over them."""
