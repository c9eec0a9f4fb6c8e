"""Thin commands, and the MCP server."""
