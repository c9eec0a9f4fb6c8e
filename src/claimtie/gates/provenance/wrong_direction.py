"""A change of the right size and the wrong sign: "a 41% reduction" that is an increase."""

import re
from collections.abc import Iterator

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.arithmetic import Operand, Sum
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cues import cue
from claimtie.gates.provenance.operations import is_span
from claimtie.gates.provenance.traced import Traced, chain, further
from claimtie.gates.provenance.words import QUALIFIERS, tokens, word_set
from claimtie.schema.finding import Finding

_BETTER = cue(r"\b(?:improv\w*|outperform\w*|better|gains?)\b")
_LOWER_IS_BETTER = word_set("div loss error mse rmse mae kl fid ppl time ece regret wer")
_HIGHER_IS_BETTER = word_set("acc f1 auc recall precision bleu reward iou miou psnr ssim")
_RELATIVE = word_set("gap speed efficiency")
REACH = 45  # characters before the number in which its verb stands


def mark_direction(binding: Binding) -> None:
    found = binding.computed
    if (
        found is None
        or found.operation == "ratio"
        or binding.number.value <= 0
        or (binding.follows and binding.value)
    ):
        return
    if (pair := _old_and_new(binding, found)) is None or not (said := _said(binding, pair[1])):
        return
    old, new = pair
    if said * (new.exact - old.exact) < 0 and said * (new.printed - old.printed) < 0:
        went = "rose" if new.exact > old.exact else "fell"
        binding.fault, binding.follows = "direction", None
        binding.reason = f"the value {went} from {old.printed:.6g} to {new.printed:.6g}"
        if binding.value:
            # The words are wrong, not the digits, so there is no number to write in its place.
            binding.status, binding.weak = "MISMATCH", True


def _old_and_new(binding: Binding, found: Sum) -> tuple[Operand, Operand] | None:
    """By "from A to B", or else by which operand's name follows "than" or "compared to"."""
    text, pairs = binding.passage.text, ((found.first, found.second), (found.second, found.first))
    for old, new in pairs:
        if old.binding and new.binding and is_span(old.binding, new.binding):
            return old, new
    if not (against := cues.AGAINST.search(text, binding.number.end, binding.number.end + 80)):
        return None
    subject, reference = set(tokens(text[: against.start()])), set(tokens(text[against.end() :][:60]))
    for old, new in pairs:
        only_old, only_new = _names(old) - _names(new), _names(new) - _names(old)
        if only_old & reference and not only_old & subject and not only_new & reference:
            return old, new
    return None


def _names(operand: Operand) -> set[str]:
    cell = operand.binding and (operand.binding.repeats or operand.binding)
    labels = (
        (*cell.row, *cell.column) if cell and cell.table else operand.value.address if operand.value else ()
    )
    return set(tokens(" ".join(labels)))


def _said(binding: Binding, new: Operand) -> int:
    """1 where the words say that the value rose, -1 that it fell, and 0 where they do not say."""
    text, number = binding.passage.text, binding.number
    after = " ".join(re.split(r"[,;(]", text[number.end : number.end + REACH])[0].split()[:4])
    before = re.split(r"[,;:]|\b(?:and|but|while)\b", text[max(0, number.start - REACH) : number.start])[-1]
    measure = set(tokens(new.value.measure)) - QUALIFIERS if new.value else set()
    better = (measure <= _HIGHER_IS_BETTER) - (measure <= _LOWER_IS_BETTER)
    for words in (after, before):
        # A fall in error is a rise in accuracy, and a smaller gap may be either.
        other = (
            set(tokens(f"{before} {after}")) & (_LOWER_IS_BETTER | _HIGHER_IS_BETTER | _RELATIVE) - measure
        )
        signs = {
            sign for sign, said in ((1, cues.RISE), (-1, cues.FALL), (better, _BETTER)) if said.search(words)
        }
        if signs:
            opposed = (
                other & _RELATIVE
                or (measure & _HIGHER_IS_BETTER and other & _LOWER_IS_BETTER)
                or (measure & _LOWER_IS_BETTER and other & _HIGHER_IS_BETTER)
            )
            return signs.pop() if len(signs) == 1 and not opposed else 0
    return 0


def wrong_direction(traced: Traced) -> Iterator[Finding]:
    for group in traced.take(lambda claim: claim.fault == "direction"):
        first = group[0]
        operands = [first.computed.first.binding, first.computed.second.binding] if first.computed else []
        printed = [operand for operand in operands if operand]
        # Operands that the sentence only names were chosen by their words, and may be the wrong ones.
        sure = len(printed) == 2 and all(operand.passage is first.passage for operand in printed)
        yield Finding(
            rule="wrong-direction",
            check="C",
            severity="fail" if sure else "warn",
            message=f"The paper states a change of {first.number.text}{first.number.unit} "
            f"in the wrong direction: {first.reason}.{further(group)}",
            locations=chain([*group, *printed]),
            claims=[claim.id for claim in group],
            remedy="Reword the sentence, and check the conclusions that rest on it.",
            next_step="correct",
        )
