"""A result file, or a key in one, that the paper cites and the project does not have."""

import re
from collections import defaultdict
from collections.abc import Iterator

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.traced import Traced
from claimtie.gates.provenance.words import pieces
from claimtie.schema.finding import PAPER_ROLE, Finding, Location
from claimtie.schema.manuscript import Passage

_FILE = re.compile(
    r"(?<![\w./:*<>{}$~-])(?:\./)?([\w-][\w./-]{0,200}\.(?:jsonl?|[ct]sv|log|np[yz]|pkl|parquet|xlsx))(?![\w*])(?!\.\w)"
)
_ADMITTED = re.compile(r"(?i)\bnot (?:exist|includ|ship|releas|produc|writ|sav)|\b(?:missing|absent|never)\b")
_KEY = re.compile(
    r"`?(?:[:#]{1,2}(?=[A-Za-z])|,? \(?(?:(?:under|at|in) (?:the )?)?(?:key|field|column):? )"
    r"""[`"“']?([A-Za-z][\w.@/-]*\w)"""
)


def missing_file(traced: Traced) -> Iterator[Finding]:
    project = traced.project
    inventory = project.inventory
    known = [
        *inventory.readable(),
        *inventory.assets,
        *inventory.reviews,
        *(each.file for each in project.unread),
    ]
    by_name: dict[str, list[str]] = defaultdict(list)
    for file in known:
        by_name[file.rpartition("/")[2].lower()].append(file)
    absent: dict[tuple[str, str], list[Passage]] = defaultdict(list)
    for passage in project.manuscript.sentences if project.manuscript else ():
        for cited in () if _ADMITTED.search(passage.text) else _FILE.finditer(passage.text):
            path = cited[1].lower()
            files = [
                f
                for f in by_name[path.rpartition("/")[2]]
                if f"/{f.lower()}".endswith(f"/{path}") or path.endswith(f"/{f.lower()}")
            ]
            key = _KEY.match(passage.text, cited.end())
            if not files and path.rpartition("/")[2] in traced.ledger.inputs:
                continue
            if not files:
                absent[cited[1], ""].append(passage)
            elif key and not _has_key(traced, files, key[1]):
                absent[files[0], key[1]].append(passage)
    traced.absent_files = [file for file, key in absent if not key]
    findings = [_finding(traced, file, name, passages) for (file, name), passages in absent.items()]
    bare = [finding for finding in findings if finding.rule == "missing-file" and not finding.claims]
    if len(bare) > 1:
        places = list(dict.fromkeys(place for finding in bare for place in finding.locations))
        message = f"{bare[0].message} The same holds for {len(bare) - 1} more."
        findings = [
            *(each for each in findings if each not in bare),
            bare[0].model_copy(update={"locations": places, "message": message}),
        ]
    yield from findings


def _has_key(traced: Traced, files: list[str], key: str) -> bool:
    """True as well where the file gave no values, since then nothing is known."""
    paths = [value.locator for value in traced.project.evidence if value.file in files]
    if not paths or any(set(pieces(key)) <= set(pieces(path)) for path in paths):
        return True
    return any(
        key in traced.project.folder.text(file)
        for file in files
        if file.endswith((".json", ".jsonl", ".csv"))
    )


def _finding(traced: Traced, file: str, key: str, passages: list[Passage]) -> Finding:
    def rests_on_it(claim: Binding) -> bool:
        return claim.passage in passages and claim.status == "UNTRACEABLE" and not claim.fault

    claims = [claim for group in traced.take(rests_on_it) for claim in group]
    lack = (
        f'the key "{key}" in {file}, which has none such' if key else f"{file}, which is not in the project"
    )
    backs = f" Nothing else backs {', '.join(claim.number.text for claim in claims[:3])}." if claims else ""
    places = [
        Location(file=p.file, line=p.line, page=p.page, role=PAPER_ROLE, quote=p.text[:240]) for p in passages
    ]
    others_trace = sum(claim.status == "MATCH" for claim in traced.claims) >= len(claims)
    return Finding(
        rule="missing-key" if key else "missing-file",
        check="C",
        severity="fail"
        if claims and others_trace and len(traced.absent_files) < 2 and not traced.unread_results
        else "warn",
        message=f"The paper cites {lack}.{backs}",
        locations=places + ([Location(file=file, role="lacks the key")] if key else []),
        claims=[claim.id for claim in claims],
        remedy="Ship what the paper cites, or correct the reference.",
    )
