"""Whether edited LaTeX still compiles. A paper is a program, so it compiles in the sandbox or not at all."""

import re
import shutil
import tempfile
from collections import Counter
from functools import cached_property
from pathlib import Path, PurePosixPath

from claimtie import sandbox
from claimtie.gates.edits.draft import Draft
from claimtie.sandbox.staging import write_files
from claimtie.store.secrets import mask

LIMITS = sandbox.Limits(seconds=90, memory_mib=2048, disk_mib=256)  # a long paper takes under 20 s
COMMAND = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-draftmode", "-output-directory=/out"]
TEX_FOLDERS = (Path("/etc/texmf"), Path("/var/lib/texmf"))
_STRUCTURE = re.compile(r"\\(?:begin|end)\{[^{}]*\}|\\[][()\\]|\\.|\$\$|[{}$&#]", re.DOTALL)
_ERROR = re.compile(r"^! *(.*)", re.MULTILINE)
_GAVE_UP = re.compile(r"Emergency stop|Fatal error|That makes 100 errors")


def structure(source: str) -> Counter[str]:
    """What an edit must leave as it is: open groups and formulas, environments, cells and rows."""
    found = Counter(_STRUCTURE.findall(source))
    kept = Counter(
        {
            name: count
            for name, count in found.items()
            if re.fullmatch(r"[&#]|\$\$|\\[][()\\]|\\\w+\{.*", name)
        }
    )
    kept["{"], kept["$"] = found["{"] - found["}"], found["$"] % 2
    return kept


class Compiler:
    """Compares each draft with the paper as it came, which may have errors of its own."""

    def __init__(self, original: Draft) -> None:
        self.original = original
        self.obstacle = ""
        self.asked = False

    @property
    def statement(self) -> str | None:
        if not self.asked:
            return None
        if self._baseline is None:
            return f"not compiled, since {self.obstacle}; only its structure was checked"
        known = (
            f", with no error beyond the {self._baseline.total()} that it had before"
            if self._baseline
            else ""
        )
        return f"compiles with pdflatex in the sandbox{known}"

    def objection(self, draft: Draft) -> str | None:
        if not draft.is_latex:
            return None
        self.asked = True
        if any(structure(text) != structure(self.original.text(file)) for file, text in draft.texts.items()):
            return "it changes the LaTeX's braces, formulas, cells or environments"
        if self._baseline is None:
            return None
        new = self._errors(draft) - self._baseline
        return f"the LaTeX would no longer compile: {next(iter(new))}" if new else None

    @cached_property
    def _baseline(self) -> Counter[str] | None:
        if shutil.which("pdflatex") is None:
            self.obstacle = "pdflatex is not installed"
            return None
        try:
            errors = self._errors(self.original)
        except sandbox.SandboxUnavailableError:
            self.obstacle = "there is no sandbox to run pdflatex in"
            return None
        if any(map(_GAVE_UP.search, errors)):
            self.obstacle = f"it did not compile before the edits either ({next(iter(errors))})"
            return None
        return errors

    def _errors(self, draft: Draft) -> Counter[str]:
        root, manuscript = draft.original.folder.root, draft.original.manuscript
        assert manuscript is not None
        main = PurePosixPath(manuscript.path)
        with tempfile.TemporaryDirectory(prefix="claimtie-latex-") as scratch:
            edited, out = Path(scratch, "edited"), Path(scratch, "out")
            write_files(edited, draft.contents())
            # \include writes an .aux file in a folder like that of its source.
            for file in map(PurePosixPath, manuscript.files):
                if file.is_relative_to(main.parent):
                    (out / file.parent.relative_to(main.parent)).mkdir(parents=True, exist_ok=True)
            seen = {str(folder): folder for folder in TEX_FOLDERS if folder.is_dir()} | {"/project": root}
            for name in draft.texts:
                seen[f"/project/{draft.original.folder.locate(name).relative_to(root).as_posix()}"] = (
                    edited / name
                )
            outcome = sandbox.run(
                [*COMMAND, f"./{main.name}"],
                read_only=seen,
                writable={"/out": out},
                cwd=f"/project/{main.parent}",
                env={"TEXINPUTS": ".:/project:", "max_print_line": "1000", "openout_any": "p"},
                limits=LIMITS,
            )
        lines = (re.sub(r" on input line \d+", "", line) for line in _ERROR.findall(outcome.stdout))
        errors = Counter(mask(line)[:200].rstrip(". ") for line in lines)
        if outcome.stopped or not (outcome.ok or errors):
            errors[f"Fatal error: {outcome.cause[:200]}"] += 1
        return errors
