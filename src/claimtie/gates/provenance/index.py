"""Finds values by amount, by key and by name."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from claimtie.gates.provenance.values import Value
from claimtie.gates.provenance.wording import Lexicon, Wording
from claimtie.gates.provenance.words import spellings

MOST_SCANNED = 200  # bounds the work for one claim, however many values the project stores


class ValueIndex:
    def __init__(self, values: list[Value], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.values = values
        self._sorted = sorted(values, key=lambda value: abs(value.amount))
        self._amounts = [abs(value.amount) for value in self._sorted]
        self._by_key: dict[int, list[Value]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[frozenset[str], frozenset[int]] = {}
        for place, value in enumerate(values):
            self._by_key[value.key].append(value)
            for name in value.address:
                self._by_name[name].append(place)
        lexicon.add(self._by_name)

    def at(self, key: int) -> list[Value]:
        return self._by_key.get(key, [])

    def between(self, low: float, high: float) -> list[Value]:
        """Values whose size lies in the range; an even sample of them, where there are too many."""
        start, end = bisect_left(self._amounts, low), bisect_right(self._amounts, high)
        return self._sorted[start : end : 1 + max(0, end - start) // MOST_SCANNED]

    def count(self, low: float, high: float) -> int:
        return bisect_right(self._amounts, high) - bisect_left(self._amounts, low)

    def _having(self, words: frozenset[str]) -> frozenset[int]:
        if words not in self._by_word:
            names = {name for word in words for name in self.lexicon.names[word]}
            self._by_word[words] = frozenset().union(*(self._by_name.get(name, ()) for name in names))
        return self._by_word[words]

    def siblings(self, value: Value) -> list[tuple[str, Value]]:
        """The same measure of other methods or data, each with the one name in which its address differs."""
        found = []
        own = set(value.address)
        rarest = sorted((self._by_name[name] for name in own if name in self._by_name), key=len)[:2]
        for place in dict.fromkeys(place for places in rarest for place in places[: MOST_SCANNED * 4]):
            other = self.values[place]
            if len(other.address) == len(value.address) and other.kind == value.kind:
                new = [name for name in other.address if name not in own]
                if len(new) == 1:
                    found.append((new[0], other))
        return found

    def having_any(self, words: Iterable[str]) -> list[Value]:
        """The values with these words, the rarest words first, as far as the bound on work allows."""
        places: set[int] = set()
        for having in sorted((self._having(frozenset([word])) for word in sorted(words)), key=len):
            if len(places) + len(having) > MOST_SCANNED * 2:
                break
            places |= having
        return [self.values[place] for place in sorted(places)]

    def named(self, phrases: Iterable[str]) -> list[Value]:
        """The values left when each word in turn narrows them, unless it would leave none."""
        left: frozenset[int] | None = None
        for phrase in phrases:
            words = [frozenset(self.lexicon.known(token, ways)) for token, ways in spellings(phrase)]
            for having in sorted((self._having(each) for each in words if each), key=len):
                left = (having if left is None else left & having) or left
        return [self.values[place] for place in sorted(left or ())[:MOST_SCANNED]]


def ranked(values: Iterable[Value], wording: Wording) -> list[tuple[float, Value]]:
    """The best named first."""
    return sorted(((merit(value, wording), value) for value in values), key=lambda pair: -pair[0])


def merit(value: Value, wording: Wording) -> float:
    return wording.fit(value.address) - value.cost
