"""What the shipped logs show to have run."""

from collections.abc import Iterable

from claimtie.gates.code.case import Case
from claimtie.readers.code.values import Origin


def script_ran(case: Case, script: str) -> bool:
    return any(write.script == script == write.at.file for write in case.logged)


def fallbacks_logged(case: Case, handlers: Iterable[Origin]) -> list[Origin]:
    """A statement inside these fallbacks whose message a log holds."""
    wanted = set(handlers)
    return [write.at for write in case.logged if write.fallback in wanted][:1]


def logged_beside(case: Case, origins: Iterable[Origin]) -> list[Origin]:
    """A statement in the same function and branch as one of these, whose message a log holds."""

    def block(origin: Origin) -> tuple[str, int]:
        return origin.file, case.flow.sources[origin.file].block_at(origin.line)

    blocks = set(map(block, origins))
    files = {file for file, _ in blocks}
    return [write.at for write in case.logged if write.at.file in files and block(write.at) in blocks][:1]
