"""Deterministic checks: pure functions from a read project to findings."""
