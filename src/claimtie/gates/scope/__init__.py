"""Check E: seeds, datasets and scope words against what ran."""
