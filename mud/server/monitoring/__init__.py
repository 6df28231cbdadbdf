"""Monitoring of a running server: its `status` and its `logs`."""
