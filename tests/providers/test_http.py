import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import BaseModel

from claimtie import providers
from claimtie.agents.loop import Tool, ask
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import BadReplyError, ModelError, ModelOptions, ReplayError
from claimtie.store.config import config_file
from tests.providers.loopback import Loopback, Turn

KEY = "dummy-key-for-the-loopback-0001"
ROUTES = {
    "chat": ("openai/gpt-5.5", "/v1", ""),
    "responses": ("openai/gpt-5.5", "/v1", 'api = "responses"'),
    "anthropic": ("anthropic/claude-opus-4-6", "", ""),
    "litellm": ("hosted_vllm/qwen3", "/v1", "tools = true\ninput_price = 1\noutput_price = 2"),
}
FIVE = Turn('{"total": 5}')
every_route = pytest.mark.parametrize("route", ROUTES)


class Total(BaseModel):
    total: int


def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


@pytest.fixture
def serve(monkeypatch):
    def start(route, script, models=""):
        spec, path, settings = ROUTES[route]
        server = Loopback(script)
        server.spec = spec
        config_file().parent.mkdir(exist_ok=True)
        config_file().write_text(
            f'[models]\n{models}\n[models.settings."{spec}"]\n'
            f'base_url = "{server.url}{path}"\napi_key_env = "MOCK_API_KEY"\n{settings}\n'
        )
        monkeypatch.setenv("MOCK_API_KEY", KEY)
        return server

    return start


def total(spec, prompt="What is 2 + 3?", inputs=None, **options):
    with providers.session(ModelOptions(**options)) as session:
        model = providers.open_model(spec, session, "adder")
        return ask(model, "adder", prompt, Total, tools=[Tool.of(add)], inputs=inputs), session


@every_route
def test_a_tool_call_goes_round_and_is_priced(serve, route):
    with serve(route, [Turn(tool=("add", {"a": 1200, "b": 34})), FIVE]) as server:
        outcome, _ = total(server.spec)
    first, second = map(json.dumps, server.bodies)
    assert outcome.answer.total == 5
    assert "Add two numbers." in first and "1234" not in first and "1234" in second
    assert KEY in str(server.headers[0])
    usage = outcome.usage
    assert (usage.input_tokens, usage.cached_tokens, usage.output_tokens) == (2000, 800, 200)
    assert 0 < usage.cost < 0.05


@pytest.mark.parametrize(
    ("route", "sent"),
    [
        ("chat", ['"reasoning_effort": "high"']),
        ("responses", ['"effort": "high"', "prompt_cache_key", '"store": false', '"strict": true']),
        ("anthropic", ['"effort": "high"', '"cache_control": {"type": "ephemeral"}', "json_schema"]),
    ],
)
def test_effort_is_high_and_the_prompt_is_cached(serve, route, sent):
    with serve(route, [FIVE]) as server:
        total(server.spec)
        total(server.spec, effort="low")
    assert all(text in json.dumps(server.bodies[0]) for text in sent)
    assert '"low"' in json.dumps(server.bodies[1])


@every_route
def test_transient_faults_are_retried_after_the_time_asked_for(serve, route, monkeypatch):
    waits = []
    monkeypatch.setattr("tenacity.nap.time", type("Clock", (), {"sleep": waits.append}))
    with serve(route, [Turn(status=429, headers={"retry-after": "7"}), Turn(status=500), FIVE]) as server:
        outcome, session = total(server.spec)
    assert outcome.answer.total == 5
    assert [attempt.status for attempt in session.attempts] == ["error", "error", "ok"]
    assert len(server.bodies) == 3 and waits[0] == 7 and 0 < waits[1] < 7


@every_route
@pytest.mark.parametrize(
    ("turn", "calls", "cause"),
    [
        (Turn("down", status=500, headers={"retry-after": "0"}), 2, "HTTP 500"),
        (Turn("later", status=429, headers={"retry-after": "3600"}), 1, "HTTP 429"),
        (Turn("insufficient_quota", status=429), 1, "insufficient_quota"),
        (Turn(f"bad key {KEY}", status=401), 1, "MOCK_API_KEY"),
        (Turn("too long", status=400), 1, "too long"),
    ],
)
def test_a_lasting_fault_names_its_cause(serve, route, turn, calls, cause):
    with serve(route, [turn], "attempts = 2") as server, pytest.raises(ModelError, match=cause) as error:
        total(server.spec)
    assert len(server.bodies) == calls
    assert KEY not in str(error.value)


@every_route
@pytest.mark.parametrize("turn", [Turn(delay=1), Turn(raw="<html>Log in</html>")])
def test_a_time_out_or_a_web_page_is_an_error(serve, route, turn):
    with serve(route, [turn], "attempts = 1\ntimeout = 0.2") as server, pytest.raises(ModelError):
        total(server.spec)


