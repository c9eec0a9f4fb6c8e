"""A paper's method as a configuration of six slots, the assumptions behind it, and how it fared."""

from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, JsonValue, model_validator
from pydantic.json_schema import SkipJsonSchema

from claimtie.schema.model import ModelOptions, Usage

Slot = Literal["task", "datasource", "transform", "sequencer", "model", "evaluator"]
SLOTS: tuple[Slot, ...] = get_args(Slot)
FIXED_SLOTS: tuple[Slot, ...] = ("datasource", "evaluator")
FREE_SLOTS = tuple(slot for slot in SLOTS if slot not in FIXED_SLOTS)
Basis = Literal["stated", "inferred", "absent", "contradiction", "overridden", "unverified"]
SlotStatus = Literal["reused", "configured", "created", "missing"]
Stage = Literal["binding", "contracts", "dry run", "leakage", "sanity", "result"]

# A fixed slot has one choice each: which benchmark, and which of its metrics the paper's number is.
BENCHMARK, METRIC = "benchmark", "metric"


class PaperSpan(BaseModel):
    """A heading, sentence, caption or table row."""

    id: str
    text: str
    file: str
    line: int
    page: int | None = None


class Quote(BaseModel, extra="forbid"):
    span: str = ""
    text: str
    place: SkipJsonSchema[str | None] = None
    """Where code found it. None if it is not in the paper."""


class Assumption(BaseModel, extra="forbid"):
    """The record of one choice. No `evidence` means that the paper is silent."""

    slot: Slot
    setting: str
    """A setting of the slot's component, with dots for nesting, or else a topic in words."""
    value: JsonValue = None
    basis: Basis = "absent"
    evidence: list[Quote] = []
    justification: str
    alternatives: list[JsonValue] = []

    @property
    def name(self) -> str:
        return f"{self.slot}.{self.setting}"


class Binding(BaseModel, extra="forbid"):
    component: str | None = None
    """None if the slot is missing."""
    settings: dict[str, JsonValue] = {}
    reason: str = ""
    evidence: list[Quote] = []
    create: str | None = None
    """What the component must do, if it is a new one."""


class Reported(BaseModel, extra="forbid"):
    metric: str
    value: float = Field(allow_inf_nan=False)
    evidence: list[Quote] = []


class Configuration(BaseModel, extra="forbid"):
    """All that a run needs. A person may write one, in TOML or JSON."""

    version: Literal[1] = 1
    name: str = Field(min_length=1)
    domain: str = "phm"
    benchmark: str | None = None
    task: Binding = Binding()
    transform: Binding = Binding()
    sequencer: Binding = Binding()
    model: Binding = Binding()
    reported: Reported | None = None
    assumptions: list[Assumption] = []

    @model_validator(mode="before")
    @classmethod
    def _leaves_fixed_slots(cls, data: Any) -> Any:
        for slot in FIXED_SLOTS:
            if isinstance(data, dict) and slot in data:
                raise ValueError(f"the benchmark fixes the {slot}, so remove that section")
        return data

    @property
    def bindings(self) -> dict[Slot, Binding]:
        return {slot: getattr(self, slot) for slot in FREE_SLOTS}


class Benchmark(BaseModel, extra="forbid"):
    about: str
    known_as: list[str]
    """A paper that has none of these words did not use this data."""
    files: list[str] = []
    """Patterns that must each match one file."""
    any_files: list[str] = []
    """Patterns of which the first that matches gives all its files."""
    datasource: Binding
    evaluator: Binding
    metrics: list[str] = Field(min_length=1)
    """The first one ranks the leaderboard."""
    higher_is_better: bool = False
    fingerprint: str | None = None
    """Of the arrays in the copy that our figures were measured on."""


class Domain(BaseModel, extra="forbid"):
    """A group of shipped components' benchmarks.toml."""

    version: Literal[1] = 1
    extra: str
    needs: list[str]
    """The modules that the extra installs."""
    benchmarks: dict[str, Benchmark]


class Check(BaseModel):
    stage: Stage
    name: str
    passed: bool
    detail: str
    slots: list[Slot] = []
    """The slots that a failure involves, the likeliest cause first."""
    records: list[str] = []
    """The names of those slots' assumption records."""


class Trial(BaseModel):
    """One training and scoring: of the entry itself, or with one assumption changed."""

    seed: int
    assumption: str | None = None
    value: JsonValue = None
    metrics: dict[str, float] = {}
    error: str | None = None
    call: str = ""
    """Its id in the ledger."""


class Effect(BaseModel):
    assumption: str
    value: JsonValue
    result: float
    shift: float
    """From the entry's own result with the same seed."""
    within_noise: bool | None
    """None if one seed gives no measure of noise."""
    closes_gap: bool


class Result(BaseModel):
    means: dict[str, float]
    deviations: dict[str, float]
    metric: str
    """The one that is compared with the paper's, and that ranks the assumptions."""
    gap: float | None = None
    """(ours - reported) / reported."""
    agreement: Literal["agrees", "better", "worse", "nothing reported"]
    ranking: list[Effect] = []


class Repair(BaseModel):
    failed: list[Check]
    changes: list[str]


class DataSummary(BaseModel):
    train_units: int
    test_units: int
    scored_rows: int
    classes: int
    fingerprint: str
    is_reference: bool | None = None
    """None if the benchmark knows no reference copy."""


class Entry(BaseModel):
    configuration: Configuration
    status: Literal["pending", "ran", "failed"] = "pending"
    slots: dict[Slot, SlotStatus] = {}
    checks: list[Check] = []
    repairs: list[Repair] = []
    data: DataSummary | None = None
    trials: list[Trial] = []
    result: Result | None = None
    seconds: float = 0

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.passed]

    @property
    def all_bound(self) -> bool:
        return all(self.slots.get(slot, "missing") != "missing" for slot in SLOTS)


class Fact(BaseModel):
    about: str
    evidence: list[Quote]


class Method(BaseModel):
    """What the paper says of one method, before any component is chosen."""

    name: str
    task: Fact
    data: Fact
    model: Fact
    settings: list[Fact]
    results: list[Fact]
    contradictions: list[Fact]
    left_open: list[str]


class Reproduction(BaseModel):
    format: Literal["claimtie-reproduction"] = "claimtie-reproduction"
    schema_version: Literal[1] = 1
    source: str
    """The file name of the paper or configuration."""
    source_hash: str
    awaiting: str | None = None
    """What a person must do before the same command can go on."""
    methods: list[Method] = []
    entries: list[Entry] = []
    reproducer: str | None = None
    """The model that answered, and whether live, replay or manual."""
    usage: Usage = Usage()
    seconds: float = 0
    notices: list[str] = []


class ReproduceOptions(BaseModel):
    data: Path
    out: Path = Path("reproductions")
    workspace: Path = Path()
    domain: str = "phm"
    methods: list[str] = []
    benchmark: str | None = None
    reproducer: str | None = None
    reviewer: str | None = None
    """Of new components."""
    seeds: int = Field(default=3, ge=1, le=100)
    alternatives: bool = True
    python: Path | None = None
    timeout: float = Field(default=1800, gt=0)
    memory: int = Field(default=4096, gt=0)
    models: ModelOptions = ModelOptions()
