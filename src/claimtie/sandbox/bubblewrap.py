"""The command line that runs a job under bubblewrap."""

from pathlib import Path

from claimtie.sandbox.job import MIB, Job

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
SYSTEM_SETTINGS = ("/etc/ld.so.cache", "/etc/alternatives", "/etc/fonts")
WALLS = (
    *("--unshare-all", "--unshare-user", "--cap-drop", "ALL"),
    *("--die-with-parent", "--new-session", "--hostname", "sandbox"),
)


def in_system(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in SYSTEM)


def system_view() -> list[str]:
    line = []
    for folder in (*SYSTEM, *SYSTEM_SETTINGS):
        if Path(folder).is_symlink():
            line += ["--symlink", str(Path(folder).readlink()), folder]
        else:
            line += ["--ro-bind-try", folder, folder]
    return [*line, "--proc", "/proc", "--dev", "/dev"]


def command_line(job: Job, hardened: bool) -> list[str]:
    """`hardened` adds the options that came with bubblewrap 0.8."""
    disk = job.limits.disk_mib * MIB
    line = ["bwrap", *WALLS, *(["--disable-userns"] if hardened else []), *system_view()]
    for scratch in ("/tmp", "/dev/shm"):
        line += [*(["--size", str(disk)] if hardened else []), "--tmpfs", scratch]
    line += ["--dir", job.cwd]
    python = job.interpreter
    mounts = [("--ro-bind", str(part), str(part)) for part in python.parts if not in_system(part)]
    mounts += [("--symlink", str(real), str(at)) for at, real in python.links.items() if not in_system(at)]
    mounts += [("--bind" if b.writable else "--ro-bind", str(b.source), b.target) for b in job.binds]
    for mount in sorted(mounts, key=lambda mount: len(mount[2])):
        line += mount
    env = {"PATH": f"{python.executable.parent}:/usr/local/bin:/usr/bin:/bin", **job.env}
    for name, value in env.items():
        line += ["--setenv", name, value]
    line += ["--chdir", job.cwd, "--remount-ro", "/dev", "--remount-ro", "/", "--"]
    # The data limit, unlike that on address space, spares libraries that reserve far more than they use.
    line += ["prlimit", f"--data={job.limits.memory_mib * MIB}", f"--fsize={disk}", "--core=0", "--"]
    program, *arguments = job.command
    return [*line, str(python.executable) if program == "python" else program, *arguments]
