"""What carries presence, chat and scores between realms, and keeps what they store in the directory.

Start with `service`, which puts the parts together.
"""
