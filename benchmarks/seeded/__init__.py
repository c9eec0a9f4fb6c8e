"""One small honest project, and copies of it that each hold one known fault."""
