"""Candidate tools, recorded calls and promotion."""
