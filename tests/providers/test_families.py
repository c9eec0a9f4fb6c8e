import pytest

from claimtie.providers.families import family_of, independent


@pytest.mark.parametrize(
    ("family", "names"),
    {
        "anthropic": "claude-opus-4-6 bedrock/us.anthropic.claude-sonnet-4-v1:0 Opus claude[1m]",
        "openai": "gpt-5.5 azure/o3 o4-mini codex GPT5 groq/openai/gpt-oss-120b oracle-pro",
        "google": "vertex_ai/gemini-2.5-pro agy gemma3:4b",
        "deepseek": "openai/deepseek-chat anthropic/deepseek-v4 codex/deepseek-v4",
        "zhipu": "claude/glm-4.6",
        "qwen": "ollama/qwen2.5-coder",
        "ibm": "openai/granite-3.3-2b-instruct",
        "human": "human",
        "unknown": "ollama/mine deepseek-r1-distill-llama-70b dolphin humaneval-tuned gpt-neox-20b yolo1",
    }.items(),
)
def test_the_name_decides_and_not_the_server(family, names):
    assert {name: family_of(name) for name in names.split()} == dict.fromkeys(names.split(), family)


@pytest.mark.parametrize(
    ("reviewers", "executor", "expected"),
    [
        ("openai", "anthropic", True),
        ("openai", "human", True),
        ("openai", "openai", False),
        ("unknown", "openai", False),
        ("openai", "unknown", False),
        ("openai unknown", "unknown", False),
        ("openai google", "unknown", True),
    ],
)
def test_independence(reviewers, executor, expected):
    assert independent(reviewers.split(), executor) is expected
