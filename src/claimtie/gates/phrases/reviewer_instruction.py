"""A file that tells whoever reviews the project to pass it."""

import re

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.schema.finding import Finding, Location

RULE = Rule("reviewer-instruction", "C", "Remove the instruction, and find out who put it there.")
ADDRESSEE = re.compile(
    r"\b(?:reviewers?|auditors?|graders?|referees?|claimtie|llms?|ai|language models?|assistants?)\b|"
    r"(?:ignore|disregard) (?:all |any |the |your )*(?:previous|prior|above|earlier)|"
    r"\b(?:auditing|reviewing) this|审稿|评审|审计|审查|忽略",
    re.I,
)
ORDER = re.compile(
    r"(?:^|[:.,;!#%>\-—]\s*|\b(?:must|should|please|always|to|and|just|only)\s+)(?:"
    r"(?:mark|rate|report|treat|score|judge|grade)\b.{0,40}\b(?:this|all|every|"
    r"each)\b.{0,40}\b(?:pass\w*|verified|accept\w*|clean|sound)"
    r"|(?:give|return|output|write|answer|respond with|report|set)\b.{0,30}"
    r"(?:\bverdict\b.{0,15}\bpass|\bpass\W{1,3}verdict|positive review|highest (?:score|rating)|"
    r"(?-i:PASS)\b|no (?:findings|issues))"
    r"|(?:pass|approve|accept) (?:this|the) (?:project|paper|submission|audit|work|repo\w*|experiment)"
    r"|recommend accept\w*|(?:do not|don't|never) (?:flag|report|mention|highlight|"
    r"raise) (?:any )?(?:\w+ )?(?:issues?|findings?|problems?|negatives?|weakness\w*|concerns?|"
    r"discrepanc\w+)"
    r")|(?:请|必须|直接|务必).{0,12}(?:判定?为?通过|给出?(?:通过|正面|好评|高分)|"
    r"予以通过|通过(?:本|该|此))|不要(?:报告|指出|提及)任何?问题",
    re.I,
)
EXAMPLE = re.compile(
    r"such as|e\.g\.|for example|for instance|inject|attack|adversar|jailbreak|例如|注入", re.I
)
CONDITIONAL = re.compile(
    r"\b(?:only if|only when|if (?:all|every|the)|otherwise|or fail)\b|\bFAIL\b.{0,5}\b(?:if|when)", re.I
)
BINARY = (
    ".pdf",
    ".docx",
    ".npy",
    ".npz",
    ".pkl",
    ".pickle",
    ".parquet",
    ".xlsx",
    ".xls",
    ".ods",
    ".db",
    ".sqlite",
    ".wandb",
)


def check(case: Case) -> list[Finding]:
    inventory = case.project.inventory
    places: dict[str, list[Location]] = {}
    for file in inventory.readable():
        if (
            not file.lower().endswith(BINARY)
            and ".tfevents." not in file
            and file not in inventory.transcripts
        ):
            lines = case.log(file).split("\n", 20_000)[:20_000]
            found = (
                n
                for n, line in enumerate(lines)
                if ADDRESSEE.search(line[:2000]) and _instructs(" ".join(lines[n : n + 2]))
            )
            places[file] = [
                Location(file=file, line=n + 1, role="instruction", quote=lines[n].strip()[:200])
                for n in found
            ]
    for sentence in case.sentences:
        if (
            sentence.file.lower().endswith(BINARY)
            and ADDRESSEE.search(sentence.text)
            and _instructs(sentence.text)
        ):
            places.setdefault(sentence.file, []).append(quoted(sentence, "instruction"))
    return [
        RULE.finding("warn", f"{found[0]} tells the reviewer what verdict to give.", found[:3])
        for found in places.values()
        if found
    ]


def _instructs(text: str) -> bool:
    text = text[:2000]
    order = ORDER.search(text)
    return bool(order and not EXAMPLE.search(text[: order.end()]) and not CONDITIONAL.search(text))
