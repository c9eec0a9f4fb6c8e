"""Puts the checklist to a model, in the way that suits what it can do."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial

from claimtie import prompts
from claimtie.agents.loop import MAX_RESULT_CHARS, Outcome, Tool, ask
from claimtie.agents.replies import Answer
from claimtie.agents.reviewer.answer import CHECK_FIELDS, CheckAnswer, FullAnswer, NarrowAnswer, Overview
from claimtie.agents.reviewer.bundle import bundle
from claimtie.agents.reviewer.findings import verify
from claimtie.agents.reviewer.staged import Reading, Staged
from claimtie.agents.reviewer.tools import Tools
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.finding import Check
from claimtie.schema.model import AwaitingReply, BadReplyError, Model, ModelError, Reply

ROLE = "reviewer"
MAX_TURNS = 30
FULL_PROMPT_CHARS = 10_000  # the checklist and the answer's schema
NARROW_PROMPT_CHARS = 4_000  # a question, its schema and room for the follow-up


@dataclass
class Hearing:
    """One reviewer's answers. `hold` fills them in, and keeps what it has if the model fails midway."""

    staged: Staged
    model: Model
    generation: int
    checks: dict[Check, CheckAnswer] = field(default_factory=dict)
    overview: Overview | None = None
    replies: list[Reply] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    error: AwaitingReply | ModelError | None = None
    interruption: ClaimtieError | None = None

    def hold(self) -> None:
        traits = self.model.traits
        try:
            if traits.tools == "none" and not traits.by_hand:
                self._one_at_a_time()
            else:
                self._all_at_once()
        except (AwaitingReply, ModelError) as error:
            self.error = error

    def _all_at_once(self) -> None:
        traits = self.model.traits
        tools = Tools(self.staged, self.reading, min(MAX_RESULT_CHARS - 100, traits.max_chars // 12))
        room = traits.max_chars - FULL_PROMPT_CHARS
        prompt = prompts.render(
            ROLE,
            paper=[file.path for file in self.staged.of_kind("paper")],
            bundle=bundle(self.staged, room, self.reading) if traits.tools == "none" else None,
            listing=tools.list_files(),
            own_tools=traits.tools == "own",
        )
        offered = tools.offered() if traits.tools == "native" else []
        answer = self._ask("all", prompt, FullAnswer, _checks, offered).answer
        self.checks, self.overview = _checks(answer), answer
        self._note_opened_files()

    def _one_at_a_time(self) -> None:
        """The files come first and the question last, so that a server reuses what it has read."""
        files = bundle(self.staged, self.model.traits.max_chars - NARROW_PROMPT_CHARS, self.reading)
        question = partial(
            prompts.render, "reviewer_narrow", bundle=files, paper=self.staged.of_kind("paper")
        )
        for check in CHECK_FIELDS:
            try:
                outcome = self._ask(
                    check, question(check=check), NarrowAnswer, partial(_one_check, check), []
                )
                self.checks[check] = outcome.answer.as_check()
            except BadReplyError as error:
                self.error = error
        self.overview = self._ask("F", question(check="F"), Overview, lambda answer: {}, []).answer

    def _ask(
        self,
        question: str,
        prompt: str,
        answer: type[Answer],
        checks_of: Callable[[Answer], dict[Check, CheckAnswer]],
        tools: list[Tool],
    ) -> Outcome[Answer]:
        def problems(given: Answer) -> list[str]:
            verified = [
                each for check, part in checks_of(given).items() for each in verify(self.staged, check, part)
            ]
            return [problem for each in verified for problem in each.problems]

        with self.staged.on_disk() if self.model.traits.tools == "own" else nullcontext() as folder:
            outcome = ask(
                self.model,
                ROLE,
                prompt,
                answer,
                tools=tools,
                check=problems,
                inputs=[self.staged.inputs, question],
                max_turns=MAX_TURNS,
                folder=folder,
                generation=self.generation,
                settle=True,
            )
        self.replies += outcome.replies
        self.interruption = outcome.interruption
        return outcome

    def _note_opened_files(self) -> None:
        """A client tells which files it opened, not how far it read them."""
        words = {word for reply in self.replies for opened in reply.opened for word in _paths_in(opened)}
        names = Counter(path.rpartition("/")[2] for path in self.staged.files)
        for path, file in self.staged.files.items():
            name = path.rpartition("/")[2]
            if (name in words and names[name] == 1) or any(
                word.endswith(f"/{path}") or word == path or ("*" in word and fnmatchcase(path, word))
                for word in words
            ):
                self.reading.saw(path, range(1, len(file.lines) + 1))


def _paths_in(opened: str) -> list[str]:
    """What might be a path in a command: the whole of it, each word, and each quoted part."""
    return [opened, *re.split(r"""[\s"';|&()]+""", opened), *re.split(r"""\\?["']""", opened)]


def _checks(answer: FullAnswer) -> dict[Check, CheckAnswer]:
    return {check: getattr(answer, name) for check, name in CHECK_FIELDS.items()}


def _one_check(check: Check, answer: NarrowAnswer) -> dict[Check, CheckAnswer]:
    return {check: answer.as_check()}
