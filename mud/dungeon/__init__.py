"""Seeded floor plans and their validators."""
