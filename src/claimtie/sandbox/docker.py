"""The command line that runs a job under Docker."""

import csv
import io
import os
import sys

from claimtie.sandbox.bubblewrap import in_system
from claimtie.sandbox.job import MIB, Bind, Job

DEFAULT_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
OWN_FAILURE = 125
"""The exit code by which Docker says that it could not start the container."""


def image() -> str:
    return os.environ.get("CLAIMTIE_DOCKER_IMAGE") or DEFAULT_IMAGE


def command_line(job: Job, name: str) -> list[str]:
    """The host's interpreter is used where a Linux container can hold it, and otherwise the image's."""
    limits, python = job.limits, job.interpreter
    line = ["docker", "run", "--rm", "--init", "--pull=never", f"--name={name}", "--network=none"]
    line += ["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"]
    line += [f"--memory={limits.memory_mib}m", f"--memory-swap={limits.memory_mib}m"]
    line += [f"--pids-limit={limits.processes}", f"--ulimit=fsize={limits.disk_mib * MIB}"]
    line += [f"--tmpfs=/tmp:exec,size={limits.disk_mib}m", f"--workdir={job.cwd}"]
    if sys.platform != "win32":
        line.append(f"--user={os.getuid()}:{os.getgid()}")
    binds, (program, *arguments) = list(job.binds), job.command
    if sys.platform == "linux" and not python.links and not any(map(in_system, python.parts)):
        binds += [Bind(part, str(part)) for part in python.parts]
        program = str(python.executable) if program == "python" else program
    line += [f"--mount={_mount(bind)}" for bind in binds]
    line += [f"--env={variable}={value}" for variable, value in job.env.items()]
    return [*line, image(), program, *arguments]


def _mount(bind: Bind) -> str:
    """Docker reads this option as a CSV record, so a comma in a path needs quotes."""
    fields = ["type=bind", f"source={bind.source}", f"target={bind.target}"]
    record = io.StringIO()
    csv.writer(record, lineterminator="").writerow(fields + ([] if bind.writable else ["readonly"]))
    return record.getvalue()
