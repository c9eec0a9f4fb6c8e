"""The `claimtie` command. Each subcommand is imported when it is called."""

import sys
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError, Parameter

from claimtie.schema.errors import ClaimtieError

COMMANDS = {
    "audit": "Audit a project's numbers and code.",
    "explain": "Show why a number got its status.",
    "status": "Say whether the last audit is current, stale or absent.",
    "heal": "Correct a paper from its stored results.",
    "batch": "Audit many projects and rank them.",
    "research": "Answer a request with trusted tools only.",
    "reproduce": "Turn a paper into a benchmark entry.",
    "demo": "Audit a bundled example, with a replayed review.",
    "doctor": "Show what is installed and configured.",
    "mcp": "Serve audits to a coding agent over stdio.",
}
GROUPS = {
    "tool": "Write, check, promote and run analysis tools.",
    "skill": "Install the skills for Claude Code and Codex.",
}


def build_app() -> App:
    app = App(
        name="claimtie",
        help="Audit agent-made research: tie each number to its source, and that source to its code.",
        help_format="plaintext",
        version=lambda: version("claimtie"),
        default_parameter=Parameter(negative=()),
        result_action="return_int_as_exit_code_else_zero",
    )
    for name, summary in COMMANDS.items():
        app.command(f"claimtie.cli.{name}:{name}", name=name, help=summary)
    for name, summary in GROUPS.items():
        app.command(f"claimtie.cli.{name}:app", name=name, help=summary)
    return app


def run(arguments: Sequence[str]) -> int:
    try:
        return int(build_app()(arguments, exit_on_error=False) or 0)
    except CycloptsError:
        return 2
    except (ClaimtieError, OSError) as error:
        from claimtie.cli.console import complain

        complain(str(error))
        return 2
    except KeyboardInterrupt:
        print("claimtie: interrupted. Run the same command again to go on.", file=sys.stderr)
        return 130


def main() -> None:
    sys.exit(run(sys.argv[1:]))
