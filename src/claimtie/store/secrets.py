"""Masks credentials in what is sent to a model or stored. Line numbers survive it."""

import os
import re
import time
from functools import lru_cache

MASK = "[masked]"
MIN_SECRET_CHARS = 12  # shorter values of such variables are switches and names, like "true"

SECRET_NAME = r"(?:api[_-]?key|access[_-]?key|private[_-]?key|secret(?:[_-]?key)?|token|passw(?:or)?d)"
KNOWN_SHAPES = re.compile(
    r"\b(?:sk-(?=[\w-]{0,200}\d)[\w-]{20,}|(?:gh[pousr]|hf|gsk|r8|npm)_[A-Za-z0-9]{30,}|github_pat_\w{20,}"
    r"|wandb_v1_\w{20,}|(?:glpat|xai|pypi|xox[abprs])-(?=[\w-]{0,200}\d)[\w-]{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}"
    r"|AIza[\w-]{30,}|eyJ[\w-]{10,4000}\.[\w-]{10,8000}\.[\w-]{10,})",
    re.ASCII,
)
# A value counts if it mixes letters and digits, so `token = tokenizer.eos_token` and 1.2e-05 stay.
OPAQUE = r"(?![-+]?[\d.]+e[-+]?\d+\b)(?=[\w+/=-]{0,200}\d)(?=[\w+/=-]{0,200}[a-z])[\w+/=-]{16,}+(?![.(\[])"
AFTER_A_NAME = re.compile(
    rf"""((?:{SECRET_NAME}\\?["']?\]?[ \t]{{0,9}}[:= ]|login\((?:key=)?|\bbearer )"""
    rf"""[ \t]{{0,9}}\\?["']?){OPAQUE}"""
    r"""|(passw(?:or)?d\\?["']?\]?[ \t]{0,9}[:=][ \t]{0,9}\\?["'])[^\s"'\\]{4,}"""
    r"""|(://[^\s:/@"']{1,99}:)[^\s/@"']{3,200}(?=@)""",
    re.IGNORECASE | re.ASCII,
)
HINTS = ("key", "secret", "token", "passw", "login(", "bearer", "://")  # AFTER_A_NAME is slow without one
PRIVATE_KEY = re.compile(r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)((?:[\w+/=\s]|\\n)+)", re.ASCII)
SECRET_VARIABLE = re.compile(rf"{SECRET_NAME}$|_key$", re.IGNORECASE)


def mask(text: str) -> str:
    """Hide keys of known shapes, values assigned to secret names, and the user's own secret variables."""
    if len(text) < MIN_SECRET_CHARS:
        return text
    for name in _secret_variables(len(os.environ), int(time.monotonic())):
        if len(value := os.environ.get(name, "")) >= MIN_SECRET_CHARS:
            text = text.replace(value, MASK + "\n" * value.count("\n"))
    text = PRIVATE_KEY.sub(lambda found: found[1] + re.sub(r"\S+", MASK, found[2]), text)
    text = KNOWN_SHAPES.sub(MASK, text)
    if not any(map(text.lower().__contains__, HINTS)):
        return text
    return AFTER_A_NAME.sub(lambda found: (found[1] or found[2] or found[3]) + MASK, text)


@lru_cache(maxsize=1)
def _secret_variables(count: int, second: int) -> list[str]:
    """Scanning the environment costs more than masking a line. The arguments tell when to scan again."""
    return [name for name in os.environ if SECRET_VARIABLE.search(name)]
