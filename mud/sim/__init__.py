"""The Simulation: zones, the step, change sets, the hash and recordings."""
