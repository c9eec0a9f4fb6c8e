"""Anthropic's words for endings and token counts, which its API and its `claude` program share."""

from typing import Any

from claimtie.schema.model import Stop, Usage

STOPS: dict[str, Stop] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}


def usage_of(counts: dict[str, Any], cost: float | None = None) -> Usage:
    read, written = (counts.get(f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
    return Usage(
        input_tokens=(counts.get("input_tokens") or 0) + read + written,
        cached_tokens=read,
        cache_write_tokens=written,
        output_tokens=counts.get("output_tokens") or 0,
        cost=cost,
    )
