"""Every output format, drawn from one Report."""
