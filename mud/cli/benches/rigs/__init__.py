"""What the benchmarks of a server share: its processes, scripted players, and baselines."""
