import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimtie.store.secrets import mask

BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.mark.parametrize(
    "line",
    [
        f'client = OpenAI("sk-proj-{BODY}")',
        f"hf_{BODY}",
        f"ghp_{BODY}",
        f"export WANDB_API_KEY={BODY}",
        f'os.environ["MY_TOKEN"] = "{BODY}"',
        f'{{"secret_key": "{BODY}"}}',
        f'"source": "api_key = \\"{BODY}\\""',
        f'wandb.login(key="{BODY}")',
        f"Authorization: Bearer {BODY}",
        f"python run.py --api-key {BODY}",
        f"postgres://lab:{BODY}@db/results",
        f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n{BODY}==\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_secrets_are_hidden(line):
    assert BODY[4:20] not in mask(line)
    assert mask(line).count("\n") == line.count("\n")


@pytest.mark.parametrize(
    "line",
    [
        "pad_token = tokenizer.eos_token",
        'api_key = os.environ["OPENAI_API_KEY"]',
        '"loss_per_token": 1.2345678901234567e-05',
        '"time_per_token": 12345678901234567',
        "token = sample_top_k_v2_with_penalty(logits)",
        "a task-specific-fine-tuning-of-2-layers and sk-learn-style-estimator-api",
        "commit 806a20363bb65a7cdb205387b6840dac23e9a411",
    ],
)
def test_research_text_is_left_alone(line):
    assert mask(line) == line


def test_the_users_own_keys_are_hidden_in_any_shape(monkeypatch):
    monkeypatch.setenv("LAB_API_KEY", "correct horse battery")
    assert mask("sent correct horse battery.") == "sent [masked]."


PIECES = ["\n", " ", "=", '"', "token", "password:", BODY, "://", "@", "-----BEGIN PRIVATE KEY-----"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_line_numbers_survive(text):
    assert mask(text).count("\n") == text.count("\n")
