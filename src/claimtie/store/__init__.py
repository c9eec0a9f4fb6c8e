"""User config, checkpoints, stored reviews and atomic writes."""
