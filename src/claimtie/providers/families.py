"""A model's family, by its name and not by who serves it."""

import re
from collections.abc import Iterable

UNKNOWN = "unknown"
HUMAN = "human"

NAMES = {
    "anthropic": r"claude|opus|sonnet|haiku|fable|mythos",
    "openai": r"(?:chat)?gpt(?!-?(?:j|neox?|4all)\b)|codex|o[134](?!\d)|oracle-pro",
    "google": r"gemini|(?:code|med)?gemma|agy",
    "deepseek": r"deepseek",
    "minimax": r"minimax|abab",
    "moonshot": r"kimi|moonshot",
    "qwen": r"qwen|qwq|qvq",
    "xai": r"grok",
    "meta": r"(?:code)?llama|muse-spark",
    "mistral": r"mistral|mixtral|codestral|devstral|magistral|ministral|pixtral",
    "zhipu": r"(?:chat)?glm",
    "ibm": r"granite",
    "microsoft": r"phi",
    "cohere": r"command-[ar]|aya",
    "amazon": r"nova|titan",
    "nvidia": r"nemotron",
    "bytedance": r"doubao|seed-oss",
    "baidu": r"ernie",
    "tencent": r"hunyuan",
    "xiaomi": r"mimo",
    "allenai": r"olmo",
    "huggingface": r"smollm",
    HUMAN: r"^human$",
}


def family_of(model: str | None) -> str:
    """`unknown` for a name of no family, or of two, such as a distillation."""
    name = (model or "").strip().lower().rpartition("/")[2]
    found = [
        family for family, words in NAMES.items() if re.search(rf"(?<![a-z\d])(?:{words})(?![a-z])", name)
    ]
    return found[0] if len(found) == 1 else UNKNOWN


def family_of_all(models: Iterable[str]) -> str:
    """The one family of the models that took part in an answer, or `unknown`."""
    families = {family_of(model) for model in models}
    return families.pop() if len(families) == 1 and HUMAN not in families else UNKNOWN


def independent(reviewers: Iterable[str], executor: str) -> bool:
    """Whether the reviewers' families surely include a known one that is not the executor's family."""
    known = set(reviewers) - {UNKNOWN, HUMAN}
    return len(known) >= 2 if executor == UNKNOWN else bool(known - {executor})
