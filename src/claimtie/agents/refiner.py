"""The refiner: a model rewords flagged sentences and suggests fixes to the code. Code checks all of it."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel, Field

from claimtie import prompts
from claimtie.agents.loop import Outcome, ask
from claimtie.gates.edits.flagged import Flagged
from claimtie.gates.edits.patches import CodeFault
from claimtie.gates.edits.rewrites import MOST_GROWTH, WITHDRAWN
from claimtie.providers.families import UNKNOWN, family_of
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.heal import MARK, Refusal
from claimtie.schema.manuscript import Table
from claimtie.schema.model import Model

ROLE = "refiner"
MOST_SENTENCES = 60
MOST_NOTES = 6
MOST_ROWS = 40


class Rewrite(BaseModel):
    id: str
    text: str = Field(description="The whole new sentence, in the source's markup.")
    reason: str = Field(description="One short sentence for the author.")


class Fix(BaseModel):
    file: str
    old: str = Field(description="Code that stands exactly once in the file.")
    new: str
    reason: str


class Refinement(BaseModel):
    rewrites: list[Rewrite]
    fixes: list[Fix] = []


def refine(
    model: Model,
    sentences: list[Flagged],
    faults: list[CodeFault],
    refused: Mapping[str, Refusal],
    *,
    latex: bool,
    inputs: object,
) -> Outcome[Refinement]:
    """`refused` has, by sentence, the last round's attempt and what was wrong with it."""
    tables = list(dict.fromkeys(table for sentence in sentences for table in sentence.tables))
    prompt = prompts.render(
        ROLE,
        sentences=sentences,
        tables=[_printed(table) for table in tables],
        faults=faults,
        refused=refused,
        latex=latex,
        mark=MARK,
        withdrawn=WITHDRAWN,
        growth=MOST_GROWTH,
        most_notes=MOST_NOTES,
    )
    return ask(model, ROLE, prompt, Refinement, inputs=inputs)


def require_other_family(refiner: str, reviewers: Iterable[str], *, answered: bool) -> None:
    """A model must not score its own family's wording. Before they answer, only specs are known."""
    own = family_of(refiner)
    for reviewer in reviewers:
        families = {own, family_of(reviewer)}
        if answered if UNKNOWN in families else len(families) == 1:
            cause = "the family of one is unknown" if UNKNOWN in families else f"both are of the {own} family"
            raise ClaimtieError(
                f"the refiner ({refiner}) and the reviewer ({reviewer}) must be of different families, "
                f"but {cause}: name another --refiner, or pass --reviewer none"
            )


def _printed(table: Table) -> str:
    rows = (" | ".join(cell.text for cell in row) for row in table.rows[:MOST_ROWS])
    return "\n".join([table.caption, *rows]).strip()
