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
MOST_TOGETHER = 60  # the numbers of a sentence are compared in pairs
LONGEST_CONTEXT = 240

_OTHERS = cue(
    r"(?:related|prior|previous) (?:work|research|stud)|literature (?:review|survey)|bibliograph|acknowledg|"
    r"^[\W\d]*(?:background(?:$| and| &)|references\W*$)|相关工作|参考文献"
)
_SETUP = cue(
    r"set-?up|setting|implementation|hyper-?param|method|approach|preliminar|protocol|formulation|proof|"
    r"details|^\W*\d*\W*(?:data ?sets?|metrics|baselines|data)\b|architecture|design|future|configuration|"
    r"reproducib|expected|方法|设置"
)
_RESULTS = cue(r"abstract|result|finding|analys|ablation|discussion|conclu|summary|comparison|摘要|结果|结论")
_EXPERIMENTS = cue(r"experiment|evaluat|limitation|实验")

_IN_A_NAME = re.compile(r"(?:[A-Za-z][-_@/]?|\d\.|[_^@#]\{?\(?|[A-Za-z]\d+-)$")
_NAME_GOES_ON = re.compile(
    r"\.\d|_|-(?!fold|point|percent|pp|to-)[A-Za-z]|(?:st|nd|rd|th|[A-Z][a-z]*)(?![a-z])|[α-λν-ρτ-ω]"
)
_NUMBERED = cue(
    r"(?:\b(?:tables?|tab|figures?|figs?|sections?|secs?|eqs?|equations?|algorithm|appendix|theorem|lemma|"
    r"definition|proposition|chapter|runs?|steps?|phase|stage|levels?|layers?|epochs?|experiments?|version|v|"
    r"python|pytorch|torch|cuda|numpy|scipy|ubuntu|llvm|gpt|llama|claude|gemini|sonnet|opus|qwen|gemma|"
    r"mistral|arxiv|doi|pages?)[.:]?|[§表图]) ?(?:[\d.]+(?:, ?| and |–|-| to |, and ))*$"
)
_SETTING_BEFORE = cue(
    rf"(?:\b(?:{cues.SETTING_NAMES})\b(?: \(?\S{{1,6}}\)?)??"
    r"(?: (?:of|is|was|are|to|at|from|between|values?|rate))*"
    r"|\b(?:set|fixed|initiali[sz]ed|capped|scaled|clipped|normali[sz]ed) (?:\w+ ){0,3}(?:to|at|by)|"
    r"\bprobability(?: of)?|\b(?:nominal|target|choice of|size of|top|bottom|every|first|last)|"
    r"\bchance(?: level)?(?: of| is)?)"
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
    r"above|below|within|beyond|order of|exceed\w*|nearly|almost)(?: the| an?)?|超过)\s?[-+$~]?$"
)
_GOAL = cue(
    r"\b(?:to|never|not|first) (?:reach|achieve|hit|attain)(?:es|ed)? (?:\d+% (?:and|or) )?$|\bmarks $"
)
_ROUGH = cue(r"(?:[~≈∼]|\b(?:about|around|roughly|approximately|near|circa)|约) ?(?:[\d.,]+ ?[–-] ?)?$")
_SUPPOSED = cue(
    r"\b(?:expect\w*|anticipat\w*|hypothesi[sz]ed|would|should|might|will|aims?|suppose|"
    r"if|criteri\w+|pre-?regist\w+|pre-?specif\w+|requirement|we (?:set|use|used|choose|chose|vary|sweep))\b"
)
_SWEPT = cue(
    rf"(?:(?<!\w)[α-κλ-πσυ-ω](?:_\w+)?|\b(?:{cues.SETTING_NAMES}|sparsity|probability))"
    r"(?: (?:values?|increases|decreases|ranges?|varies|of|from|between|is))* ?[(≈]? ?"
    r"(?:[\d.]+%? ?(?:–|to|and) ?)?$"
)
_CONDITION = cue(r"\bat (?:[\d.]+%? ?(?:–|to|and|,) ?)*$")
_FORMULA = re.compile(r"[*·×/+√] ?$|[A-Za-z]\($|\[0, ?$")


def zone(section: tuple[str, ...]) -> Zone:
    """What the innermost heading that says anything says."""
    for heading in reversed(section):
        if re.search(r"(?i)introduction|引言", heading):
            break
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
            _STATISTIC.fullmatch(name) or cues.METRIC.search(name) or (len(name) > 2 and name[0].isupper())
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
        r"(?:\s?(?:±|–|-|to|vs\.?|and|,|→)\s?[-+−]?\d+(?:\.\d+)?)*\s?(%|[A-Za-zµμ]+(?: points?)?)",
        passage.text[number.end :][:REACH],
    )
    return f"({rest[1]})" if rest else ""


def _is_firm(number: Number, passage: Passage, results: bool) -> bool:
    """Whether it is clearly a measurement: no bound, goal, rough figure or end of a scale."""
    before, after = around(number, passage)
    whole, text = number.step >= 1, passage.text
    if whole and number.unit not in {"%", "pp", "×", "points"} and "%" not in _unit_text(number, passage):
        return False
    if _BOUND.search(before) or re.match(r"[%×]?\+", after) or re.search(r"\{[^}]*$", before):
        return False
    if whole and (_ROUGH.search(before) or _GOAL.search(before) or _CONDITION.search(before)):
        return False
    if _SWEPT.search(before) and not _is_precise(number):
        return False
    if number.value in {0, 1, 100} and number.step >= 0.1 and not (number.unit or cues.OUTCOME.search(text)):
        return False
    return results or (_is_precise(number) and not (_SUPPOSED.search(text) or cues.CITATION.search(text)))


def _is_precise(number: Number) -> bool:
    """People choose round settings, so three digits or more were most likely measured."""
    return (
        number.step < 1
        and Reading(number.value, number.step).digits > 2
        and not re.search(r"99|[1367][27]5$", number.text)
    )


def _binding(number: Number, passage: Passage, firm: bool) -> Binding:
    before, after = around(number, passage)
    round_figure = bool(_ROUGH.search(before)) or before.endswith("–") or after.startswith("–")
    signed = number.value < 0 and not cues.CHANGE.search(passage.text)
    reading = Reading.of(number, _unit_text(number, passage), signed=signed, round_figure=round_figure)
    headline = any(re.search(r"(?i)abstract|摘要", heading) for heading in passage.section)
    return Binding(number, passage, reading, _excerpt(number, passage.text), firm, headline=headline)


def prose_bindings(manuscript: Manuscript) -> Iterator[list[Binding]]:
    """For each sentence, the numbers that may be claims."""
    for passage in manuscript.sentences:
        if not passage.numbers or passage.kind == "equation":
            continue
        if _is_quoted(passage, where := zone(passage.section)):
            continue
        results = _states_results(passage, where)
        kept: dict[Number, Binding] = {}
        for number in passage.numbers:
            if number.spread_of:
                if centre := kept.get(number.spread_of):
                    kept[number] = _binding(number, passage, centre.firm)
            elif not is_name(number, passage):
                setting = _is_setting(number, *around(number, passage))
                if not setting or (results and _is_precise(number)):
                    kept[number] = _binding(number, passage, _is_firm(number, passage, results))
        bindings = list(kept.values())
        yield from (
            bindings[start : start + MOST_TOGETHER] for start in range(0, len(bindings), MOST_TOGETHER)
        )
