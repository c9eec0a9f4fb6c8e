"""The forms of the reproducer's answers."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, Field

from claimtie.schema.reproduce import Method, Quote, Slot

Scalar = bool | int | float | str | None
Value = Scalar | list[Scalar]


class Analysis(BaseModel):
    methods: list[Method]


class Choice(BaseModel):
    setting: str
    value: Value
    basis: Literal["stated", "inferred", "absent", "contradiction", "overridden"]
    evidence: list[Quote] = []
    justification: str
    alternatives: list[Value] = []


class SlotPlan(BaseModel):
    slot: Slot
    component: str | None
    reason: str
    evidence: list[Quote] = []
    create: str | None = None
    choices: list[Choice] = []


class Claimed(BaseModel):
    value: float = Field(allow_inf_nan=False)
    evidence: list[Quote]


class EntryPlan(BaseModel):
    name: str = Field(min_length=1)
    slots: list[SlotPlan]
    reported: Claimed | None


class Plan(BaseModel):
    entries: list[EntryPlan] = Field(min_length=1)


class Mending(BaseModel):
    slots: list[SlotPlan]


def quotes_in(value: object) -> Iterator[Quote]:
    if isinstance(value, Quote):
        yield value
    elif isinstance(value, BaseModel | list):
        for part in dict(value).values() if isinstance(value, BaseModel) else value:
            yield from quotes_in(part)
