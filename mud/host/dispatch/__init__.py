"""Handling players' queued input.

`scheduler` says whose turn it is, `parsing` says what a command means, and `dispatcher` carries that out.
"""
