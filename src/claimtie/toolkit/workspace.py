"""A folder with toolkit/ for candidates and trusted_toolkit/ for promoted tools, beside the shipped ones."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from claimtie.readers.signature import imported_tools, parse
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import PINS, SOURCE, TESTS, Decision, Pins, Tool
from claimtie.store.atomic import write_atomic
from claimtie.store.folders import state_dir
from claimtie.store.hashes import short_hash
from claimtie.store.versioned import first_problem
from claimtie.toolkit import shipped, signing
from claimtie.toolkit.chain import read_chain
from claimtie.toolkit.freezing import checked_name, freeze


class UntrustedError(ClaimtieError):
    """The tool is unknown, not promoted, revoked or edited, or imports one that is."""


@dataclass(frozen=True)
class Workspace:
    """`root` need not exist: the shipped tools are always there."""

    root: Path

    @property
    def log(self) -> Path:
        return self.root / "trusted_toolkit" / "log.jsonl"

    def candidate_folder(self, name: str) -> Path:
        return self.root / "toolkit" / checked_name(name)

    def locate(self, named: Path) -> Path:
        """The folder that a user means: that of the candidate with this name, if there is one."""
        return self.candidate_folder(str(named)) if str(named) in self.candidates() else named

    def trusted_folder(self, name: str) -> Path:
        return self.log.with_name(checked_name(name))

    def incoming_folder(self, name: str) -> Path:
        """Where a promoted copy waits between the log's new line and its move into place."""
        return self.log.with_name(f".{checked_name(name)}.incoming")

    def memory(self, *key: str) -> Path:
        """A file about this workspace in the user's state folder, beyond the reach of its edits."""
        return state_dir() / "workspaces" / short_hash([str(self.root.resolve()), *key], 32)

    def candidates(self) -> list[str]:
        return sorted(path.parent.name for path in self.root.glob(f"toolkit/[!.]*/{SOURCE}"))

    def decisions(self) -> list[Decision]:
        return read_chain(self.log, Decision)

    def standing(self) -> dict[str, Decision]:
        """Each tool's last promotion or revocation."""
        return {decision.tool: decision for decision in self.decisions() if decision.action != "reject"}

    def tools(self) -> list[Tool]:
        """Every tool and component that may run now."""
        usable = []
        for name in dict.fromkeys([*shipped.folders(), *self.standing()]):
            try:
                usable.append(self.trusted(name))
            except UntrustedError:
                continue
        return usable

    def trusted(self, name: str) -> Tool:
        """The frozen copy of a shipped or promoted tool, with its imports. Raises UntrustedError."""
        return self.with_imports(self.approved(name))

    def current(self, name: str) -> Tool | None:
        """The promoted version that a candidate of this name would replace."""
        try:
            return None if name in shipped.folders() else self.approved(name)
        except UntrustedError:
            return None

    def approved(self, name: str) -> Tool:
        """A shipped or promoted tool without its imports, which may have changed since."""
        if folder := shipped.folders().get(name):
            tool = freeze(folder)
            if tool.hash != shipped.pins(folder.parent).tools.get(name):
                raise UntrustedError(
                    f"the shipped tool {name} differs from its pinned hash: reinstall claimtie"
                )
            return dataclasses.replace(tool, status="shipped")
        decision = self._promotion(name)
        # The move from the first to the second may happen while we read, so the second is tried last.
        for folder in (self.incoming_folder(name), self.trusted_folder(name)):
            try:
                tool = freeze(folder)
            except ClaimtieError:
                continue
            if tool.hash == decision.hash:
                return dataclasses.replace(tool, name=name, status="trusted")
        raise UntrustedError(
            f"{name} was edited or removed after its promotion, so it does not run. "
            f"Restore it, or put the change in toolkit/{name} and promote that."
        )

    def with_imports(self, tool: Tool) -> Tool:
        """Attach what its pins.json names. A hash covers its tool's own pins, so no cycle can form."""
        imports: dict[str, Tool] = {}
        for name, pinned in _pins(tool).items():
            imported = self.approved(name)
            if imported.hash != pinned:
                raise UntrustedError(
                    f"{tool.name} pins another version of {name}: run `claimtie tool pin` and check it"
                )
            imported = self.with_imports(imported)
            imports |= {each.name: each for each in (imported, *imported.imports)}
        return dataclasses.replace(tool, imports=tuple(imports.values()))

    def pin(self, folder: Path) -> dict[str, str]:
        """Write the current hashes of the trusted tools that the one in `folder` imports."""
        tool = freeze(folder)
        names = {
            n for file in (SOURCE, TESTS) if file in tool.files for n in imported_tools(parse(tool, file))
        }
        pins = Pins(tools={name: self.trusted(name).hash for name in sorted(names)})
        if names:
            write_atomic(folder / PINS, pins.model_dump_json(indent=2) + "\n")
        else:
            (folder / PINS).unlink(missing_ok=True)
        return pins.tools

    def _promotion(self, name: str) -> Decision:
        decision = self.standing().get(name)
        if decision is None:
            hint = f"promote {name}" if name in self.candidates() else "list"
            raise UntrustedError(f"{name} is not a trusted tool: see `claimtie tool {hint}`")
        if decision.action == "revoke":
            raise UntrustedError(f"{name} was revoked by {decision.who}: {decision.why}")
        if self.memory("revoked", decision.hash, decision.previous).exists():
            raise UntrustedError(f"{name} was revoked, and that line is gone from {self.log}: restore it")
        signers = signing.allowed_signers(self.root)
        if signers and not signing.signed_by_listed(decision, signers):
            raise UntrustedError(f"the promotion of {name} has no signature from anyone in {signers}")
        return decision


def _pins(tool: Tool) -> dict[str, str]:
    try:
        return Pins.model_validate_json(tool.files.get(PINS, b"{}")).tools
    except ValidationError as error:
        raise UntrustedError(f"{tool.name}/{PINS}: {first_problem(error)}") from error
