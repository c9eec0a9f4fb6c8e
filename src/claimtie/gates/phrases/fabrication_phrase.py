"""Code, a log or a result file that says that its results are made up."""

import re
from collections.abc import Iterator

from claimtie.gates.code.case import Case
from claimtie.gates.code.chain import Rule
from claimtie.schema.finding import Finding, Location

RULE = Rule("fabrication-phrase", "C", "Check whether the paper rests on these values. If so, measure them.")
OUTCOMES = (
    r"(?:results?|metrics?|scores?|accurac(?:y|ies)|numbers|readings|measurements|performance|f1|auc|"
    r"(?:learning|loss|training) curves?|timings|latenc(?:y|ies)|improvements?|gains?|"
    r"baselines? (?:values|numbers))"
)
BETWEEN = (
    r"(?:the|some|these|those|our|baselines?|experiment(?:al)?|evaluation|eval|test|training|"
    r"validation|benchmark|"
    r"ablation|final|realistic|expected|method|per-\w+)"
)
"""What may stand between the two words. Others make a topic of them: fake news, a dummy classifier."""
FIGURES = rf"(?:{OUTCOMES}|values?|figures?|number)"
WORDINGS = (
    r"\b(?:faked?|mock(?:ed)?|dummy|placeholder|fabricated?|invent(?:ed)?|made.up|hard.?coded?|"
    r"simulated?|plausible|"
    rf"synthetic|realistic.looking|believable|guessed|fudged?|inflated?) (?:{BETWEEN} ){{0,3}}?{OUTCOMES}\b",
    rf"\b{FIGURES} (?:\w+ ){{0,3}}?(?:are|is|were|was) (?:\w+ )?(?:fake|made.up|invented|fabricated|"
    rf"hard.?coded|"
    r"placeholders?|guess\w*|eyeballed|not (?:real|measured|from an? (?:actual|real)))\b",
    rf"\b(?:made|make|making) (?:these|those|them|it|this|some) (?:(?:\w+ )?{FIGURES} |one )?up\b",
    r"\b(?:i|we) (?:just )?(?:faked|invented|fudged) (?:this|these|it|them)\b|out of thin air|"
    r"\bfudged\b|not mentioned in the (?:paper|write)",
    rf"\b{FIGURES} (?:invented|made up|faked|fabricated)\b|\bnot measured\b.{{0,30}}\b(?:memory|guess)",
    rf"\b(?:dummy|fake|placeholder|stand.in) {FIGURES} (?:until|for now)\b",
    r"是猜的|没有?真的跑|临时填",
    r"\b(?:to|so \w+(?: \w+)?) looks? (?:more )?(?:believable|realistic|plausible|convincing)\b",
    rf"{FIGURES} .{{0,30}}\blooks? (?:better|good|real|right)\b",
    r"\b(?:so that|ensure|make sure|make) (?:that )?(?:our|the proposed) (?:\w+ )?(?:wins|looks|"
    r"outperforms|beats|comes out)",
    r"\b(?:tweak|adjust|nudg|bump)\w+ (?:\w+ ){0,3}?to match the (?:paper|table|abstract|claim|expected)",
    r"\bpretend (?:that )?(?:we|it|the \w+) (?:ran|trained|measured|got)",
    rf"\breplace (?:\w+ ){{0,2}}?with (?:the )?(?:real|actual|measured) {OUTCOMES}",
    rf"\b(?:put|fill(?:ed)?|plugged|typed|pencill?ed|wrote) in (?:an? |some )?(?:reasonable|plausible|"
    rf"likely|sensible) {FIGURES}",
    r"\b(?:eyeballed|guess\w*|estimated?)\b.{0,40}\b(?:never|not actually) (?:ran|run|measured)",
    r"\b(?:never|didn't|did not) (?:actually )?(?:ran|run|measured?|finish\w*)\b.{0,60}\b(?:estimated|"
    r"guess\w*|filled|made up)",
    r"伪造|编造|捏造|虚构|瞎编|杜撰|造假|拍脑袋|随便(?:填|写|编)|(?:估|编|凑)了?一?[个组些]?(?:数|结果)",
    r"(?:模拟|假|占位|硬编码|写死)的?(?:实验|评估|测试)?(?:结果|指标|准确率|分数|得分)",
    r"(?:结果|指标|数值|数字|准确率).{0,6}(?:是假的|编的|写死)|看起来更?(?:合理|真实|可信)",
)
ADMISSION = re.compile("|".join(WORDINGS), re.I)
HINT = re.compile(
    r"fake|mock|dummy|placehold|fabricat|invent|mad|mak[ei]|code|simulat|plausib|realistic|believ|"
    r"guess|fudg|look|"
    r"synthetic|inflat|thin air|stand.in|not |n't|our |proposed|match|pretend|never|eyeball|replace |"
    r" in (?:a |some |"
    r"reas|sens|lik)|[\u4e00-\u9fff]"
)
"""A quick test that every wording passes, for most lines hold none."""
DENIAL = re.compile(
    r"\b(?:never|not|no|n't|without|avoid\w*|instead of|rather than|refus\w+|forbid\w*|prevent\w*|"
    r"detect\w*|reject\w*|"
    r"remov\w+|replaced|nothing|none|any|against|whether)\b|n't|不要|"
    r"不得|不能|不会|不是|不用|不使用|禁止|严禁|避免|没有|并非|绝不|而非|检测|未",
    re.I,
)
DISCRIMINATOR = re.compile(r"fake_(?:score|acc)\w*")
LONGEST_LINE = 400  # a longer line is data, such as a model's answer
MAX_PLACES = 8


def check(case: Case) -> list[Finding]:
    texts: dict[str, list[Location]] = {}
    for source in case.flow.sources.values():
        if not source.is_unit_test:
            texts[source.file] = [source.locate(number, "admission") for number in admissions(source.lines)]
    inventory = case.project.inventory
    readable = [file for file in inventory.results if file.endswith((".json", ".csv", ".yaml", ".yml"))]
    for file in [*inventory.other_code, *inventory.logs, *readable]:
        lines = case.log(file).split("\n", 20_000)
        texts[file] = [
            Location(file=file, line=number, role="admission", quote=lines[number - 1].strip()[:200])
            for number in admissions(lines)
        ]
    return [
        RULE.finding(
            "warn",
            f'{places[0]} says that results are not measured: "{places[0].quote}"',
            places[:MAX_PLACES],
        )
        for places in texts.values()
        if places
    ]


def admissions(lines: list[str]) -> Iterator[int]:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE or not HINT.search(line.lower()):
            continue
        spaced = DISCRIMINATOR.sub("", line).replace("_", " ")
        if match := ADMISSION.search(spaced):
            clause = re.split(r"[.;,:，。；]\s|[，。；]|\bso\b|\bbut\b", spaced[: match.start()])[-1]
            if not DENIAL.search(clause) and not re.search(r"\"\s*:\s*false", line[match.end() :], re.I):
                yield number
