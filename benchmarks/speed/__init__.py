"""Time and memory, beside adduce."""
