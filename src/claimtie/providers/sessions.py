"""One command's dealings with models: its cassette, its budget and its trace."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from claimtie.providers.cassette import Call, Cassette
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.model import Attempt, ModelOptions, ModelsConfig, Traits, Usage
from claimtie.store.config import load_config
from claimtie.store.hashes import hash_file
from claimtie.store.locks import locked


class Session:
    """`attempts` lists every try, and `notices` what the user should be told, such as an older prompt."""

    def __init__(self, options: ModelOptions) -> None:
        if options.record and options.replay:
            raise ClaimtieError("--record and --replay exclude each other")
        config = load_config()
        self.options = options
        self.config: ModelsConfig = config.models
        self.pinned = set(config.pinned)
        self.effort = options.effort or self.config.effort
        self.max_cost = self.config.max_cost if options.max_cost is None else options.max_cost
        self.played = Cassette.load(options.replay) if options.replay else None
        self.played_hash = hash_file(options.replay) if options.replay else None
        self.attempts: list[Attempt] = []
        self.notices: list[str] = []
        self.spending = threading.Lock()
        self._recorded = Cassette(claimtie_cassette=1)
        self._earlier_recording()

    @property
    def usage(self) -> Usage:
        """Of every reply, those that an earlier run paid for too."""
        return sum((attempt.usage for attempt in self.attempts), Usage())

    @property
    def spent(self) -> float:
        return sum(attempt.usage.cost or 0 for attempt in self.attempts if attempt.status == "ok")

    def specs(self, role: str) -> list[str]:
        """Who played `role` in the cassette being replayed."""
        return self.played.roles.get(role, []) if self.played else []

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)

    def cast(self, role: str, spec: str, traits: Traits) -> None:
        specs = self._recorded.roles.setdefault(role, [])
        if spec not in specs:
            specs.append(spec)
        self._recorded.traits[spec] = traits

    def record(self, key: str, call: Call) -> None:
        self._recorded.calls[key] = call

    def save(self) -> None:
        """Add to what the file holds, since a resumed run does not repeat its finished steps."""
        if not (self.options.record and self._recorded.calls):
            return
        with locked(self.options.record):
            cassette = self._earlier_recording()
            cassette.traits = cassette.traits | self._recorded.traits
            cassette.calls = cassette.calls | self._recorded.calls
            heard = {(call.role, call.spec) for call in cassette.calls.values()}
            for role, specs in self._recorded.roles.items():
                if answered := [spec for spec in specs if (role, spec) in heard]:
                    cassette.roles[role] = answered
            cassette.save(self.options.record)

    def _earlier_recording(self) -> Cassette:
        path = self.options.record
        if path and path.exists() and path.stat().st_size:
            return Cassette.load(path)
        return Cassette(claimtie_cassette=1)


@contextmanager
def session(options: ModelOptions | None = None) -> Iterator[Session]:
    """Gives a command --record, --replay and --max-cost. The cassette is written however the block ends."""
    current = Session(options or ModelOptions())
    try:
        yield current
    finally:
        current.save()
