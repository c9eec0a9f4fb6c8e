"""What claimtie says to a model and hears back, whoever serves it."""

from pathlib import Path
from typing import Any, Literal, Protocol, Self

from pydantic import BaseModel, Field

from claimtie.schema.errors import ClaimtieError

Effort = Literal["low", "medium", "high", "xhigh", "max"]
Source = Literal["live", "replay", "manual"]
Stop = Literal["done", "cut_off", "refused"]
AttemptStatus = Literal["ok", "stored", "error", "awaiting_reply"]
JsonSchema = dict[str, Any]

CHARS_PER_TOKEN = 3  # code and tables of numbers run near this; prose runs near 4


class ModelError(ClaimtieError):
    """A model gave no usable answer: no key, an outage, a refusal, a spent budget."""


class TransientError(ModelError):
    """A fault that the same call may not meet again."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class BadReplyError(ModelError):
    """The model replied, but refused, was cut off or stayed malformed."""


class ReplayError(ClaimtieError):
    """The cassette does not hold this call. It is a bad call, never an outage to report and pass over."""


class AwaitingReply(ClaimtieError):
    """`manual` wrote a request. Once the reply file exists, the same command goes on."""

    def __init__(self, request_path: Path, reply_path: Path, further: bool = False) -> None:
        what = "a further reply (the request ends with what it needs)" if further else "a reply"
        super().__init__(
            f"awaiting {what}: give {request_path} to a model, save its whole answer as {reply_path}, "
            "and run the same command again"
        )
        self.request_path = request_path
        self.reply_path = reply_path


class ToolSpec(BaseModel):
    name: str
    description: str
    parameters: JsonSchema


class ToolCall(BaseModel):
    id: str = ""
    name: str
    arguments: str
    """JSON text, as the model wrote it."""


class Message(BaseModel):
    role: Literal["user", "assistant", "tool"]
    text: str
    tool_calls: list[ToolCall] = []
    call_id: str = ""
    """The call that a `tool` message answers."""
    native: list[dict[str, Any]] = []
    """An assistant's turn in its provider's own form, which signed reasoning must come back in."""


class Request(BaseModel):
    role: str
    inputs: str
    """A hash of what is being judged. With the role, model and turn, it finds the call in a cassette."""
    turn: int = 0
    generation: int = 0
    """Raised to ask afresh what the journal already holds."""
    messages: list[Message]
    answer_schema: JsonSchema | None = None
    tools: list[ToolSpec] = []
    transcript: str = Field(default="", exclude=True)
    """The messages as one text, for a backend that takes a single prompt."""
    folder: Path | None = Field(default=None, exclude=True)
    """A staged folder that a command-line client may read."""
    max_output: int | None = Field(default=None, exclude=True)
    max_cost: float | None = Field(default=None, exclude=True)


class Usage(BaseModel):
    input_tokens: int = 0
    """All of them, the cached ones too."""
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """US dollars at list price. None where no price is known."""
    estimated: bool = False
    """The tokens were reckoned from characters, since the backend counts none."""

    def __add__(self, other: Self) -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
            estimated=self.estimated or other.estimated,
        )


class Reply(BaseModel):
    text: str
    model: str
    """The model that answered, in the backend's own words."""
    tool_calls: list[ToolCall] = []
    native: list[dict[str, Any]] = []
    stop: Stop = "done"
    usage: Usage = Usage(cost=None)
    opened: list[str] = []
    """The paths and commands with which a command-line client read files."""
    source: Source = "live"
    source_hash: str | None = None
    """The hash of the cassette or reply file."""
    provisional: bool = False
    """It came from a file whose hash the user's config does not pin."""
    receipt: str | None = Field(default=None, exclude=True)
    """Its name in the journal."""
    stored: bool = False
    """It was paid for by an earlier run."""


class Traits(BaseModel):
    """What shapes the questions that a model gets. A cassette keeps them, so a replay needs no config."""

    tools: Literal["native", "own", "none"] = "native"
    """`own`: a command-line client, which reads `Request.folder` itself."""
    by_hand: bool = False
    """Each turn costs a person's time, so ask everything at once."""
    max_chars: int = 250_000
    """The longest prompt that leaves room for the answer."""
    max_output: int = 32_000
    api: Literal["chat", "responses"] = "chat"
    reasons: bool = False


class Model(Protocol):
    @property
    def spec(self) -> str: ...

    @property
    def traits(self) -> Traits: ...

    def complete(self, request: Request) -> Reply: ...


class Attempt(BaseModel):
    """One try at one call, failed ones too. `request` holds what this turn added to the conversation."""

    purpose: str
    spec: str
    model: str
    thread_id: str
    timestamp: str
    duration_ms: int
    status: AttemptStatus
    request: str
    response: str
    usage: Usage = Usage()


class ModelOptions(BaseModel):
    """The flags that every command with a model shares."""

    record: Path | None = None
    replay: Path | None = None
    max_cost: float | None = Field(default=None, ge=0)
    effort: Effort | None = None
    """None takes the config's."""
    manual_dir: Path | None = None
    """Where `manual` keeps its files: a folder that the user named, or else the state folder."""


class ModelSettings(BaseModel, extra="forbid"):
    """`[models.settings."PROVIDER/MODEL"]`, for what the price list lacks or has wrong."""

    base_url: str | None = None
    api_key_env: str | None = None
    api: Literal["chat", "responses"] | None = None
    tools: bool | None = None
    reasons: bool | None = None
    context_tokens: int | None = Field(default=None, ge=2048)
    output_tokens: int | None = Field(default=None, ge=64)
    input_price: float | None = Field(default=None, ge=0)
    output_price: float | None = Field(default=None, ge=0)
    """Both in US dollars a million tokens."""


class ModelsConfig(BaseModel, extra="forbid"):
    """The `[models]` section of the user's config."""

    effort: Effort = "high"
    max_cost: float | None = Field(default=None, ge=0)
    timeout: float = Field(default=900, gt=0)
    """Seconds for one call."""
    attempts: int = Field(default=4, ge=1)
    max_parallel: int = Field(default=4, ge=1)
    """Calls to one provider at a time, over all processes that share the state folder."""
    auto: list[str] = ["codex", "claude", "openai/gpt-6-sol", "anthropic/claude-opus-5"]
    """What `auto` picks from, in order."""
    settings: dict[str, ModelSettings] = {}
