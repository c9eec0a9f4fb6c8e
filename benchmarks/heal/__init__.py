"""Heals real papers whose true numbers were tampered with, so that the right answer is known."""
