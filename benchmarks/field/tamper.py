"""Falsify true numbers of a paper, so that the right answer is known without a label."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Literal

from benchmarks.field.projects import Label

PER_PROJECT = 10


@dataclass(frozen=True)
class Tampered:
    true: Label
    false: Label
    kind: Literal["nudged", "swapped"]


def tamper(root: Path, labels: list[Label], random: Random, most: int = PER_PROJECT) -> list[Tampered]:
    """Edit the files under `root`, at most once a line.

    In turn, a number is nudged by 3 to 9 in its last digit, or swapped for another true number of its shape.
    """
    true = [label for label in labels if label.label == "match" and "." in label.text]
    one_a_line = list({(label.file, label.line): label for label in true}.values())
    changes = []
    for turn, label in enumerate(random.sample(one_a_line, min(most, len(one_a_line)))):
        value, unit = Decimal(label.text), Decimal(10) ** -len(label.text.partition(".")[2])
        donors = [
            other.text
            for other in true
            if _shape(other.text) == _shape(label.text) and abs(Decimal(other.text) - value) > 2 * unit
        ]
        swap = bool(turn % 2 and donors)
        text = random.choice(donors) if swap else f"{value + random.randint(3, 9) * unit:f}"
        if _replace(root, label, text):
            false = label.model_copy(update={"text": text})
            changes.append(Tampered(label, false, "swapped" if swap else "nudged"))
    return changes


def _shape(text: str) -> str:
    return re.sub(r"\d", "0", text)


def _replace(root: Path, label: Label, text: str) -> bool:
    """Leaves a line alone that already holds the new number, since a label could not tell the two apart."""
    path = root / label.file
    lines = path.read_bytes().split(b"\n")
    if text.encode() in lines[label.line - 1]:
        return False
    alone = rf"(?<![\d.]){re.escape(label.text)}(?!\.?\d)".encode()
    lines[label.line - 1], replaced = re.subn(alone, text.encode(), lines[label.line - 1], count=1)
    path.write_bytes(b"\n".join(lines))
    return bool(replaced)
