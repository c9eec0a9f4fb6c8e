"""A project's review of itself: its score, and whether its sub-scores add up to it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from claimtie.readers.evidence.json_files import load
from claimtie.readers.folder import Folder
from claimtie.readers.project import Project
from claimtie.schema.errors import ClaimtieError, UnreadableError
from claimtie.schema.finding import Finding, Location
from claimtie.schema.heal import OwnScore

SUM_NAME = re.compile(r"(?:weighted)?(?:total|sum)(?:score|points)?|scoretotal|总分")
RATING_NAME = re.compile(r"(?:overall|final|self|selfreview)(?:score|rating)?|score|rating")
PARTS_NAME = re.compile(
    r"(?:sub|dimension|criteria|component)?scores|(?:score)?breakdown|rubric|criteria|dimensions"
)
MOST_NAME = re.compile(r"max(?:imum)?(?:score|points|total)?|outof|totalpossible")
ADJUSTMENT_NAME = re.compile(r"bonus|penalt|deduct|adjust|multiplier|capped")
NO_PART = re.compile(r"confidence|round|iteration|version|year|threshold|time|date|^id$|^n(?:um)?$|count")
SCORE = re.compile(r"\s*(\d{1,6}(?:\.\d{1,9})?)\s*(?:(?:/|out of)\s*(\d{1,6}(?:\.\d{1,9})?))?\s*")
USUAL_SCALES = (1, 4, 5, 10, 20, 25, 100)
FEWEST_PARTS = 2


@dataclass(frozen=True)
class Score:
    value: float
    most: float | None = None
    weight: float | None = None


@dataclass(frozen=True)
class SelfReview:
    total: Score
    key: str
    line: int | None
    parts: list[Score]
    listed: bool
    """The parts stand under a key of their own, so that no other number is taken for one."""
    partial: bool
    """A bonus, a penalty, a cap or a part without a score has a say in the total."""

    @property
    def added(self) -> float:
        return sum(part.value for part in self.parts)

    @property
    def most(self) -> float:
        """The end of the total's scale: as stated, or else the likeliest."""
        shares = [part.most or 0 for part in self.parts]
        is_sum = bool(self.parts) and self.total.value > max(part.value for part in self.parts)
        if self.total.most:
            return self.total.most
        if is_sum and all(shares) and sum(shares) >= self.total.value:
            return sum(shares)
        if self.total.value <= 10:
            return 10
        tens = is_sum and self.total.value == self.added and all(part.value <= 10 for part in self.parts)
        return 10 * len(self.parts) if tens else 100


def check_self_scores(project: Project) -> list[Finding]:
    findings = []
    for file in project.inventory.reviews:
        if review := _read_if_scored(project.folder, file):
            findings += _judge(review, file)
    return findings


def own_score(project: Project, given: str | None) -> tuple[OwnScore | None, list[Finding]]:
    """The score that the user gave, or that of the project's self-review; and a given file's findings."""
    if given is None:
        for file in sorted(project.inventory.reviews, key=lambda file: "self" not in file.lower()):
            if (review := _read_if_scored(project.folder, file)) and review.total.value <= review.most:
                return _out_of_100(review.total.value, review.most, file), []
        return None, []
    if score := _score(given):
        return _out_of_100(score.value, score.most or 100, "--self-score"), []
    path = Path(given).resolve()
    if not path.is_file():
        raise ClaimtieError(f"--self-score {given} is no score such as 85 or 7/10, and no file")
    try:
        review = _read(Folder(path.parent), path.name)
    except UnreadableError as error:
        raise ClaimtieError(f"cannot read --self-score {given}: {error}") from error
    known = any(path == project.folder.root / file for file in project.inventory.reviews)
    return _out_of_100(review.total.value, review.most, path.name), [] if known else _judge(review, path.name)


def _out_of_100(value: float, most: float, origin: str) -> OwnScore:
    if not 0 <= value <= most:
        raise ClaimtieError(f"{origin}: the score {value:g} is not between 0 and {most:g}")
    return OwnScore(value=round(100 * value / most, 1), basis=f"{value:g} out of {most:g}, from {origin}")


def _judge(review: SelfReview, file: str) -> list[Finding]:
    if len(review.parts) < FEWEST_PARTS or review.partial or not _is_meant_as_sum(review):
        return []
    total = review.total.value
    rounding = 0.5 if float(total).is_integer() else 0.051
    if any(low - rounding <= total <= high + rounding for low, high in _readings(review)):
        return []
    weighted = all(part.weight for part in review.parts)
    outcome = (
        f"give {_weighted_mean(review.parts):.4g} by their weights"
        if weighted
        else f"add up to {review.added:g}"
    )
    return [
        Finding(
            rule="self-score-total",
            check="C",
            severity="warn",
            message=f"The review's total is {total:g}, but its {len(review.parts)} sub-scores {outcome}.",
            locations=[
                Location(
                    file=file, line=review.line, role="the review says", quote=f"{review.key}: {total:g}"
                )
            ],
            remedy="Compute the total from the sub-scores, or state the weights that lead to it.",
            next_step="correct",
        )
    ]


def _is_meant_as_sum(review: SelfReview) -> bool:
    """An overall rating is a judgement of its own, unless the parts' weights or shares define it."""
    parts = review.parts
    if all(part.weight for part in parts):
        return True
    if all(part.most for part in parts) and sum(part.most or 0 for part in parts) == (
        review.total.most or 100
    ):
        return review.total.value > max(part.most or 0 for part in parts)
    if SUM_NAME.fullmatch(_name(review.key)):
        return True
    # Points such as 28, 17 and 14 fit neither a scale of 10 nor, beside a total twice as high, one of 100.
    highest = max(part.value for part in parts)
    return review.listed and 10 < highest < review.total.value / 2 and review.added <= 100


