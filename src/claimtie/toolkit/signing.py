"""SSH signatures on promotions, which the user's own config can require."""

import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from claimtie.schema.errors import ClaimtieError
from claimtie.schema.tool import Decision
from claimtie.store.folders import config_dir

NAMESPACE = "claimtie-tool"


def allowed_signers(root: Path) -> Path | None:
    """The user's list of people and keys, in ssh-keygen's format. If it exists, signatures are required."""
    path = config_dir() / "allowed_signers"
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise ClaimtieError(f"{path} is not a readable file, so no promotion can be verified")
    if path.resolve().is_relative_to(root.resolve()) and root.resolve() != Path.home().resolve():
        raise ClaimtieError(f"{path} lies in the workspace, where an agent could add its own key: move it")
    return path


def sign(decision: Decision, key: Path) -> str:
    done = _ssh_keygen(["sign", "-f", str(key.expanduser())], _signed_part(decision))
    if done.returncode:
        raise ClaimtieError(f"cannot sign with {key}: {done.stderr.strip()}")
    return done.stdout


def signed_by_listed(decision: Decision, signers: Path) -> bool:
    return _verifies(_signed_part(decision), decision.signature, decision.who, signers.read_bytes())


@cache
def _verifies(message: str, signature: str, who: str, signers: bytes) -> bool:
    with tempfile.TemporaryDirectory(prefix="claimtie-") as folder:
        Path(folder, "signature").write_bytes(signature.encode())
        Path(folder, "signers").write_bytes(signers)
        options = ["verify", "-f", f"{folder}/signers", "-s", f"{folder}/signature", "-I", who]
        return "\0" not in who and _ssh_keygen(options, message).returncode == 0


def _signed_part(decision: Decision) -> str:
    """It includes `previous`, so a signed promotion cannot be replayed after a revocation."""
    return decision.model_dump_json(exclude={"signature"})


def _ssh_keygen(options: list[str], message: str) -> subprocess.CompletedProcess[str]:
    command = ["ssh-keygen", "-Y", *options, "-n", NAMESPACE]
    try:
        return subprocess.run(command, input=message, capture_output=True, encoding="utf-8", check=False)
    except FileNotFoundError as error:
        raise ClaimtieError("signatures need ssh-keygen: install OpenSSH 8.1 or later") from error
