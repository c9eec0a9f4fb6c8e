"""Edits to a manuscript: which the evidence calls for, and which may stand. No model decides either."""