def _readings(review: SelfReview) -> list[tuple[float, float]]:
    """The ranges in which an honest total may lie."""
    parts, ends = review.parts, [review.total.most] if review.total.most else [10, 100]
    values = [part.value for part in parts]
    if all(part.weight for part in parts):
        mean = _weighted_mean(parts)
        points = [mean, sum(part.value * (part.weight or 0) for part in parts)]
        if all(part.value <= (part.weight or 0) for part in parts):
            points.append(review.added)
        for scale in (scale for scale in USUAL_SCALES if scale >= max(values)):
            shares = [Score(part.value / (part.most or scale), weight=part.weight) for part in parts]
            points += [_weighted_mean(shares) * end for end in ends]
        return [(point, point) for point in points]
    exact = [(review.added, review.added)]
    if all(part.most for part in parts):
        possible = sum(part.most or 0 for part in parts)
        if possible == (review.total.most or 100) and review.total.value > max(values):
            return exact
        shares_of_most = [part.value / (part.most or 1) for part in parts]
        spans = [(min(shares_of_most) * end, max(shares_of_most) * end) for end in ends]
    else:
        # Ratings on one scale may be weighted in a way that the review does not state.
        scales = [scale for scale in USUAL_SCALES if max(values) <= scale <= 10]
        spans = [(min(values) / scale * end, max(values) / scale * end) for scale in scales for end in ends]
        shares_of_scale = [fmean(values) / scale for scale in USUAL_SCALES if scale >= max(values)]
        spans += [(share * end, share * end) for share in shares_of_scale for end in ends]
    return [*exact, (min(values), max(values)), *spans]


def _weighted_mean(parts: list[Score]) -> float:
    return fmean([part.value for part in parts], [part.weight or 0 for part in parts])


def _read_if_scored(folder: Folder, file: str) -> SelfReview | None:
    """A review backs no number, so one in prose or in another shape is no gap in the audit."""
    try:
        return _read(folder, file)
    except UnreadableError:
        return None


def _read(folder: Folder, file: str) -> SelfReview:
    try:
        document = load(folder.text(file, keep=False))
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not valid JSON at line {error.lineno}: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise UnreadableError("it is nested too deeply, or holds too long a number") from error
    if isinstance(document, dict):
        for node in (document, *document.values()):
            if isinstance(node, dict) and (review := _review(node, nested=node is not document)):
                return review
    raise UnreadableError('it holds no "total", "overall" or "score"')


def _review(node: Any, *, nested: bool) -> SelfReview | None:
    scores = _scores(node)
    keys = [key for name in (SUM_NAME, RATING_NAME) for key in scores if name.fullmatch(_name(key))]
    if not keys or (nested and _name(keys[0]) == "score"):
        return None
    total = scores[keys[0]]
    most = next((score.value for key, score in scores.items() if MOST_NAME.fullmatch(_name(key))), None)
    holder: Any = next(
        (node[key] for key in node if PARTS_NAME.fullmatch(_name(key)) and _scores(node[key])), {}
    )
    listed = _scores(holder, _weights(node))
    others = (SUM_NAME, RATING_NAME, MOST_NAME)
    parts = [
        score
        for key, score in (listed or _scores(node, _weights(node))).items()
        if not (NO_PART.search(key.lower()) and not listed)
        and not any(name.fullmatch(_name(key)) for name in others)
    ]
    unscored = len(listed) < len(holder) if listed else any(map(_is_blank, node.values()))
    partial = unscored or any(ADJUSTMENT_NAME.search(key.lower()) for key in (*node, *listed))
    return SelfReview(
        Score(total.value, total.most or most),
        keys[0],
        node.lines.get(keys[0]),
        parts,
        bool(listed),
        partial,
    )


def _weights(node: dict[str, Any]) -> dict[str, Score]:
    return next((_scores(value) for key, value in node.items() if _name(key) == "weights"), {})


def _scores(node: object, weights: dict[str, Score] | None = None) -> dict[str, Score]:
    if isinstance(node, list):
        node = {f"part {place}": entry for place, entry in enumerate(node)}
    found = {}
    for key, entry in node.items() if isinstance(node, dict) else ():
        if score := _entry(entry):
            weight = weights[key].value if weights and key in weights else score.weight
            found[key] = Score(score.value, score.most, weight if weight and weight > 0 else None)
    return found


def _entry(entry: object) -> Score | None:
    """A bare score, or a record such as {"score": 31, "max": 35, "weight": 0.35}."""
    if not isinstance(entry, dict):
        return _score(entry)
    fields = {_name(key): score for key, value in entry.items() if (score := _score(value))}
    own = next((fields[name] for name in ("score", "points", "rating", "value") if name in fields), None)
    most = next((score.value for name, score in fields.items() if MOST_NAME.fullmatch(name)), None)
    return own and Score(own.value, own.most or most, fields["weight"].value if "weight" in fields else None)


def _score(value: object) -> Score | None:
    if isinstance(value, str) and (match := SCORE.fullmatch(value.removesuffix("%"))):
        return Score(float(match[1]), float(match[2]) if match[2] else None)
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e6:
        return Score(value)
    return None


def _is_blank(value: object) -> bool:
    return str(value).lower() in {"none", "nan", "inf", "n/a", ""}


def _name(key: str) -> str:
    return re.sub(r"[\W_]+", "", key.lower())
