"""Numbers that nobody measured: the request's own, the settings of calls, and those in names."""

import re
from collections.abc import Iterator

from claimtie.gates.draft.binding import fits_unit
from claimtie.gates.draft.labels import AMOUNT, DASH, is_name, pattern_of
from claimtie.gates.draft.places import CLAUSE, Place, words_in
from claimtie.gates.draft.recorded import Recorded, name_words, texts_in, unit_of
from claimtie.gates.provenance.agreement import Reading
from claimtie.gates.provenance.words import tokens
from claimtie.readers.numbers import find_numbers
from claimtie.schema.manuscript import Number
from claimtie.schema.research import CITATION, ResearchRequest

ATTRIBUTION = name_words("request requested published stated given expected assumed injected threshold limit")
CROSS_REFERENCE = re.compile(r"\b(?:Table|Figure|Fig\.|Section) \d{1,2}(?!\d|[.,]\d|\s?[%°±])")
WORD = re.compile(r"\w+(?:[-.@^]\w+)*")
SQUARED = re.compile(r"(?<=[^\W\d])(?:²|\^2\b)|(?<=χ)2\b")
SMALL = "zero|one|two|three|four|five|six|seven|eight|nine|ten|half"
SPELLED_OUT = re.compile(
    r"\b(?:eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    rf"|hundred|thousand|[mb]illion|(?:{SMALL})[ -]?(?:per ?cent|%|sigma|degrees?|point|fold))\b",
    re.IGNORECASE,
)


class Given:
    def __init__(self, request: ResearchRequest, recorded: Recorded, names: list[str]) -> None:
        """`names` are further texts that the analyst did not write, such as the names of inputs."""
        asked = "\n".join([*request.wording, *(paper.citation for paper in request.papers.values())])
        self.numbers = [(n.value, n.unit, _neighbours(asked, n)) for n in find_numbers(asked)]
        for setting in recorded.settings:
            self.numbers.append((setting.amount, setting.unit, setting.words | {setting.unit}))
        self.result_words = {word for words, _ in recorded.names for word in words} | {"%", "°", ""}
        ranges = re.findall(rf"({AMOUNT}){DASH}({AMOUNT}) ?([^\W\d]+)", asked)
        labels = {*recorded.labels, *names, *(f"{low}-{high} {unit}" for low, high, unit in ranges)}
        labels |= set(re.findall(r"\b0\d{4,}\b", asked))
        self.patterns = [pattern_of(label) for label in labels if re.search(r"\d", label) and is_name(label)]
        self.plain_labels = {label for label in recorded.rivals if not is_name(label)}
        self.label_words = {
            word for label in recorded.rivals for word in name_words(label)
        } - self.result_words
        known = [asked, *names, *request.papers]
        known += [text for entry in recorded.entries for text in (entry.tool, *texts_in(entry.output))]
        self.vocabulary = {word.lower() for text in known for word in WORD.findall(text)}
        self.vocabulary |= {part for word in self.vocabulary for part in re.split("[-_]", word)}

    def without_names(self, text: str) -> str:
        """The same length, with spaces for citations, cross-references and labels."""
        for pattern in (CITATION, CROSS_REFERENCE, SQUARED, *self.patterns):
            text = pattern.sub(lambda match: " " * len(match[0]), text)
        return text

    def holds(self, place: Place) -> bool:
        """The number must keep a word that it was given with, or the text must say that it was given."""
        number, statement = place.number, place.statement
        beside = _neighbours(statement.text, number) | words_in(statement.beside or "")
        if number.text in self.plain_labels and not number.unit and beside & self.label_words:
            return True
        attributed = any(words_in(scope) & ATTRIBUTION for scope in place.scopes[: CLAUSE + 1])
        for amount, unit, words in self.numbers:
            if not fits_unit(number.unit, unit):
                continue
            scale = 100.0 if number.unit == "%" and not unit else 1.0
            equal = Reading(number.value, min(number.step, 0.01), (scale,)).scale_for(amount) is not None
            if equal and (attributed or (words & beside) - self.result_words):
                return True
        return False

    def strays(self, text: str, numbers: list[Number]) -> Iterator[str]:
        """Digits and numerals that `find_numbers` passes over. `text` comes from `without_names`."""
        for number in numbers:
            text = f"{text[: number.start]}{' ' * (number.end - number.start)}{text[number.end :]}"
        for word in WORD.findall(text):
            if any(map(str.isnumeric, word)) and (word.lower() not in self.vocabulary or word[0].isnumeric()):
                yield word
        yield from (word for word in SPELLED_OUT.findall(text) if word.lower() not in self.vocabulary)


def _neighbours(text: str, number: Number) -> frozenset[str]:
    before = [
        word for word in tokens(text[max(0, number.start - 60) : number.start]) if not word[0].isdigit()
    ]
    after = re.match(r"[-\s%°]*([^\W\d]+)", text[number.end :])
    following = [*tokens(after[1].replace("CI", "confidence")), unit_of(after[1])] if after else []
    return frozenset([*before[-2:], *following, number.unit, number.unit.lower()])
