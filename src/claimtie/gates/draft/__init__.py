"""The validator of `claimtie research`: every number, citation and figure of a draft needs a source."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from claimtie.gates.draft.binding import answers, bind, bind_spread
from claimtie.gates.draft.citations import Library
from claimtie.gates.draft.figures import drawn, figure_fault
from claimtie.gates.draft.given import Given
from claimtie.gates.draft.places import Place, Statement, statements
from claimtie.gates.draft.recorded import Recorded, Value
from claimtie.readers.numbers import find_numbers
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.manuscript import Number
from claimtie.schema.research import Draft, Problem, ResearchRequest, Validation

WORDING = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|[%°±]")


def validate(
    draft: Draft, request: ResearchRequest, entries: Sequence[LedgerEntry], root: Path
) -> Validation:
    """`root` is the folder that the ledger's files lie in."""
    validator = _Validator(request, Recorded(entries))
    problems = list(_shape(draft, request))
    for statement in statements(draft):
        problems += validator.problems(statement)
    for figure in (figure for section in draft.sections for figure in section.figures):
        if fault := figure_fault(figure, validator.recorded, root):
            problems.append(Problem(rule="figure", text=figure.file, message=fault))
        elif drawn(validator.recorded)[figure.file].tool_status == "candidate":
            validator.provisional.add(figure.caption)
    return Validation(
        problems=list(dict.fromkeys(problems)), numbers=validator.standing, provisional=validator.provisional
    )


def same_wording(first: str, second: str) -> bool:
    return WORDING.findall(first.casefold()) == WORDING.findall(second.casefold())


class _Validator:
    def __init__(self, request: ResearchRequest, recorded: Recorded) -> None:
        self.request, self.recorded = request, recorded
        self.given = Given(request, recorded, list(request.inputs))
        self.library = Library(request.papers)
        self.standing = 0
        self.provisional: set[str] = set()

    def problems(self, statement: Statement) -> Iterator[Problem]:
        is_answer = statement.quantity is not None
        if not is_answer and any(same_wording(statement.whole, asked) for asked in self.request.quantities):
            return
        text = self.given.without_names(statement.text)
        numbers = find_numbers(text)
        words = " | ".join(filter(None, [statement.beside, statement.text]))
        problem = partial(Problem, text=words, answer=statement.answer)
        if is_answer and statement.text and not numbers:
            message = "a value is a measured number: if there is none, leave it empty and give the reason"
            yield problem(rule="shape", message=message)
        for fault in self.library.faults(statement.text):
            yield problem(rule="citation", message=fault)
        for stray in self.given.strays(text, numbers):
            yield problem(
                rule="number", message=f"{stray} cannot be checked: use plain digits, or leave it out"
            )
        bound: dict[Number | None, list[Value]] = {}
        for number in numbers:
            place = Place.of(number, statement)
            if anchors := bound.get(number.spread_of):
                values, fault = bind_spread(place, anchors, self.recorded), "it is not that value's own error"
            else:
                values, fault = bind(place, self.recorded, any(n.spread_of is number for n in numbers))
            if values and statement.quantity is not None and not anchors:
                fault = f"it is [{values[0]}], which is not the quantity that was asked for"
                values = [value for value in values if answers(value, statement.quantity, self.recorded)]
            bound[number] = values
            # An answer is a measurement, and so is the error of one: neither can be given or quoted.
            measured = bool(anchors) or is_answer
            refusal = None if values or measured else self.library.refusal(place)
            if values or refusal == "" or (not measured and self.given.holds(place)):
                self.standing += 1
            else:
                message = f"{number.text}: {refusal or fault}"
                yield problem(rule="citation" if refusal else "number", message=message)
            if values and all(value.entry.tool_status == "candidate" for value in values):
                self.provisional.add(statement.whole)


def _shape(draft: Draft, request: ResearchRequest) -> Iterator[Problem]:
    for table in (table for section in draft.sections for table in section.tables):
        if any(len(row) != len(table.header) for row in table.rows):
            yield Problem(
                rule="shape", text=table.caption, message="each row needs as many cells as the header"
            )
    for quantity in request.quantities:
        if not any(same_wording(quantity, answer.quantity) for answer in draft.answers):
            message = "no answer has this wording as its quantity"
            yield Problem(rule="unanswered", text=quantity, message=message, blocking=False)
