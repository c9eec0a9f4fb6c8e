"""Audits and heals every case."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from benchmarks.seeded import corpus
from benchmarks.seeded.scoring import Trial
from claimtie.graph.audit import run_audit
from claimtie.graph.heal import run_heal
from claimtie.schema.heal import HealOptions
from claimtie.schema.options import AuditOptions
from claimtie.schema.run import RerunOptions

CASSETTES = Path(__file__).parents[2] / "cassettes" / "seeded"
EXECUTOR = "claude"  # the family of the model that wrote the cases


@dataclass(frozen=True)
class Models:
    """A spec asks that model and records it. None replays the cassette."""

    reviewer: str | None = None
    refiner: str | None = None
    manual_dir: Path | None = None

    def source(self, role: str, spec: str | None) -> dict[str, Path | None]:
        use = {} if spec == "none" else {"record" if spec else "replay": CASSETTES / f"{role}.json"}
        return {**use, "manual_dir": self.manual_dir}


def run_case(name: str, work: Path, models: Models) -> Trial:
    root, expected = corpus.build(name, work), corpus.expected(name)
    audit = {
        "reviewers": [models.reviewer] if models.reviewer else [],
        **models.source("reviewer", models.reviewer),
    }
    report = run_audit(
        root, AuditOptions.model_validate({**audit, "executor": EXECUTOR, "run": RerunOptions()})
    )
    # Healing runs without the reviewer, so that the two recorded models may be of one family.
    refiner = models.refiner if expected.untrue_wording else "none"
    heal = {"refiner": refiner, "reviewers": ["none"], "apply": True, **models.source("refiner", refiner)}
    healed = Path(shutil.copytree(root, work / "healed" / name))
    healing = run_heal(healed, HealOptions.model_validate(heal))
    return Trial(name, root, expected, report, healing, (healed / "paper.tex").read_text())
