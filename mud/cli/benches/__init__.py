"""The benchmarks of `mud bench`, one to a module. What they share is in `rigs`."""
