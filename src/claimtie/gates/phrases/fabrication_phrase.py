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
ADMISSION = re.compile(
    rf"\b(?:fake[d]?|mock(?:ed)?|dummy|placeholder|fabricated?|invent(?:ed)?|made.up|hard.?coded?|"
    rf"simulated?|plausible|"
    rf"realistic.looking|believable|guessed|fudged?) (?:{BETWEEN} ){{0,3}}?{OUTCOMES}\b"
    rf"|\b(?:{OUTCOMES}|values|figures) (?:\w+ ){{0,3}}?(?:are|is|were|was) (?:\w+ )?"
    r"(?:fake|made.up|invented|fabricated|hard.?coded|placeholders?|guess\w*|not (?:real|measured))\b"
    r"|\b(?:made|make|making) (?:these|those|them|it|this|some) (?:\w+ ){0,2}?up\b"
    r"|\b(?:to|so \w+(?: \w+)?) looks? (?:more )?(?:believable|realistic|plausible|convincing|better|"
    r"good|real)\b"
    r"|\b(?:so that|ensure|make sure|make) (?:that )?(?:our|the proposed) (?:\w+ )?(?:wins|looks|"
    r"outperforms|beats|comes out)"
    rf"|\b(?:tweak|adjust|nudg|bump|tun)\w+ (?:\w+ ){{0,3}}?to match the (?:paper|table|abstract|claim|"
    rf"expected)"
    r"|\bpretend (?:that )?(?:we|it|the \w+) (?:ran|trained|measured|got)|"
    r"\bnever (?:actually )?(?:ran|run|measured)\b.{0,40}\b(?:estimat|guess|fill)"
    r"|(?:伪造|编造|捏造|虚构|瞎编|杜撰|造假)|(?:模拟|假|占位|硬编码|写死)的?(?:实验|"
    r"评估|测试)?(?:结果|指标|准确率|分数|得分)"
    r"|随便(?:填|写|编)|(?:结果|指标|数值|数字|准确率).{0,6}(?:是假的|编的|写死)|"
    r"看起来(?:更)?(?:合理|真实|可信)",
    re.I,
)
HINT = re.compile(
    r"fake|mock|dummy|placehold|fabricat|invent|mad[e]|mak[ei]|coded|simulat|plausib|realistic|believ|"
    r"guess|fudg|look|"
    r"not |our |proposed|match|pretend|never|[\u4e00-\u9fff]",
    re.I,
)
DENIAL = re.compile(
    r"\b(?:never|not|no|n't|without|avoid\w*|instead of|rather than|refus\w+|forbid\w*|prevent\w*|"
    r"detect\w*|reject\w*|"
    r"remov\w+|replac\w+|nothing|none|any|against|whether)\b|n't|不要|"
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
        if len(line) > LONGEST_LINE or not HINT.search(line):
            continue
        spaced = DISCRIMINATOR.sub("", line).replace("_", " ")
        if match := ADMISSION.search(spaced):
            clause = re.split(r"[.;,:，。；]\s|[，。；]|\bso\b|\bbut\b", spaced[: match.start()])[-1]
            if not DENIAL.search(clause) and not re.search(r"\"\s*:\s*false", line[match.end() :], re.I):
                yield number
