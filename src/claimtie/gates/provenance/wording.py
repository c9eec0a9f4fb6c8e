"""How well the words around a printed number name a stored value."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from claimtie.gates.provenance.words import forms, spellings, tokens

_POSITION = re.compile(r"\[\d+\]")  # says nothing: epoch 2 may be [1] or [2]
SHORTEST_ABBREVIATION = 4  # "verif" is verification, but "pre" is too many things
MOST_EXTRA = 8
EXTRA_IN_NAMED = 0.2  # "BERT" names `bert` better than `bert_large`
EXTRA_ELSEWHERE = 0.03  # of two equally named values, the one with the shorter address


class Lexicon:
    """The words of all names in the project. A name is one step of an address: a folder, key or label."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = aliases
        self.names: dict[str, list[str]] = defaultdict(list)
        self.forms: dict[str, frozenset[str]] = {}
        self.spellings: dict[str, list[frozenset[str]]] = {}
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._known: dict[tuple[str, frozenset[str]], set[str]] = {}

    def add(self, names: Iterable[str]) -> None:
        self._known.clear()
        for name in names:
            if name in self.forms:
                continue
            self.forms[name] = (
                frozenset() if _POSITION.fullmatch(name) else forms(self.title(name)) | forms(name)
            )
            self.spellings[name] = [ways for token, ways in spellings(self.title(name)) if token != "mean"]
            for word in self.forms[name]:
                self.names[word].append(name)
            for word in tokens(self.title(name)):
                if word.isalpha() and word in self.names:
                    self._by_start[word[:SHORTEST_ABBREVIATION]].add(word)

    def title(self, name: str) -> str:
        """What the project calls it: `run_3` may be "Ours", and `model=bert` is "bert"."""
        bare = name.partition("=")[2] or name
        return self.aliases.get(bare, bare)

    def known(self, token: str, ways: frozenset[str]) -> set[str]:
        """The project's words that this token may stand for."""
        if (cached := self._known.get((token, ways))) is not None:
            return cached
        self._known[token, ways] = found = {way for way in ways if way in self.names}
        if len(token) >= SHORTEST_ABBREVIATION:
            for word in self._by_start.get(token[:SHORTEST_ABBREVIATION], ()):
                if (token.startswith(word) and len(word) >= SHORTEST_ABBREVIATION) or word.startswith(token):
                    found.add(word)
        return found


class Wording:
    """Weighted phrases. Each of their words that the project knows is one bit of a mask."""

    def __init__(self, lexicon: Lexicon, phrases: Iterable[tuple[str, float]]) -> None:
        self._lexicon = lexicon
        self._weights: list[float] = []
        self._bits: dict[str, int] = {}
        self._names: dict[str, tuple[int, float]] = {}
        self._scores: dict[int, float] = {}
        self.words: dict[str, int] = defaultdict(int)
        for phrase, weight in phrases:
            for token, ways in spellings(phrase):
                if known := lexicon.known(token, ways):
                    bit = self._bit(token, weight)
                    for word in known:
                        self.words[word] |= bit
        self._word_set = frozenset(self.words)

    def _bit(self, token: str, weight: float) -> int:
        if token not in self._bits:
            self._bits[token] = len(self._weights)
            self._weights.append(weight)
        place = self._bits[token]
        self._weights[place] = max(self._weights[place], weight)
        return 1 << place

    def _read(self, name: str) -> tuple[int, float]:
        lexicon, mask = self._lexicon, 0
        if name not in lexicon.forms:
            return 0, 0.0
        for word in lexicon.forms[name] & self._word_set:
            mask |= self.words[word]
        own = lexicon.spellings[name]
        if mask:
            reading = mask, min(MOST_EXTRA, sum(map(self._word_set.isdisjoint, own))) * EXTRA_IN_NAMED
        else:
            reading = 0, min(MOST_EXTRA, len(own)) * EXTRA_ELSEWHERE
        self._names[name] = reading
        return reading

    def mask(self, address: Iterable[str]) -> int:
        mask = 0
        for name in address:
            mask |= (self._names.get(name) or self._read(name))[0]
        return mask

    def weight(self, mask: int) -> float:
        if (score := self._scores.get(mask)) is None:
            score = self._scores[mask] = sum(w for place, w in enumerate(self._weights) if mask >> place & 1)
        return score

    def fit(self, address: Iterable[str]) -> float:
        """The weight of the words that the address has, less a little for those that it adds."""
        mask, extra = 0, 0.0
        for name in address:
            bits, cost = self._names.get(name) or self._read(name)
            mask |= bits
            extra += cost
        return round(self.weight(mask) - extra, 6)

    @property
    def heaviest(self) -> int:
        """The words of more than a word's weight: those right beside a number."""
        return sum(1 << place for place, weight in enumerate(self._weights) if weight > 1)

    def bits(self, phrase: str) -> int:
        return sum({1 << self._bits[token] for token in tokens(phrase) if token in self._bits})

    def covers(self, phrase: str, address: Iterable[str]) -> float:
        """The share of the phrase's words that the address has."""
        return (self.bits(phrase) & self.mask(address)).bit_count() / max(1, len(set(tokens(phrase))))
