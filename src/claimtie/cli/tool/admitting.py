"""claimtie tool new, check and pin"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cyclopts import Parameter

from claimtie import providers
from claimtie.cli import console
from claimtie.reports.tool import report_screen, short
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Effort, Model, ModelOptions
from claimtie.schema.tool import Admission, ToolReport
from claimtie.store.versioned import validating
from claimtie.toolkit import drafts
from claimtie.toolkit.freezing import checked_name
from claimtie.toolkit.workspace import Workspace

HERE = Path()


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Models:
    reviewer: str | None = None
    """none, auto, manual, codex, claude or PROVIDER/MODEL, of another family than the coder's."""
    record: Path | None = None
    """Record the model calls in this cassette."""
    replay: Path | None = None
    """Replay the model calls from this cassette."""
    max_cost: float | None = None
    """Stop at this many US dollars."""
    effort: Effort | None = None
    """How hard the models think."""

    @property
    def options(self) -> ModelOptions:
        with validating():
            return ModelOptions(
                record=self.record, replay=self.replay, max_cost=self.max_cost, effort=self.effort
            )

    def open_reviewer(self, session: providers.Session, coder: str | None) -> Model | None:
        from claimtie.agents.tool_reviewer import ROLE

        if self.reviewer == "none" or not (self.reviewer or session.specs(ROLE)):
            return None
        return providers.open_model(self.reviewer, session, ROLE, avoid=[coder])


NO_MODELS = Models()


def new(
    description: str,
    /,
    *,
    name: str | None = None,
    coder: str | None = None,
    attempts: int = 3,
    models: Models = NO_MODELS,
    python: str | None = None,
    workspace: Path = HERE,
    json: bool = False,
) -> int:
    """Have a model write a tool and its tests, and rework them until they pass.

    Parameters
    ----------
    description
        What the tool must do.
    name
        Its folder under toolkit/. By default the description's first words.
    coder
        auto, manual, codex, claude or PROVIDER/MODEL.
    attempts
        How many drafts the coder may write.
    """
    from claimtie.graph.admit import Admitter

    if attempts < 1 or not description.strip():
        raise ClaimtieError("say what the tool must do, and allow at least one attempt")
    name = checked_name(name or drafts.name_for(description))
    with providers.session(models.options) as session, console.progress() as step:
        writer = providers.open_model(coder, session, "coder")
        reviewer = models.open_reviewer(session, writer.spec)
        admitter = Admitter(
            Workspace(workspace),
            name,
            description,
            writer,
            reviewer,
            python,
            max_attempts=attempts,
            progress=step,
        )
        admission = admitter.advance()
    _present(admission, admission if json else None, session)
    return int(admission.status == "STOPPED")


def check(
    folder: Path,
    /,
    *,
    against: Path | None = None,
    description: str = "",
    author: str | None = None,
    models: Models = NO_MODELS,
    fail_on: Literal["warn", "fail", "never"] = "fail",
    python: str | None = None,
    workspace: Path = HERE,
    json: bool = False,
) -> int:
    """Put a tool through the gates, and through a review if a reviewer is named.

    Parameters
    ----------
    folder
        The tool's folder, or the name of a candidate.
    against
        The folder of its old version. By default the trusted tool of that name.
    description
        What it must do, for the reviewer. By default its docstring.
    author
        The model that wrote it, or human.
    fail_on
        Exit 1 on a finding this grave, and 3 if the review did not finish.
    python
        The interpreter whose packages the tool needs.
    """
    from claimtie.graph.admit import Admitter

    space = Workspace(workspace)
    folder = space.locate(folder)
    with providers.session(models.options) as session, console.progress() as step:
        reviewer = models.open_reviewer(session, author)
        name = folder.resolve().name
        admission = Admitter(
            space, name, description, None, reviewer, python, author, folder, against, progress=step
        ).advance()
    report = admission.report
    assert report
    _present(admission, report if json else None, session, folder)
    severities = {finding.severity for finding in (*report.findings, *report.review.findings)}
    if fail_on == "never":
        return 0
    return (
        1
        if severities & {"fail", fail_on}
        else 3 * (report.review.status in ("INCOMPLETE", "AWAITING_REPLY"))
    )


def pin(folder: Path, /, *, workspace: Path = HERE) -> int:
    """Record in a tool's pins.json the hashes of the trusted tools that it imports."""
    space = Workspace(workspace)
    pins = space.pin(space.locate(folder))
    console.show(
        "\n".join(f"{name} {short(digest)}" for name, digest in pins.items()) or "It imports no tool."
    )
    return 0


def _present(
    admission: Admission,
    as_json: Admission | ToolReport | None,
    session: providers.Session,
    folder: Path | None = None,
) -> None:
    if as_json:
        console.show_json(as_json)
    elif admission.report:
        console.show(report_screen(admission.report))
    for notice in session.notices:
        console.tell(notice)
    if admission.status == "AWAITING_PROMOTION":
        console.tell(f"A person may now run `claimtie tool promote {folder or admission.name}`.")
    elif admission.status != "STOPPED" or not (folder and admission.report and admission.report.failures):
        console.tell(f"{admission.name}: {admission.reason}")
