"""Planted defects, each with a matched correct change, put through the gates and the review."""
