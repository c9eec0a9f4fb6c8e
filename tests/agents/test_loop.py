import pytest
from pydantic import BaseModel

from claimtie import providers
from claimtie.agents.loop import Tool, ask
from claimtie.providers.scripted import ScriptedModel, call
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import AwaitingReply, BadReplyError, ModelError, ModelOptions, Traits


class Total(BaseModel):
    total: int


def halve(number: int) -> int:
    """Half of an even number."""
    if number % 2:
        raise ClaimtieError(f"{number} is odd")
    return number // 2


def total(model, **options):
    return ask(model, "halver", "Halve 84.", Total, tools=[Tool.of(halve)], **options)


def last_sent(model):
    return model.requests[-1].messages[-1].text


@pytest.mark.parametrize(
    "text",
    [
        '{"total": 42}',
        'Say {"a": 1}, or {x}.\n```json\n{"total": 42}\n```\nDone.',
        '{"total": 1} no: {"total": 42}',
    ],
)
def test_the_answer_is_found_among_prose(text):
    assert total(ScriptedModel([text])).answer.total == 42


@pytest.mark.parametrize(
    "text", ["", "It passes.", '{"total": "many"}', '{"parts": [{"total": 1}, {"tot', '{"a":' * 5000]
)
def test_a_malformed_answer_gets_one_follow_up(text):
    assert total(ScriptedModel([text, {"total": 42}])).answer.total == 42
    with pytest.raises(BadReplyError):
        total(ScriptedModel([text, text, {"total": 42}]))


def test_what_the_check_still_objects_to_is_returned():
    model = ScriptedModel([{"total": 1}, {"total": 2}])
    outcome = total(model, check=lambda answer: [f"{answer.total} is too small"])
    assert "1 is too small" in last_sent(model)
    assert outcome.problems == ["2 is too small"]


def test_a_tools_failure_goes_back_to_the_model():
    calls = [call("halve", number=3), call("halve", size=4), call("double"), call("halve", number=84)]
    model = ScriptedModel([calls, {"total": 42}])
    total(model)
    odd, misnamed, unknown, fine = (message.text for message in model.requests[-1].messages[-4:])
    assert (
        "3 is odd" in odd and "number: Field required" in misnamed and "no tool" in unknown and fine == "42"
    )


def test_tools_work_without_native_calls():
    asking = {"tool_calls": [{"name": "halve", "arguments": {"number": 2468}}]}
    model = ScriptedModel([asking, {"total": 42}], traits=Traits(tools="none"))
    total(model)
    assert "Half of an even number." in model.requests[0].messages[0].text and not model.requests[0].tools
    assert "1234" in last_sent(model)


def test_tool_rounds_are_bounded():
    model = ScriptedModel([[call("halve", number=2)]] * 50)
    with pytest.raises(BadReplyError):
        total(model, max_turns=3)
    assert len(model.requests) == 5


def by_hand(folder, **options):
    with providers.session(ModelOptions(manual_dir=folder, **options)) as session:
        return total(providers.open_model("manual", session, "halver"))


def pause(folder):
    with pytest.raises(AwaitingReply) as waiting:
        by_hand(folder)
    return waiting.value


def test_manual_goes_on_turn_by_turn_and_replays(tmp_path):
    first = pause(tmp_path)
    assert "Reviewer-Model: <exact id>" in first.request_path.read_text()
    first.reply_path.write_text(
        'Reviewer-Model: gpt-5.5\n{"tool_calls": [{"name": "halve", "arguments": {"number": 2468}}]}'
    )
    second = pause(tmp_path)
    assert all(text in second.request_path.read_text() for text in ("Halve 84.", "1234"))
    second.reply_path.write_text('Reviewer-Model: gpt-5.5\n{"total": 42}')
    outcome = by_hand(tmp_path, record=tmp_path / "calls.json")
    assert (outcome.family, outcome.last.source, outcome.provisional) == ("openai", "manual", True)
    assert by_hand(tmp_path / "elsewhere", replay=tmp_path / "calls.json").answer.total == 42


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "opening",
    ["Reviewer-Model: gpt-5.5", "\r\n**Reviewer-Model:** `gpt-5.5`", "```\r\nreviewer-model: gpt-5.5"],
)
def test_a_reply_as_people_save_it(tmp_path, encoding, opening):
    pause(tmp_path).reply_path.write_bytes(
        f'{opening}\r\n\r\n```json\r\n{{\xa0"total": 42}}\r\n```'.encode(encoding)
    )
    assert by_hand(tmp_path).last.model == "gpt-5.5"


def test_a_reply_must_name_its_model(tmp_path):
    pause(tmp_path).reply_path.write_text('{"total": 42}')
    with pytest.raises(ModelError, match="must open with"):
        by_hand(tmp_path)
