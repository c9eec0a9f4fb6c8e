"""The `claimtie` command. Nothing heavy is imported until a subcommand needs it."""

import gc
import io
import sys
from collections.abc import Sequence

from claimtie.schema.errors import ClaimtieError

SUMMARY = "Audit agent-made research: tie each number to its source, and that source to its code."
COMMANDS = {
    "audit": "Audit a project's numbers and code.",
    "explain": "Show why a number got its status.",
    "status": "Say whether the last audit is current, stale or absent.",
    "heal": "Correct a paper from its stored results.",
    "batch": "Audit many projects and rank them.",
    "tool": "Write, check, promote and run analysis tools.",
    "research": "Answer a request with trusted tools only.",
    "reproduce": "Turn a paper into a benchmark entry.",
    "demo": "Audit a bundled example, with a replayed review.",
    "doctor": "Show what is installed and configured.",
    "skill": "Install the skills for Claude Code and Codex.",
    "mcp": "Serve audits to a coding agent over stdio.",
}
GROUPS = {"tool", "skill"}
OBJECTS_BETWEEN_COLLECTIONS = 200_000  # at Python's 700, collecting takes a quarter of an audit's time


def overview() -> str:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    more = "`claimtie COMMAND --help` lists a command's options, and `claimtie --version` the version."
    return f"Usage: claimtie COMMAND\n\n{SUMMARY}\n\nCommands:\n{commands}\n\n{more}"


def run(arguments: Sequence[str]) -> int:
    if list(arguments) in ([], ["-h"], ["--help"]):
        print(overview())
        return 0
    try:
        return _dispatch(arguments)
    except (ClaimtieError, OSError) as error:
        from claimtie.cli.console import complain

        complain(str(error))
        return 2
    except KeyboardInterrupt:
        print("claimtie: interrupted. Run the same command again to go on.", file=sys.stderr)
        return 130


def _dispatch(arguments: Sequence[str]) -> int:
    from importlib.metadata import version

    from cyclopts import App, CycloptsError, Parameter

    app = App(
        name="claimtie",
        help=SUMMARY,
        help_format="plaintext",
        version=lambda: version("claimtie"),
        default_parameter=Parameter(negative=()),
        suppress_keyboard_interrupt=False,
        result_action="return_int_as_exit_code_else_zero",
    )
    for name, summary in COMMANDS.items():
        app.command(f"claimtie.cli.{name}:{'app' if name in GROUPS else name}", name=name, help=summary)
    try:
        return int(app(arguments, exit_on_error=False) or 0)
    except CycloptsError:
        return 2


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    code = run(sys.argv[1:])
    gc.freeze()  # spares a last collection over everything that was imported
    sys.exit(code)
