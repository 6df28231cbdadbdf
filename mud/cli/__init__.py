"""The `mud` command."""
