"""How many `fail` findings on public agent-made projects are right."""
