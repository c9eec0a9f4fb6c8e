"""Counts as papers spell them."""

NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
SPELLED = {word: count for count, word in enumerate(NUMBER_WORDS, 2)} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
}
COUNT = rf"(?<![\w.,=-])(?P<count>[1-9]\d{{0,2}}|{'|'.join(SPELLED)})"


def count_of(text: str) -> int:
    return int(text) if text.isdigit() else SPELLED[text.lower()]


def is_about_others(section: tuple[str, ...]) -> bool:
    heading = " ".join(section).lower()
    return any(word in heading for word in ("related", "background", "future", "limitation", "prior work"))
