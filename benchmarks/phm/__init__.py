"""Machine-health papers on real data, and planted faults."""
