"""What players leave for one another to read later: letters, the notice board, the host's news, and reports.

Any realm reads them from the directory's records. The directory alone adds to them, so that every limit holds.
"""
