"""Errors that a user can act on."""


class ClaimtieError(Exception):
    """A bad call or input. The message names the cause and the next action; commands exit 2."""


class UnreadableError(ClaimtieError):
    """One file cannot be read. An audit lists it as unread and goes on."""
