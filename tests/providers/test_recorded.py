"""A real local model's HTTP responses, replayed through each SDK. cassettes/README.md says how to record."""

from pathlib import Path

import pytest
from pydantic import BaseModel

from claimtie import providers
from claimtie.agents.loop import ask
from claimtie.schema.model import ModelOptions

CASSETTES = Path(__file__).parents[2] / "cassettes" / "sdk"
MODEL = "granite-3.3-2b-instruct"
SPECS = {"openai": f"openai/{MODEL}", "anthropic": f"anthropic/{MODEL}", "litellm": f"hosted_vllm/{MODEL}"}
QUESTION = "A script sets SEEDS = [0, 1, 2] and runs once for each. How many seeds does it run?"


class Count(BaseModel):
    seeds: int


def count_seeds(spec, options):
    with providers.session(options) as session:
        return ask(providers.open_model(spec, session, "counter"), "counter", QUESTION, Count), session


@pytest.mark.parametrize("sdk", SPECS)
def test_a_real_response_replays_through_the_sdk(sdk):
    outcome, session = count_seeds(None, ModelOptions(replay=CASSETTES / f"{sdk}.json"))
    assert (outcome.answer.seeds, outcome.family, outcome.last.source) == (3, "ibm", "replay")
    assert outcome.usage.input_tokens > 0 and not session.notices
    assert [(call.spec, call.reply) for call in session.played.calls.values()] == [(SPECS[sdk], None)] * len(
        outcome.replies
    )


if __name__ == "__main__":
    for name, spec in SPECS.items():
        print(name, count_seeds(spec, ModelOptions(record=CASSETTES / f"{name}.json"))[0].answer)