@every_route
@pytest.mark.parametrize("stop", ["cut_off", "refused"])
def test_an_answer_that_did_not_end_well_is_not_taken_or_kept(serve, route, stop):
    with serve(route, [Turn(FIVE.text, stop=stop), FIVE]) as server:
        with pytest.raises(BadReplyError, match=stop.replace("_", " ")):
            total(server.spec)
        assert total(server.spec)[0].answer.total == 5


@pytest.mark.parametrize(
    ("spec", "variable"),
    [
        ("openai/gpt-5.5", "OPENAI"),
        ("anthropic/claude-opus-4-6", "ANTHROPIC"),
        ("deepseek/deepseek-chat", "DEEPSEEK"),
    ],
)
def test_a_missing_key_names_its_variable(spec, variable):
    with pytest.raises(ModelError, match=f"set {variable}_API_KEY"):
        total(spec)


@every_route
def test_a_recording_replays_with_no_key_server_config_or_spec(serve, route, tmp_path, monkeypatch):
    cassette = tmp_path / "calls.json"
    script = [
        Turn(tool=("add", {"a": 2, "b": 3}), headers={"set-cookie": "id=crumb"}),
        Turn(f"{KEY} {FIVE.text}"),
    ]
    with serve(route, script) as server:
        live, _ = total(server.spec, inputs="sum", record=cassette)
    config_file().unlink()
    monkeypatch.delenv("MOCK_API_KEY")
    stored = cassette.read_text()
    assert stored.count("http_body") == 2
    assert not any(private in stored for private in (KEY, "crumb", "127.0.0.1", "2 + 3"))

    replayed, session = total(None, inputs="sum", replay=cassette)
    assert (replayed.answer, replayed.last.model) == (live.answer, live.last.model)
    assert replayed.last.source == "replay" and replayed.provisional and not session.notices
    assert "older" in total(None, "Reworded", inputs="sum", replay=cassette)[1].notices[0]
    with pytest.raises(ReplayError, match="changed since it was recorded"):
        total(None, inputs="other", replay=cassette)


def test_a_finished_call_is_not_paid_for_twice_and_can_still_be_recorded(serve, tmp_path):
    with serve("chat", [Turn(tool=("add", {"a": 2, "b": 3})), Turn(status=400), FIVE]) as server:
        with pytest.raises(ModelError):
            total(server.spec)
        _, session = total(server.spec, record=tmp_path / "calls.json")
    assert [attempt.status for attempt in session.attempts] == ["stored", "ok"]
    assert len(server.bodies) == 3
    assert total(None, replay=tmp_path / "calls.json")[0].answer.total == 5


def test_recording_never_overwrites_another_file(tmp_path):
    (tmp_path / "results.json").write_text('{"f1": 0.8}')
    with pytest.raises(ClaimtieError, match="not a claimtie cassette"):
        total("manual", record=tmp_path / "results.json")
    assert (tmp_path / "results.json").read_text() == '{"f1": 0.8}'


def test_the_budget_caps_each_reply_and_stops_before_it_is_passed(serve):
    with serve("litellm", [Turn(tool=("add", {"a": 2, "b": 3}))]) as server:
        with pytest.raises(ModelError, match="--max-cost"):
            total(server.spec, max_cost=0.005)
        paid = len(server.bodies)
        assert 0 < paid * 0.0012 <= 0.005
        assert all(1000 <= body["max_tokens"] <= 2500 for body in server.bodies)
        with pytest.raises(ModelError, match="--max-cost"):
            total(server.spec, "Another", max_cost=0)
        assert len(server.bodies) == paid


def test_a_budget_needs_a_price(monkeypatch):
    with Loopback([FIVE]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        with pytest.raises(ModelError, match="input_price"):
            total("openai/home-made", max_cost=1)
        assert total("openai/home-made")[0].usage.cost is None


def test_the_usual_key_is_not_sent_to_a_models_own_endpoint(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with serve("chat", [FIVE]) as server:
        config_file().write_text(config_file().read_text().replace("api_key_env", "# api_key_env"))
        total(server.spec)
    assert KEY not in str(server.headers[0])


def test_calls_to_one_provider_are_bounded(serve):
    running, peaks = [], []

    def slowly(body):
        running.append(body)
        time.sleep(0.1)
        peaks.append(len(running))
        running.pop()
        return FIVE

    with serve("chat", slowly, "max_parallel = 2") as server, ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: total(server.spec, f"Question {number}"), range(6)))
    assert len(peaks) == 6 and max(peaks) <= 2
