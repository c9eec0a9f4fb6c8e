"""Expanded LaTeX tokens to running text."""

import re
from collections.abc import Iterator

from claimtie.readers.manuscript import tex_words as words
from claimtie.readers.manuscript.pieces import Piece
from claimtie.readers.manuscript.tex_tokens import MAX_DEPTH, spelled
from claimtie.schema.errors import UnreadableError

MAX_OPTION_TOKENS = 200  # a bracket that stays open for longer is text
_LENGTH = re.compile(r"\s*=?\s*[\d.]*\s*(?:(?:pt|em|ex|in|cm|mm|mu)\b)?(?:\s*(?:plus|minus)\s*[\d.]+\w+)*")
_CITATION = re.compile(r"\\[A-Za-z]*[cC]ite[a-z]*")
_SILENT = {"{", "}", "$", "$$"}


class Cursor:
    """A range of tokens, read from left to right."""

    def __init__(self, tokens: list[Piece], ends: dict[int, int], at: int, end: int, depth: int = 0) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(f"it is nested past the limit of {MAX_DEPTH} groups")
        self.tokens, self.ends, self.at, self.end, self.depth = tokens, ends, at, end, depth

    @classmethod
    def over(cls, tokens: list[Piece]) -> "Cursor":
        ends: dict[int, int] = {}
        opened: dict[str, list[int]] = {}
        for index, token in enumerate(tokens):
            if token.text in {"{", "}"}:
                name, opens = "", token.text == "{"
            elif token.text in {r"\begin", r"\end"}:
                name, opens = (
                    spelled(tokens[index + 1 : index + 5]).partition("}")[0] + "}",
                    token.text == r"\begin",
                )
            elif token.text in {r"\[", r"\]"}:
                name, opens = "[", token.text == r"\["
            else:
                continue
            if opens:
                opened.setdefault(name, []).append(index)
            elif opened.get(name):
                ends[opened[name].pop()] = index
        return cls(tokens, ends, 0, len(tokens))

    def __iter__(self) -> Iterator[Piece]:
        while self.at < self.end:
            self.at += 1
            yield self.tokens[self.at - 1]

    def between(self, start: int, end: int) -> "Cursor":
        return Cursor(self.tokens, self.ends, start, min(end, self.end), self.depth + 1)

    def spelled(self) -> str:
        return spelled(self.tokens[self.at : self.end])

    def _next(self) -> tuple[int, str]:
        index = self.at
        while index < self.end and self.tokens[index].text.isspace():
            index += 1
        return index, self.tokens[index].text if index < self.end else ""

    def group(self) -> "Cursor":
        index, text = self._next()
        if text == "{" and index in self.ends:
            self.at = self.ends[index] + 1
            return self.between(index + 1, self.at - 1)
        self.at = index + (text.startswith("\\") or text == "*")
        return self.between(index, self.at)

    def option(self, opener: str = "[") -> "Cursor | None":
        start, text = self._next()
        if text != opener:
            return None
        index = start
        while index < min(self.end, start + MAX_OPTION_TOKENS):
            if self.tokens[index].text == {"[": "]", "(": ")"}[opener]:
                self.at = index + 1
                return self.between(start + 1, index)
            index = self.ends.get(index, index) + 1
        return None

    def skip(self, arguments: str) -> None:
        """Pass a star, then arguments as `tex_words.LAYOUT` spells them."""
        if self.at < self.end and self.tokens[self.at].text == "*":
            self.at += 1
        for opener in arguments:
            _ = self.group() if opener == "{" else self.option(opener)

    def environment(self) -> tuple[str, "Cursor"]:
        """After \\begin: the name and the body. An environment that never ends has an empty one."""
        end = self.ends.get(self.at - 1)
        name = self.group().spelled()
        body = self.between(self.at, self.at if end is None else end)
        if end is not None:
            self.at = end + 1
            self.group()
        return name, body


def text_of(cursor: Cursor) -> list[Piece]:
    pieces: list[Piece] = []
    for token in cursor:
        pieces += render(token, cursor)
    return pieces


def render(token: Piece, cursor: Cursor) -> list[Piece]:
    """The text of one token, whose arguments are taken from `cursor`."""
    name = token.text
    if name in words.SYMBOLS:
        return [token.saying(words.SYMBOLS[name])]
    if not name.startswith("\\"):
        return [] if name in _SILENT else [token]
    if name in words.LAYOUT:
        cursor.skip(words.LAYOUT[name])
    elif name in words.LENGTHS:
        return _after_length(cursor)
    elif name in words.REFERENCES or re.fullmatch(
        r"\\(?:tab|fig|sec|eq|alg|app)[a-z]*ref", name, re.IGNORECASE
    ):
        cursor.skip("")
        labels = tuple(label.strip() for label in cursor.group().spelled().split(","))
        return [token._replace(text="[ref]", refs=labels)]
    elif _CITATION.fullmatch(name):
        cursor.skip("[[{")
        return [token.saying(" [cite]")]
    elif name in words.QUANTITIES:
        return _quantity(token, cursor)
    else:
        return _structure(token, cursor)
    return []


def _structure(token: Piece, cursor: Cursor) -> list[Piece]:
    name = token.text
    if name in {r"\frac", r"\dfrac", r"\tfrac", r"\nicefrac", r"\sfrac"}:
        return [token.saying(" "), *text_of(cursor.group()), token.saying("/"), *text_of(cursor.group())]
    if name == r"\texorpdfstring":
        return (text_of(cursor.group()), cursor.group())[0]
    if name == r"\begin":
        environment = cursor.group().spelled()
        cursor.skip(words.TABULARS.get(environment) or words.ENVIRONMENT_LAYOUT.get(environment, ""))
    elif name == r"\end":
        cursor.group()
    elif name in words.ROW_ENDS:
        skip_row_gap(cursor)
    elif name not in {r"\par", r"\item", r"\footnote", r"\tnote"}:
        return []
    return [token.saying(" ")]


def skip_row_gap(cursor: Cursor) -> None:
    """Pass the [2pt] after a row's end, but not a next row that starts with an interval."""
    cursor.skip("")
    start, gap = cursor.at, cursor.option()
    if gap and not re.search(r"\d\s*(?:pt|em|ex|in|cm|mm)\b|\\", gap.spelled()):
        cursor.at = start


def _after_length(cursor: Cursor) -> list[Piece]:
    for token in cursor:
        if token.text.strip() in {"", "-", "="}:
            continue
        length = _LENGTH.match(token.text)
        if length and length.end():
            return [token.part(length.end(), len(token.text))]
        cursor.at -= 1
        break
    return []


def _quantity(token: Piece, cursor: Cursor) -> list[Piece]:
    cursor.skip("[")
    pieces = text_of(cursor.group())
    if token.text.endswith("range"):
        pieces += [token.saying("–"), *text_of(cursor.group())]
    if token.text.startswith((r"\SI", r"\qty")):
        pieces += [token.saying(" "), *text_of(cursor.group())]
    return [*pieces, token.saying("°")] if token.text == r"\ang" else pieces
