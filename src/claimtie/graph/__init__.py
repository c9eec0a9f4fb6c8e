"""LangGraph state machines: wiring only."""
