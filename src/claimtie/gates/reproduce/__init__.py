"""What code decides about a reproduction: its quotes, contracts, leaks, sanity and result."""
