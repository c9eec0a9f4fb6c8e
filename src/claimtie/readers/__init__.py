"""Manuscripts to numbers, result files to labelled values, code to a flow graph."""
