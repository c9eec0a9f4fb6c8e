"""Words, reduced so that a paper's "Val. accuracy" meets a file's `validation_acc`."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SYNONYMS = {
    "acc": "accuracy accuracies accurate accs 准确率 精度",
    "val": "validation valid dev 验证",
    "eval": "evaluation",
    "test": "测试",
    "train": "训练",
    "loss": "losses 损失",
    "recall": "召回率",
    "mean": "avg average averaged averages averaging means 平均 均值",
    "std": "stdev stddev sd stds deviation deviations 标准差",
    "stderr": "sem se stderrs",
    "time": "runtime runtimes duration elapsed wall wallclock timing latency latencies 耗时 时间 延迟",
    "memory": "mem vram 内存",
    "param": "params parameter parameters",
    "no": "without wo",
    "ours": "our proposed 本文",
    "baseline": "基线",
    "ppl": "perplexity",
    "auc": "auroc",
    "corr": "correlation correlations",
    "error": "err 误差",
    "iter": "iters iteration iterations",
    "gen": "generation generated",
    "max": "maximum peak highest",
    "min": "minimum lowest",
    "last": "final",
    "count": "num number",
    "rate": "fraction frac pct percent percentage proportion share",
    "delta": "diff difference",
    "adv": "adversarial",
    "sec": "secs second seconds",
    "div": "divergence division",
}
_CANONICAL = {word: name for name, others in _SYNONYMS.items() for word in (name, *others.split())}
STOP = word_set(
    "the a an of on in at to for and or by from as is are was were be been it its this that these those we "
    "which while than then with into over across per each both also only has have had not but can when where "
    "result results json jsonl csv tsv txt log logs exp experiment experiments output outputs table figure "
    "cite ref vs versus value values achieves achieve achieved achieving shows show using use uses"
)
QUALIFIERS = word_set("mean last test eval val overall total sec ms rate score metric")
"""Words of a key that a paper leaves out."""
_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in (*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA))
}
_ACRONYM = "^"  # marks the initials of a stored name, which meet a printed word but not other initials
_CHINESE = "|".join(word for word in _CANONICAL if not word.isascii())
_PIECE = re.compile(rf"{_CHINESE}|[一-鿿]|[^\W\d_一-鿿]+|\d+(?:\.\d+)?")
_LETTER_A = re.compile(
    r"(?<=\w[ _-])A(?![^\W_])|(?<=_)a(?![^\W_])"
)  # "Model A" is a name, and "a model" is not
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ENDING = re.compile(r"(?<=[a-z]{4})(?:ing|ed|e)$|(?<=[a-z]{2}[^su])s$")
_SHORT_NAME = re.compile(r"(?<![a-z])([b-z]|a(?=\d)|run|seed|fold|trial|rep)(?:\s?=\s?|[_@]|(?<=\w\w)\s)?$")


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    if word in _CANONICAL:
        return _CANONICAL[word]
    if word[0].isdigit():
        return word.rstrip("0").rstrip(".") if "." in word and word[-1].isdigit() else word
    return _ENDING.sub("", _ENDING.sub("", word))


@lru_cache(maxsize=2**16)
def pieces(text: str) -> tuple[str, ...]:
    """Runs of letters and of digits, in lower case. "F1", "k=3" and "Run 3" each stay one piece."""
    text = (
        unicodedata.normalize("NFKC", _LETTER_A.sub("aa", text))
        .translate(_GREEK)
        .lower()
        .replace("w/o", " no ")
    )
    found: list[str] = []
    for match in _PIECE.finditer(text):
        start, piece = match.start(), match[0]
        if piece[0].isdigit() and found and _SHORT_NAME.search(text, max(0, start - 8), start):
            found[-1] += stem(piece)
        else:
            found.append(piece)
    return tuple(found)


@lru_cache(maxsize=2**16)
def tokens(text: str) -> tuple[str, ...]:
    return tuple(stem(piece) for piece in pieces(text) if piece not in STOP)


@lru_cache(maxsize=2**16)
def spellings(text: str) -> tuple[tuple[str, frozenset[str]], ...]:
    """Each token, with the other ways to write it: joined to its neighbours, or as part of an acronym."""
    parts = pieces(text)
    ways: list[set[str]] = [{stem(part), _ACRONYM + part} for part in parts]
    for part, way in zip(parts, ways, strict=True):
        if part.isdecimal() and len(part) < 3 and f"{part}%" in text:
            way.add(stem(str(int(part) / 100)))
    for size in (2, 3, 4):
        for start in range(len(parts) - size + 1):
            run = parts[start : start + size]
            joined = {stem("".join(run))} if size < 4 else set()
            if all(len(part) > 2 and part.isalpha() and part not in STOP for part in run):
                joined |= {"".join(part[0] for part in run)} - STOP
            for way in ways[start : start + size]:
                way |= joined
    return tuple(
        (stem(part), frozenset(way)) for part, way in zip(parts, ways, strict=True) if part not in STOP
    )


@lru_cache(maxsize=2**16)
def forms(name: str) -> frozenset[str]:
    """Every word by which a stored name can be called."""
    parts = pieces(name)
    found = {*tokens(name), *tokens(_HUMP.sub(" ", name))}
    found |= {stem(first + second) for first, second in pairwise(parts) if not first[0].isdigit()}
    found |= {part[1:] for part in parts if "." in part and part[0].isalpha()}
    if 2 < len(parts) < 6:
        found.add(stem("".join(parts)))
    if 1 < len(parts) < 6 and all(len(part) > 2 and part.isalpha() for part in parts):
        found.add(_ACRONYM + "".join(part[0] for part in parts))
    return frozenset(found - STOP)
