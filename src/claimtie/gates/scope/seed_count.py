"""More seeds in the paper than in the results or the code."""

import math
import re
from collections import defaultdict

from claimtie.gates.code.case import Case, quoted
from claimtie.gates.code.chain import Rule
from claimtie.gates.scope.counts import COUNT, count_of, is_about_others
from claimtie.readers.code.machine import Seeding
from claimtie.readers.code.values import Kind, Origin
from claimtie.readers.code.vocabulary import words
from claimtie.schema.finding import Finding, Location

RULE = Rule("seed-count", "E", "Run the other seeds, or state how many ran.")
KINDS = r"(?:(?:independent|different|random|distinct|separate|training|repeated) )"
REPEATS = r"(?:runs|repetitions|repeats|replicates|restarts|initiali[sz]ations)\b"
CLAIMED = [
    re.compile(wording, re.I)
    for wording in (
        rf"{COUNT}(?: {KINDS}{{0,3}}seeds\b|-seed\b)",
        rf"(?:over|across|of) {COUNT} {KINDS}{{0,2}}{REPEATS}",
        rf"(?:averaged?|means?) (?:\w+ )?(?:over|across|of) {COUNT} {KINDS}{{0,2}}trials",
        rf"{COUNT} independent {KINDS}?{REPEATS}",
        rf"(?:repeat|ran|run|train)\w* (?:[\w-]+ ){{0,3}}?{COUNT} times\b(?! (?:fast|slow|long|more|as|the))",
        r"(?<!\d)(?P<count>\d{1,3}) ?(?:个不同?的?随机种子|个随机种子|次独立)",
    )
]
NOT_DONE = re.compile(
    r"\b(?:will|would|should|plan\w*|future|intended|prior work|previous work|they|instead of|"
    r"rather than)\b|\[cite\]",
    re.I,
)
SEED_OPTION = re.compile(r"--(n(?:um)?[-_])?seeds[ =](\d{1,6}(?: \d+)*)")
FOLDS = re.compile(rf"{COUNT}[- ]fold (?:\w+ )?(?:cross|cv)", re.I)
SEED_LOOP = re.compile(r"\bfor (?:s|\w*seed\w*) in (\d+(?: \d+)*)\s*[;\n]", re.I)
STORED_SEED = re.compile(r"(?:seed|(?<![a-z])(?:run|rep|trial))[\W_]{0,3}(\d+)", re.I)


def check(case: Case) -> list[Finding]:
    return [*_seeds(case), *_folds(case)]


def _folds(case: Case) -> list[Finding]:
    if not case.flow.folds or not all(folds.exact for _, folds in case.flow.folds):
        return []
    used = {count for _, folds in case.flow.folds for count in folds.constants if isinstance(count, int)}
    for sentence in case.says(FOLDS):
        claimed = max(count_of(match["count"]) for match in FOLDS.finditer(sentence.text))
        if (
            used
            and claimed > max(used)
            and not is_about_others(sentence.section)
            and not NOT_DONE.search(sentence.text)
        ):
            message = f"The paper speaks of {claimed} folds, but the code uses {max(used)}."
            return [
                RULE.finding("warn", message, [quoted(sentence), case.locate(case.flow.folds[0][0], "folds")])
            ]
    return []


def _seeds(case: Case) -> list[Finding]:
    stored, places = stored_seeds(case)
    in_code = seeds_in_code(case) or _seeds_asked_for(case)
    ran = len(stored) or in_code
    if not ran or (not stored and case.mentions("SeedSequence")):
        return []
    lengths = {
        len(item.series) for item in case.project.evidence if item.file in case.project.inventory.results
    }
    overstated = []
    looped = any(seeding.loops for seeding in case.flow.seedings)
    for sentence, count in [
        (s, count_of(m["count"])) for w in CLAIMED for s in case.says(w) for m in w.finditer(s.text)
    ]:
        if not stored and not looped and count in case.flow.loop_sizes:
            continue
        repeated = count in lengths and (not in_code or in_code >= count)
        summarised = len(stored) < 2 and in_code is not None and in_code >= count and not places
        if count > ran and not (
            repeated or summarised or NOT_DONE.search(sentence.text) or is_about_others(sentence.section)
        ):
            overstated.append((sentence, count))
    if not overstated:
        return []
    places += [case.locate(at, "seeded here") for s in case.flow.seedings[:2] for at in (*s.loops[-1:], s.at)]
    where = "the results hold" if stored else "the code runs"
    message = f"The paper speaks of {overstated[0][1]} seeds or runs, but {where} {ran}."
    return [RULE.finding("warn", message, [*(quoted(sentence) for sentence, _ in overstated[:3]), *places])]


def stored_seeds(case: Case) -> tuple[set[float], list[Location]]:
    """The distinct seeds that results name in their paths, keys and rows."""
    seeds: dict[str, set[float]] = defaultdict(set)
    for file in case.shipped:
        seeds[file].update(map(float, STORED_SEED.findall(file)))
        items = case.evidence.get(file, [])
        for part in {part for item in items for part in item.path}:
            seeds[file].update(map(float, STORED_SEED.findall(part)))
        for item in items:
            if item.path and re.fullmatch(r"(?:random.)?seeds?", item.path[-1], re.I):
                seeds[file].update(item.series or (item.value,))
        if file in case.project.inventory.logs:
            seeds[file].update(map(float, re.findall(r"seed[\W_]{1,3}(\d+)", case.log(file), re.I)))
    places = [Location(file=file, role="seeds stored") for file, found in seeds.items() if found]
    return set().union(*seeds.values()), places[:2]


def seeds_in_code(case: Case) -> int | None:
    """The most runs that the code can make, or None where a command line or a config decides."""
    counts = [_runs(seeding) for seeding in case.flow.seedings]
    if not counts and case.flow.writes and "seed" not in case.vocabulary and "" not in case.flow.loop_sizes:
        return int(max(map(float, case.flow.loop_sizes), default=1))
    if not counts or None in counts:
        return None
    by_place: dict[Origin, set[object]] = defaultdict(set)
    for seeding in case.flow.seedings:
        by_place[seeding.at].update(seeding.seed.constants)
    return max(*(count or 0 for count in counts), *map(len, by_place.values()))


def _seeds_asked_for(case: Case) -> int | None:
    """The count that a launch script or a config gives, or else the length of the stored lists of scores."""
    counts = [
        len(listed.split()) if not counted else int(listed.split()[0])
        for file in case.project.inventory.other_code
        for counted, listed in SEED_OPTION.findall(case.log(file))
    ]
    counts += [
        len(listed.split())
        for file in case.project.inventory.other_code
        for listed in SEED_LOOP.findall(case.log(file))
    ]
    for item in case.project.settings:
        key = words(item.path[-1]) if item.path else frozenset()
        if "seeds" in key or key >= {"n", "runs"} or key >= {"num", "runs"}:
            counts.append(
                len(item.series) or (int(item.value) if key & {"n", "num"} and item.value < 1e6 else 1)
            )
    if not counts and any(seeding.loops for seeding in case.flow.seedings):
        counts = [len(e.series) for e in case.project.evidence if e.file in case.project.inventory.results]
    return max(counts, default=None) or None


def _runs(seeding: Seeding) -> int | None:
    seed = seeding.seed
    if seed.exact:
        return len(seed.constants)
    if seed.real is not None or seed.has(Kind.SETTING) or not seed.has(Kind.COUNTER):
        return None
    sizes = [origin.detail for origin in seed.origins(Kind.COUNTER)]
    return int(math.prod(map(float, sizes))) if all(sizes) else None
