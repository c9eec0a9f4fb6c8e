"""Runs untrusted code with no network, none of the user's files or variables, and limits.

    outcome = sandbox.run(["python", "train.py"], writable={"/sandbox": copy}, python=".venv/bin/python")

The code sees the system's programs, the interpreter with its packages, an empty /tmp and the binds.
"""

from claimtie.sandbox.job import Limits, Outcome, SandboxUnavailableError
from claimtie.sandbox.runner import backend, run

__all__ = ["Limits", "Outcome", "SandboxUnavailableError", "backend", "run"]
