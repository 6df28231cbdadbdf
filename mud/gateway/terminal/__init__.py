"""A terminal's side of a connection, with no I/O: bytes to lines and keys, and text and frames to bytes.

`line_reader` and `keys` read. `line_writer` and `painter` write. `detection` works out what a client can show.
"""
