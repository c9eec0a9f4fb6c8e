"""A stated setting that the configs and the code contradict."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from claimtie.gates.provenance import cues
from claimtie.gates.provenance.cues import cue
from claimtie.gates.provenance.sentences import around, zone
from claimtie.gates.provenance.traced import Traced
from claimtie.readers.project import Project
from claimtie.schema.finding import PAPER_ROLE, Finding, Location
from claimtie.schema.manuscript import Number, Passage


@dataclass(frozen=True)
class _Setting:
    name: str
    before: str
    after: str
    key: str


_OF = r"(?: \S{1,3})?(?: (?:of|is|was|set to|to))*[ :=(]*$"
_SETTINGS = [
    _Setting(
        "number of epochs",
        rf"\bepochs(?: of training)? ?[:=] ?$|number of (?:training )?epochs{_OF}",
        r" (?:training )?epochs\b",
        r"(?:(?:n|num|max|total|train|training|num_train)_?)?epochs",
    ),
    _Setting("batch size", rf"\bbatch.size{_OF}", "", r"(?:\w+_)?batch_?size|bs"),
    _Setting("learning rate", rf"\b(?:learning.rate|lr){_OF}", "", r"(?:\w+_)?(?:learning_rate|lr)"),
    _Setting("weight decay", rf"\bweight.decay{_OF}", "", r"weight_decay|wd"),
    _Setting("dropout", rf"\bdropout(?: rate| probability)?{_OF}", "", r"dropout(?:_rate|_p|_prob)?"),
    _Setting("number of seeds", "", r" (?:random |different |independent )?seeds\b", r"(?:n|num)_seeds"),
    _Setting(
        "training set size",
        "",
        r" train(?:ing)? (?:samples|examples|images)\b",
        r"(?:n|num|max)_train(?:_samples|_examples)?|train_(?:size|samples)",
    ),
    _Setting(
        "test set size",
        "",
        r" test (?:samples|examples|images)\b",
        r"(?:n|num|max)_test(?:_samples|_examples)?|test_(?:size|samples)",
    ),
]
_LITERAL = r"\d[\d_]*(?:\.\d*)?(?:[eE]-?\d+)?|\.\d+"
_NOT_STATED = cue(
    r"\b(?:after|within|first|last|every|by|only|at|than|about|around|"
    r"would|future|patience of|warm.?up (?:of|for)) $"
)


def setting_mismatch(traced: Traced) -> Iterator[Finding]:
    project = traced.project
    results = {claim.number for claim in traced.claims}
    stated: dict[_Setting, list[tuple[Number, Passage]]] = defaultdict(list)
    for passage in project.manuscript.sentences if project.manuscript else ():
        if passage.numbers and zone(passage.section) != "others" and not cues.QUOTED.search(passage.text):
            for number in passage.numbers:
                if number not in results and (setting := _setting_of(number, passage)):
                    stated[setting].append((number, passage))
    for setting, statements in stated.items():
        used, mentioned = _values(project, setting)
        # A paper also names the settings of ablations and baselines: it is wrong if it names none in use.
        agreed = any(
            math.isclose(number.value, value) for number, _ in statements for value in (*used, *mentioned)
        )
        if used and not agreed:
            yield _finding(setting, statements, used)


def _setting_of(number: Number, passage: Passage) -> _Setting | None:
    before, after = around(number, passage)
    if number.unit or _NOT_STATED.search(before):
        return None
    for setting in _SETTINGS:
        if (setting.before and cue(setting.before).search(before)) or (
            setting.after and cue(setting.after).match(after)
        ):
            return setting
    return None


def _values(project: Project, setting: _Setting) -> tuple[dict[float, Location], set[float]]:
    """The values given to the setting, and every other number on a line that names it."""
    key = cue(setting.key)
    used: dict[float, Location] = {}
    for stored in (*project.settings, *project.evidence):
        if stored.path and key.fullmatch(
            name := stored.path[-1].rpartition(".")[2].replace("-", "_").replace(" ", "_")
        ):
            for value in stored.series or (stored.value,):
                used.setdefault(
                    value,
                    Location(
                        file=stored.file, line=stored.line, role="set here", quote=f"{name} = {value:g}"
                    ),
                )
    mentioned: set[float] = set()
    spelled = setting.key.replace(r"(?:\w+_)?", "").replace("_", "[_-]")
    named = cue(rf"(?<![a-z])(?:{spelled})(?![a-z])")
    assigned = cue(
        rf"""["']?\]?(?:: ?\w+)?(?:\s*[=:]\s*|,.{{0,40}}default ?= ?| )({_LITERAL})(?![\w.])(?! ?[*/])"""
    )
    for file in (*project.inventory.code, *project.inventory.other_code):
        with project.folder.reading(file):
            text = project.folder.text(file)
            for match in named.finditer(text):
                rest = text[match.end() : match.end() + 160].partition("\n")[0]
                if literal := assigned.match(rest):
                    value, line = float(literal[1].replace("_", "")), text.count("\n", 0, match.start()) + 1
                    used.setdefault(
                        value,
                        Location(file=file, line=line, role="set here", quote=f"{match[0]}{literal[0]}"),
                    )
                mentioned |= {
                    float(each.replace("_", "")) for each in re.findall(_LITERAL, rest.partition("#")[0])
                }
    counts = setting.name.endswith("size")
    return {value: place for value, place in used.items() if value >= 1 or not counts}, mentioned


def _finding(
    setting: _Setting, statements: list[tuple[Number, Passage]], used: dict[float, Location]
) -> Finding:
    said = [
        Location(file=n.file, line=n.line, page=n.page, role=PAPER_ROLE, quote=p.text[:240])
        for n, p in statements
    ]
    values = " or ".join(f"{value:g}" for value in list(used)[:4])
    return Finding(
        rule="setting-mismatch",
        check="C",
        severity="warn",
        message=f"The paper gives the {setting.name} as {statements[0][0].text}, "
        f"but the project sets it to {values}.",
        locations=list(dict.fromkeys([said[0], *list(used.values())[:4], *said[1:]])),
        remedy="State the setting that ran, or ship the config that overrode it.",
    )
