"""Which numbers of the prose are claims. About a third are: the rest are settings, names and citations."""

import re
from collections.abc import Iterator
from typing import Literal

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.cues import cue
from claimtie.schema.manuscript import Manuscript, Number, Passage

Zone = Literal["results", "opening", "setup", "others"]
REACH = 70  # characters either side of a number in which a cue still speaks of it
LONGEST_CONTEXT = 240

_OTHERS = cue(r"related|prior work|literature|background|references|bibliograph|acknowledg|相关工作|参考文献")
_SETUP = cue(
    r"set-?up|setting|implementation|hyper-?param|method|approach|preliminar|protocol|formulation|proof|"
    r"details|^\W*\d*\W*(?:data ?sets?|metrics|baselines|data)\b|architecture|design|future|configuration|"
    r"reproducib|expected|方法|设置"
)
_RESULTS = cue(r"abstract|result|finding|analys|ablation|discussion|conclu|summary|comparison|摘要|结果|结论")
_EXPERIMENTS = cue(r"experiment|evaluat|limitation|实验")

_IN_A_NAME = re.compile(r"(?:[A-Za-z][-_@/]?|\d\.|[_^@#]\{?\(?|[A-Za-z]\d+-)$")
_NAME_GOES_ON = re.compile(
    r"\.\d|_|-(?!fold|point|percent|pp|to-)[A-Za-z]|(?:st|nd|rd|th|[A-Z][a-z]*)(?![a-z])"
)
_NUMBERED = cue(
    r"(?:\b(?:tables?|tab|figures?|figs?|sections?|secs?|eqs?|equations?|algorithm|appendix|theorem|lemma|"
    r"definition|proposition|chapter|runs?|steps?|phase|stage|levels?|layers?|epochs?|experiments?|version|v|"
    r"python|pytorch|torch|cuda|numpy|scipy|ubuntu|llvm|gpt|llama|claude|gemini|sonnet|opus|qwen|gemma|mistral|"
    r"arxiv|doi|pages?)[.:]?|[§表图]) ?\(?(?:[\d.]+(?:, ?| and |–|-| to |, and ))*$"
)
_SETTING_BEFORE = cue(
    rf"(?:\b(?:{cues.SETTING_NAMES})\b(?: \(?\S{{1,6}}\)?)??(?: (?:of|is|was|are|to|at|from|between|values?|rate))*"
    r"|\b(?:set|fixed|initiali[sz]ed|capped|scaled|clipped|normali[sz]ed) (?:\w+ ){0,3}(?:to|at|by)|"
    r"\bprobability(?: of)?|\b(?:nominal|target|choice of|size of)|\btop|\bbottom|\bevery|\bfirst|\blast|\bchance(?: level)?(?: of| is)?)"
    r"[ :=(\[{~≈-]*(?:[-\d.e%]+(?:, ?| and | or |–| to |, and ))*$"
)
_SETTING_AFTER = cue(
    r"\W{0,3}(?:(?:of )?(?:the )?(?:(?:train(?:ing)?|validation|test(?:ing)?)"
    r"(?: (?:data|set|split|samples)|[,./)]| and|$)|data\b|labels|tokens? budget)|"
    r"(?:\w+ )?(?:CIs?\b|confidence|credible|bootstrap|percentile|quantile|split|threshold|budget|target|"
    r"intervals?|overlap|noise|sparsity|corruption|missing|significance|nominal|criterion|dropout|level)|"
    r"GHz|GB (?:of )?(?:V?RAM|DDR|GPU)|/\d+%?/\d)"
)
_SYMBOL = re.compile(r"(?:^|[^\w])([^\W\d]\w*(?:[_^]\S+)?|\S+[)|}]) ?(?:=|∈) ?[\[{(]?(?:[-\d.e%]+, ?)*$")
_STATISTIC = re.compile(r"[rRpdtFzρτ]|R\^?[2²]|[rρ]_\w+|Δ\w*")
_BOUND = cue(
    r"(?:[<>≤≥≪≫]=?|\b(?:at (?:least|most)|(?:more|less|fewer|greater|higher|lower|better) than|over|under|"
    r"above|below|within|beyond|exceed\w*|nearly|almost)(?: the| an?)?|超过) ?[-+$~]?$"
)
_GOAL = cue(
    r"\b(?:to|never|not|first) (?:reach|achieve|hit|attain)(?:es|ed)? (?:\d+% (?:and|or) )?$|\bmarks $"
)
_ROUGH = cue(r"(?:[~≈∼]|\b(?:about|around|roughly|approximately|near|circa)|约) ?(?:[\d.,]+ ?[–-] ?)?$")
_SUPPOSED = cue(
    r"\b(?:expect\w*|anticipat\w*|hypothesi[sz]ed|would|should|might|will|aims?|suppose|for (?:example|instance), if|"
    r"if|criteri\w+|pre-?regist\w+|pre-?specif\w+|requirement|we (?:set|use|used|choose|chose|vary|sweep))\b"
)
_FORMULA = re.compile(r"[*·×/+√] ?$|[A-Za-z]\($|\[0, ?$")


