"""Measurements of claimtie. Each runs as `python -m benchmarks.NAME`."""
