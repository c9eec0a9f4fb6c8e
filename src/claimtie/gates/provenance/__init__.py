"""The provenance gate: ties each result number of the paper to the stored value that backs it."""

from dataclasses import dataclass, field

from claimtie.gates.provenance.best_seed import best_seed
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.candidate_tool import candidate_tool
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.ledger import Ledger
from claimtie.gates.provenance.missing_file import missing_file
from claimtie.gates.provenance.no_results import no_results
from claimtie.gates.provenance.number_mismatch import number_mismatch
from claimtie.gates.provenance.run_names import run_names
from claimtie.gates.provenance.setting_mismatch import setting_mismatch
from claimtie.gates.provenance.single_run_spread import single_run_spread
from claimtie.gates.provenance.spliced_row import spliced_row
from claimtie.gates.provenance.traced import Traced
from claimtie.gates.provenance.tracer import bind_manuscript
from claimtie.gates.provenance.unbacked_table import unbacked_table
from claimtie.gates.provenance.unfinished_run import unfinished_run
from claimtie.gates.provenance.untraceable_number import untraceable_number
from claimtie.gates.provenance.values import all_values
from claimtie.gates.provenance.wording import Lexicon
from claimtie.gates.provenance.wrong_direction import wrong_direction
from claimtie.gates.provenance.wrong_total import wrong_total
from claimtie.readers.project import Project
from claimtie.schema.claim import Claim
from claimtie.schema.finding import Finding

RULES = (
    no_results,
    wrong_direction,
    wrong_total,
    best_seed,
    spliced_row,
    single_run_spread,
    missing_file,
    unbacked_table,
    number_mismatch,
    untraceable_number,
    unfinished_run,
    candidate_tool,
    setting_mismatch,
)
"""A flagged claim goes to the first rule that names its cause."""


@dataclass
class Provenance:
    claims: list[Claim] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    bindings: dict[str, Binding] = field(default_factory=dict)
    """By claim id: its `number` and `passage` in the manuscript, and how it was tied."""


def trace(project: Project) -> Provenance:
    if project.manuscript is None:
        return Provenance()
    names = run_names(project)
    lexicon = Lexicon({key: name.title for key, name in names.items()})
    claims, grids = bind_manuscript(project.manuscript, ValueIndex(all_values(project.evidence), lexicon))
    ledger = Ledger.read(project)
    claims = [claim for claim in claims if not ledger.is_argument(claim)]
    for place, claim in enumerate(claims, 1):
        claim.id = f"C{place}"
    traced = Traced(project, names, claims, grids, ledger)
    findings = [finding for rule in RULES for finding in rule(traced)]
    return Provenance([claim.claim() for claim in claims], findings, {claim.id: claim for claim in claims})
