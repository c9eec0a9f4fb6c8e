"""A paper states its main results several times, and each statement is a witness for the others."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.partners import may_be_slip
from claimtie.gates.provenance.rivals import SLIP_STEPS
from claimtie.gates.provenance.values import Kind
from claimtie.gates.provenance.wording import Wording
from claimtie.gates.provenance.words import tokens

WORDS_AROUND = 5
LEAST_SHARED = 3  # words, or other numbers of the sentence
MOST_WITNESSES = 20  # for one printed value


def bind_echoes(wordings: dict[Binding, Wording]) -> None:
    """Tie an untraced number to a traced one that the prose prints in much the same words."""
    traced: dict[tuple[float, str, int], list[Binding]] = defaultdict(list)
    for binding in wordings:
        if binding.firm and binding.status == "MATCH" and not binding.weak:
            traced[_place(binding)].append(binding)
    for binding in wordings:
        if not binding.firm or binding.status != "UNTRACEABLE" or binding.follows:
            continue
        near = (
            other
            for shift in range(-SLIP_STEPS, SLIP_STEPS + 1)
            for other in traced.get(_place(binding, shift), [])[:MOST_WITNESSES]
        )
        echoes = [other for other in near if _is_echo(binding, other)]
        if same := next((other for other in echoes if _place(other) == _place(binding)), None):
            _repeat(binding, same)
        elif len(set(map(_place, echoes))) == 1 and (
            witness := next((other for other in echoes if _is_slip(binding, other, wordings[binding])), None)
        ):
            _correct(binding, witness, wordings[binding])


def _place(binding: Binding, shift: int = 0) -> tuple[float, str, int]:
    number = binding.number
    return number.step, number.unit, round(min(abs(number.value) / number.step, 1e18)) + shift


def _words(texts: Iterable[str]) -> set[str]:
    return {token for token in tokens(" ".join(texts)) if token.isalpha()}


def _beside(binding: Binding) -> set[str]:
    text, number = binding.passage.text, binding.number
    return _words([*text[: number.start].split()[-WORDS_AROUND:], *text[number.end :].split()[:WORDS_AROUND]])


def _company(binding: Binding) -> set[str]:
    """The sentence's other decimals, but for those such as 1.0 and 0.5, which any sentence may have."""
    texts = {number.text for number in binding.passage.numbers if number is not binding.number}
    return {text for text in texts if "." in text and len(text.replace(".", "").strip("0")) > 1}


def _is_echo(binding: Binding, other: Binding) -> bool:
    if other.passage is binding.passage:
        return False
    here, there = _beside(binding), _beside(other)
    shared = len(here & there) + min(2, len(_company(binding) & _company(other)))
    return shared >= LEAST_SHARED and len(here & there) * 2 >= min(len(here), len(there)) > 0


def _is_slip(binding: Binding, other: Binding, wording: Wording) -> bool:
    """Sentences about two runs are worded alike too, so this one must name nothing that the other lacks."""
    if other.number.text in _company(binding) or binding.number.text in _company(other):
        return False
    if other.value is None or not may_be_slip(binding) or abs(_place(binding)[2] - _place(other)[2]) < 2:
        return False
    said = " ".join([other.passage.text, *other.value.address])
    if wording.heaviest & ~wording.bits(said):
        return False
    witnessed = bool(_company(binding) & _company(other)) or _words([binding.passage.text]) <= _words([said])
    fit = wording.fit(other.value.address)
    return witnessed and not any(wording.fit(value.address) >= fit for value in binding.agreeing)


def _repeat(binding: Binding, other: Binding) -> None:
    if other.value:
        reason = f"it repeats the {other.number.text} at line {other.number.line}"
        binding.reading, binding.computed, binding.agreeing = other.reading, other.computed, other.agreeing
        binding.match(other.value, other.basis, reason, other.scale)


def _correct(binding: Binding, other: Binding, wording: Wording) -> None:
    if other.value:
        reason = f"line {other.number.line} says the same of {other.number.text}, which is traced"
        binding.reading = replace(binding.reading, signed=other.reading.signed)
        binding.computed, binding.repeats = other.computed, None
        # Subgroups have so many means and extremes that one of an unnamed measure may agree by chance.
        value = other.value
        pooled = (value.kind == Kind.POOLED or bool(value.evidence.summary)) and not value.seeds
        weak = other.basis == "words" and pooled and not wording.mask([value.measure])
        binding.contradict(value, "words", reason, other.scale, weak=weak)