def zone(section: tuple[str, ...]) -> Zone:
    """What the innermost heading that says anything says."""
    for heading in reversed(section):
        if _OTHERS.search(heading):
            return "others"
        if _RESULTS.search(heading):
            return "results"
        if _SETUP.search(heading):
            in_results = any(_RESULTS.search(outer) and not _SETUP.search(outer) for outer in section[-2:-1])
            return "results" if in_results else "setup"
        if _EXPERIMENTS.search(heading):
            return "results"
    return "opening"


def around(number: Number, passage: Passage) -> tuple[str, str]:
    text = passage.text
    return text[max(0, number.start - REACH) : number.start], text[number.end : number.end + REACH]


def is_name(number: Number, passage: Passage) -> bool:
    """Part of a name, a year, or the number of a section or list item."""
    before, after = around(number, passage)
    whole = number.step >= 1 and not number.unit
    if _IN_A_NAME.search(before) or (not number.unit and _NAME_GOES_ON.match(after)):
        return True
    if not number.unit and _NUMBERED.search(before):
        return True
    if whole and (
        re.fullmatch(r"(?:19|20)\d\d", number.text) or (before[-1:] in "([" and after[:1] in ")].")
    ):
        return True
    return not before.strip(" #*") and not number.unit and bool(re.match(r"\.? +[A-Z]|\.?$", after))


def _is_setting(number: Number, before: str, after: str) -> bool:
    if symbol := _SYMBOL.search(before):
        name = symbol[1]
        return not (
            _STATISTIC.fullmatch(name) or cues.METRIC.search(name) or len(name) > 2 and name[0].isupper()
        )
    return bool(_SETTING_BEFORE.search(before) or _SETTING_AFTER.match(after) or _FORMULA.search(before))


def _is_quoted(passage: Passage, where: Zone) -> bool:
    text = passage.text
    if where == "others":
        return not cues.OURS.search(text) or bool(cues.CITATION.search(text))
    cited = bool(cues.CITATION.search(text)) and where != "results"
    return (cited or bool(cues.QUOTED.search(text))) and not cues.OURS.search(text)


def _states_results(passage: Passage, where: Zone) -> bool:
    text = passage.text
    if _SUPPOSED.search(text) or cues.QUOTED.search(text):
        return False
    if where == "results":
        return True
    if cues.CITATION.search(text):
        return False
    outcome, metric = cues.OUTCOME.search(text), cues.METRIC.search(text)
    return bool(outcome and metric) if where != "opening" else bool(outcome or metric)


def _excerpt(number: Number, text: str) -> str:
    start = max(0, min(number.start - LONGEST_CONTEXT // 2, len(text) - LONGEST_CONTEXT))
    end = start + LONGEST_CONTEXT
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def _unit_text(number: Number, passage: Passage) -> str:
    """The unit may stand after the last of a range or pair, as in "3.1 ± 0.2%" and "900–944 ms"."""
    rest = re.match(
        r"(?:\s?(?:±|–|-|to|vs\.?|and|,|→)\s?[-+−]?[\d.,]+)*\s?(%|[A-Za-zµμ]+(?: points?)?)",
        passage.text[number.end :][:REACH],
    )
    return f"({rest[1]})" if rest else ""


def prose_bindings(manuscript: Manuscript) -> Iterator[list[Binding]]:
    """For each sentence, the numbers that may be claims."""
    for passage in manuscript.sentences:
        if (
            not passage.numbers
            or passage.kind == "equation"
            or _is_quoted(passage, where := zone(passage.section))
        ):
            continue
        results = _states_results(passage, where)
        kept: dict[Number, Binding] = {}
        for number in passage.numbers:
            before, after = around(number, passage)
            units = _unit_text(number, passage)
            if number.spread_of:
                if number.spread_of not in kept:
                    continue
                firm = kept[number.spread_of].firm
            elif is_name(number, passage) or _is_setting(number, before, after):
                continue
            else:
                measured = number.step < 1 or number.unit in {"%", "pp", "×", "points"} or "%" in units
                rough = _ROUGH.search(before) and number.step >= 1
                trivial = (
                    number.value in {0, 1, 100}
                    and number.step >= 0.1
                    and not (number.unit or cues.OUTCOME.search(passage.text))
                )
                bound = (
                    _BOUND.search(before)
                    or (number.step >= 1 and _GOAL.search(before))
                    or re.match(r"[%×]?\+", after)
                    or re.search(r"\{[^}]*$", before)
                )
                precise = (
                    number.step < 0.1
                    and len(re.sub(r"\D", "", number.text).strip("0")) > 2
                    and not _SUPPOSED.search(passage.text)
                )
                firm = (
                    (results or (precise and not cues.CITATION.search(passage.text)))
                    and measured
                    and not (bound or rough or trivial)
                )
            round_figure = bool(_ROUGH.search(before)) or before.endswith("–") or after.startswith("–")
            signed = number.value < 0 and not cues.CHANGE.search(passage.text)
            kept[number] = Binding(
                number,
                passage,
                Reading.of(number, units, signed=signed, round_figure=round_figure),
                _excerpt(number, passage.text),
                firm,
                headline=any(re.search(r"(?i)abstract|摘要", heading) for heading in passage.section),
            )
        if kept:
            yield list(kept.values())
