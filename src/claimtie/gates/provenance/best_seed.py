"""One seed's value, printed as the mean."""

import re
from collections.abc import Iterator

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.traced import Traced, chain, further
from claimtie.gates.provenance.values import Kind, Value, key_of, seedless
from claimtie.schema.finding import Finding

_OF_SEEDS = re.compile(r"(?i)seed|fold|trial|\bruns\b|_runs\b|repeat")
_COUNTED = re.compile(r"(?i)\b(\d+|two|three|four|five|ten) (?:\w+ )?(?:seeds|runs|trials|folds)\b")
_WORDS = {"two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}


def mark_best_seed(binding: Binding, index: ValueIndex) -> None:
    """Contradict a number that its words call a mean, where it is one member of a group of seeds."""
    own = " ".join((*binding.row, *binding.column)) if binding.table else binding.passage.text
    words = f"{own} {binding.table.caption} {binding.passage.text}" if binding.table else own
    if not (cues.AVERAGED.search(words) or _COUNTED.search(words)) or binding.reading.digits < 2:
        return
    if binding.status == "MISMATCH" and binding.value and binding.value.seeds and not binding.follows:
        if any(binding.reading.scale_for(amount) for amount in _extremes(binding.value)):
            binding.fault = "best-seed"
    elif binding.status == "MATCH" and binding.value and binding.basis in {"structure", "words"}:
        in_range = any(number.range_from for number in binding.passage.numbers)
        if in_range or _ONE_RUN.search(own) or (binding.table and _ONE_SEED.search(binding.table.caption)):
            return
        centre = _mean_behind(binding.value, words, index)
        if centre is None or agrees_with(binding.reading, centre, loose=True):
            return
        leaf = binding.value.address[-1]
        if any(
            value.seeds or (value.kind == Kind.STORED and "mean" in value.address[-1] != leaf)
            for value in binding.agreeing[:4]
        ):
            return
        best = binding.value.amount in _extremes(centre)
        if best or binding.table:
            reason = f"it is the value of {'the best or worst' if best else 'one'} seed, not the mean"
            binding.contradict(centre, "words", reason, binding.scale, weak=not best)
            binding.fault = "best-seed"


_ONE_SEED = re.compile(
    r"(?i)\b(?:single|one|best|representative|first|each|per)[- ](?:seed|run)\b|\bseed[ =]+\d"
)
_ONE_RUN = re.compile(
    rf"{_ONE_SEED.pattern}|\b(?:best|max\w*|min\w*|highest|lowest|worst|up to|rang\w+|median)\b"
)


def _extremes(centre: Value) -> tuple[float, float]:
    return min(centre.members), max(centre.members)


def _mean_behind(value: Value, words: str, index: ValueIndex) -> Value | None:
    """The mean of the seeds that `value` is one of: files or records by seed, or entries of a list."""
    if (address := tuple(map(seedless, value.address))) != value.address:
        key = sum(map(key_of, address))
    elif (size := len(value.evidence.series)) > 1 and not value.members:
        stated = {_WORDS.get(count.lower()) or int(count) for count in _COUNTED.findall(words)}
        if size not in stated and not _OF_SEEDS.search(value.evidence.locator):
            return None
        key = value.key - (key_of(value.address[-1]) if value.kind != Kind.STORED else 0)
    else:
        return None
    return next((centre for centre in index.at(key + key_of("mean")) if centre.seeds), None)


def best_seed(traced: Traced) -> Iterator[Finding]:
    for group in traced.take(lambda claim: claim.fault == "best-seed"):
        first = min(group, key=lambda claim: (claim.fault != "best-seed", claim.weak))
        members = first.value.members if first.value else ()
        seeds = ", ".join(f"{amount * first.scale:.5g}" for amount in members[:10])
        yield Finding(
            rule="best-seed-as-mean",
            check="C",
            severity="warn" if first.weak else "fail",
            message=f"The paper gives {first.number.text} as a mean, but that is a single seed's value. "
            f"The {len(members)} seeds ({seeds}) have the mean {first.expected_text}.{further(group)}",
            locations=chain([first, *group]),
            claims=[claim.id for claim in group],
            remedy="Print the mean, or say that the number is of one seed.",
            next_step="correct",
        )
