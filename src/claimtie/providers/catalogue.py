"""What a model costs and can do: litellm's bundled price list, under the user's own settings."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from claimtie.schema.model import CHARS_PER_TOKEN, ModelSettings, Traits, Usage

PRICE_LIST = "litellm/model_prices_and_context_window_backup.json"
UNLISTED_CONTEXT = 16_384  # what small local servers are commonly started with
MAX_OUTPUT = 32_000  # a review and its reasoning fit several times over
MAX_PROMPT_CHARS = 600_000  # past this, a prompt costs much and is read less well


@dataclass(frozen=True)
class Price:
    """US dollars a token."""

    input: float
    output: float
    cache_read: float
    cache_write: float

    def of(self, usage: Usage) -> float:
        plain = usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens
        cached = usage.cached_tokens * self.cache_read + usage.cache_write_tokens * self.cache_write
        return round(plain * self.input + cached + usage.output_tokens * self.output, 6)


def price_of(spec: str, settings: ModelSettings) -> Price | None:
    if settings.input_price is not None and settings.output_price is not None:
        each = settings.input_price / 1e6
        return Price(each, settings.output_price / 1e6, each, each)
    entry = _entry(spec)
    if "input_cost_per_token" not in entry or "output_cost_per_token" not in entry:
        return None
    each = entry["input_cost_per_token"]
    return Price(
        each,
        entry["output_cost_per_token"],
        entry.get("cache_read_input_token_cost") or each,
        entry.get("cache_creation_input_token_cost") or each,
    )


def traits_of(spec: str, settings: ModelSettings, own_service: bool) -> Traits:
    """`own_service`: OpenAI or Anthropic itself serves it, so an unlisted model is new, not small."""
    entry = _entry(spec)
    context = settings.context_tokens or entry.get("max_input_tokens")
    context = context or (200_000 if own_service else UNLISTED_CONTEXT)
    output = settings.output_tokens or min(
        entry.get("max_output_tokens") or MAX_OUTPUT, MAX_OUTPUT, context // 4
    )
    new = own_service and not entry
    # Older Claude models reason too, but refuse the adaptive thinking that an effort goes with.
    flag = "supports_adaptive_thinking" if spec.startswith("anthropic/") else "supports_reasoning"
    tools = entry.get("supports_function_calling", new) if settings.tools is None else settings.tools
    return Traits(
        tools="native" if tools else "none",
        max_chars=min(max(context - output, context // 4) * CHARS_PER_TOKEN, MAX_PROMPT_CHARS),
        max_output=output,
        api=settings.api or ("responses" if own_service else "chat"),
        reasons=entry.get(flag, new) if settings.reasons is None else settings.reasons,
    )


def _entry(spec: str) -> dict[str, Any]:
    return _price_list().get(spec) or _price_list().get(spec.partition("/")[2]) or {}


@cache
def _price_list() -> dict[str, dict[str, Any]]:
    """Read as a file, because importing litellm takes seconds."""
    return dict(json.loads(Path(str(distribution("litellm").locate_file(PRICE_LIST))).read_bytes()))
