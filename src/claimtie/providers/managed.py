"""What every backend gets: masking, replay, the journal, the budget, retries, a slot and a trace."""

import time
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential_jitter

from claimtie.providers.cassette import Call, record_http, replay_http
from claimtie.providers.catalogue import price_of
from claimtie.providers.sessions import Session
from claimtie.providers.slots import slot
from claimtie.providers.wire import SERVICES
from claimtie.schema.model import (
    CHARS_PER_TOKEN,
    Attempt,
    AttemptStatus,
    AwaitingReply,
    Model,
    ModelError,
    ModelSettings,
    ReplayError,
    Reply,
    Request,
    Traits,
    TransientError,
    Usage,
)
from claimtie.store import journal
from claimtie.store.hashes import hash_json, short_hash
from claimtie.store.locks import locked
from claimtie.store.secrets import mask

MAX_RETRY_AFTER = 120  # seconds; a longer wait is an outage, and the user should hear of it
MIN_OUTPUT_TOKENS = 1000  # with less, the money would buy a cut-off reply


@dataclass
class Managed:
    backend: Model
    session: Session
    settings: ModelSettings
    over_http: bool

    @property
    def spec(self) -> str:
        return self.backend.spec

    @property
    def traits(self) -> Traits:
        return self.backend.traits

    def complete(self, request: Request) -> Reply:
        messages = [message.model_copy(update={"text": mask(message.text)}) for message in request.messages]
        request = request.model_copy(update={"messages": messages, "transcript": mask(request.transcript)})
        key = short_hash([request.role, self.spec, request.inputs, request.turn], 24)
        prompt_hash = hash_json([message.text for message in messages if message.role != "assistant"])
        if self.session.played:
            reply = self._replayed(request, self.session.played.calls.get(key), prompt_hash)
        else:
            reply, body = self._attempt(request) if self.traits.by_hand else self._journalled(request)
            call = Call(role=request.role, spec=self.spec, turn=request.turn, prompt_hash=prompt_hash)
            if body and (self.spec.partition("/")[0] in SERVICES or "choices" in body):
                call.http_body = body
            else:
                call.reply = reply.model_copy(update={"stored": False})
            self.session.record(key, call)
        provisional = reply.source != "live" and reply.source_hash not in self.session.pinned
        return reply.model_copy(update={"provisional": provisional})

    def _replayed(self, request: Request, call: Call | None, prompt_hash: str) -> Reply:
        cassette = self.session.options.replay
        if call and call.reply:
            reply = call.reply
        elif call and self.over_http:
            reply = self._priced(replay_http(partial(self.backend.complete, request), call.http_body))
        else:
            raise ReplayError(
                f"{cassette} holds no {request.role} call by {self.spec} for these inputs (turn "
                f"{request.turn + 1}). They changed since it was recorded: record it again with --record."
            )
        if call.prompt_hash != prompt_hash:
            self.session.notice(f"the cassette was recorded with an older {request.role} prompt")
        self._trace(request, time.time(), "stored", reply)
        return reply.model_copy(update={"source": "replay", "source_hash": self.session.played_hash})

    def _journalled(self, request: Request) -> tuple[Reply, Any]:
        asked = [self.spec, self.settings.base_url, self.session.effort, request.model_dump(mode="json")]
        receipt = short_hash(asked, 32)
        with locked(journal.path_of(receipt)):
            if reply := journal.recall(receipt):
                self._trace(request, time.time(), "stored", reply)
                return reply, None
            retrying = Retrying(
                retry=retry_if_exception(_worth_retrying),
                stop=stop_after_attempt(self.session.config.attempts),
                wait=_wait,
                reraise=True,
            )
            # Under a budget, calls take turns: each may spend all that the last one left.
            with nullcontext() if self.session.max_cost is None else self.session.spending:
                reply, body = retrying(self._in_slot, self._within_budget(request))
            return journal.keep(receipt, reply), body

    def _in_slot(self, request: Request) -> tuple[Reply, Any]:
        with slot(self.settings.base_url or self.spec.partition("/")[0], self.session.config.max_parallel):
            return self._attempt(request)

    def _attempt(self, request: Request) -> tuple[Reply, Any]:
        started = time.time()
        send = partial(self.backend.complete, request)
        try:
            reply, body = (
                record_http(send) if self.over_http and self.session.options.record else (send(), None)
            )
        except (AwaitingReply, ModelError) as error:
            error.args = (mask(str(error)),)
            status: AttemptStatus = "error" if isinstance(error, ModelError) else "awaiting_reply"
            self._trace(request, started, status, Reply(text=str(error), model=self.spec, usage=Usage()))
            raise
        reply = self._priced(reply.model_copy(update={"text": mask(reply.text)}))
        self._trace(request, started, "ok", reply)
        return reply, body

    def _priced(self, reply: Reply) -> Reply:
        if reply.usage.cost is not None or self.traits.by_hand:
            return reply
        price = price_of(self.spec, self.settings) or price_of(reply.model, self.settings)
        usage = reply.usage.model_copy(update={"cost": price and price.of(reply.usage)})
        return reply.model_copy(update={"usage": usage})

    def _within_budget(self, request: Request) -> Request:
        """The request, with its reply capped at what the rest of --max-cost can pay for."""
        limit = self.session.max_cost
        if limit is None:
            return request
        left = limit - self.session.spent
        stopped = ModelError(
            f"stopped by --max-cost: ${max(left, 0):.2f} of ${limit:.2f} is left, too little for the next "
            "call. Raise it and run again; finished calls are not paid for twice."
        )
        if not self.over_http:
            if left <= 0:
                raise stopped
            return request.model_copy(update={"max_cost": left})
        price = price_of(self.spec, self.settings)
        if price is None:
            raise ModelError(
                f"--max-cost needs a price for {self.spec}: set input_price and output_price "
                f'under [models.settings."{self.spec}"] in your config'
            )
        left -= len(request.model_dump_json()) / CHARS_PER_TOKEN * price.cache_write
        if left < MIN_OUTPUT_TOKENS * price.output:
            raise stopped
        affordable = int(left / price.output) if price.output else self.traits.max_output
        return request.model_copy(update={"max_output": min(affordable, self.traits.max_output)})

    def _trace(self, request: Request, started: float, status: AttemptStatus, reply: Reply) -> None:
        roles = [message.role for message in request.messages]
        new = request.messages[len(roles) - roles[::-1].index("assistant") if "assistant" in roles else 0 :]
        calls = [mask(f"{call.name}({call.arguments})") for call in reply.tool_calls]
        attempt = Attempt(
            purpose=request.role,
            spec=self.spec,
            model=reply.model,
            thread_id=short_hash([request.role, self.spec, request.inputs, request.generation]),
            timestamp=datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
            duration_ms=round((time.time() - started) * 1000),
            status=status,
            request="\n\n".join(message.text for message in new),
            response="\n".join([reply.text, *calls]).strip(),
            usage=reply.usage,
        )
        self.session.attempts.append(attempt)


def _worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and (error.retry_after or 0) <= MAX_RETRY_AFTER


def _wait(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    if isinstance(error, TransientError) and error.retry_after is not None:
        return error.retry_after
    return wait_exponential_jitter(max=30)(state)
