"""The reproducer reads a paper, binds its methods to slots, and repairs a slot that failed a check.

It never sees a test score, so it cannot tune towards the paper's number.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from claimtie import prompts
from claimtie.agents.loop import Outcome, ask
from claimtie.agents.reproducer.answers import Analysis, Mending, Plan, quotes_in
from claimtie.agents.reproducer.resolving import slot_problems
from claimtie.agents.reproducer.spans import as_text
from claimtie.gates.reproduce.quotes import Paper, holds_number
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Model
from claimtie.schema.reproduce import FREE_SLOTS, SLOTS, Benchmark, Entry, Method, Slot
from claimtie.toolkit.bench import Bench

ROLE = "reproducer"


@dataclass(frozen=True)
class Reproducer:
    """`question` is what tells this paper and its options from others in a cassette."""

    model: Model
    paper: Paper
    bench: Bench
    question: object

    def analyze(self, methods: Sequence[str]) -> Outcome[Analysis]:
        prompt = self._prompt("analyze", methods=methods)
        return ask(self.model, ROLE, prompt, Analysis, inputs=["analyze", self.question])

    def map(self, methods: list[Method], benchmarks: dict[str, Benchmark]) -> Outcome[Plan]:
        components = self.bench.components()

        def check(plan: Plan) -> list[str]:
            problems = [] if len(plan.entries) == len(methods) else [f"give {len(methods)} entries"]
            for entry in plan.entries:
                if sorted(slot.slot for slot in entry.slots) != sorted(SLOTS):
                    problems.append(f"{entry.name}: give each of the six slots once")
                found = (slot_problems(slot, self.paper, benchmarks, components) for slot in entry.slots)
                problems += [f"{entry.name}: {problem}" for some in found for problem in some]
                claimed = entry.reported
                if claimed and not holds_number(self.paper.all_located(claimed.evidence), claimed.value):
                    problems.append(f"{entry.name}: no quote holds the reported {claimed.value:g}")
            return problems + self._misquotes(plan)

        prompt = self._prompt(
            "map",
            analysis=Analysis(methods=methods).model_dump_json(),
            benchmarks=benchmarks,
            on_disk=self.bench.on_disk(),
            **self._toolkit(),
        )
        return ask(self.model, ROLE, prompt, Plan, check=check, inputs=["map", self.question])

    def repair(self, entry: Entry, slots: Sequence[Slot]) -> Outcome[Mending]:
        configuration = entry.configuration

        def check(mending: Mending) -> list[str]:
            others = [f"{plan.slot} is not involved" for plan in mending.slots if plan.slot not in slots]
            return others + self._misquotes(mending)

        prompt = self._prompt(
            "repair",
            failures="\n".join(f"{check.stage}, {check.name}: {check.detail}" for check in entry.failures),
            slots=slots,
            about=self.bench.benchmark(configuration.benchmark).about,
            configuration=configuration.model_dump_json(exclude={"reported"}, exclude_defaults=True),
            **self._toolkit(),
        )
        failed = [check.name for check in entry.failures]
        inputs = ["repair", self.question, configuration.name, len(entry.repairs), failed]
        return ask(self.model, ROLE, prompt, Mending, check=check, inputs=inputs)

    def _prompt(self, stage: str, **values: object) -> str:
        prompt = prompts.render(f"reproducer_{stage}", paper=as_text(self.paper.spans), **values)
        if len(prompt) > self.model.traits.max_chars:
            raise ClaimtieError(
                f"the paper makes a prompt of {len(prompt):,} characters, and {self.model.spec} takes "
                f"{self.model.traits.max_chars:,}: name a larger model, or a file with the relevant part"
            )
        return prompt

    def _toolkit(self) -> dict[str, object]:
        stubs = {name: one.stub for name, one in self.bench.components().items() if one.slot in FREE_SLOTS}
        return {"contracts": self.bench.contracts, "components": stubs}

    def _misquotes(self, answer: BaseModel) -> list[str]:
        lost = (q.text for q in self.paper.all_located(quotes_in(answer)) if not q.place)
        return [f"this quote is not in the paper: {text!r}" for text in dict.fromkeys(lost)]
