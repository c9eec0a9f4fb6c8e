"""LaTeX source to one flat list of tokens, with files included and the author's macros expanded."""

import posixpath
import re
from dataclasses import dataclass

from claimtie.readers.folder import Folder
from claimtie.readers.manuscript.pieces import Piece, Source
from claimtie.readers.manuscript.tex_words import BUILT_IN
from claimtie.schema.errors import UnreadableError
from claimtie.schema.manuscript import Span

MAX_EXPANSION = 300_000  # tokens made by macros and repeated files; a paper makes a few thousand
MAX_DEPTH = 50  # of macros within macros, and of files within files

_VERBATIM = r"verbatim\*?|Verbatim|lstlisting|minted|comment|filecontents\*?|alltt"
_TOKEN = re.compile(
    rf"""
      (?<=\d)%(?=[ ,.)][^\r\n]{{0,2000}}(?<=\.)[ \t]*(?![^\r\n]))  # meant as percent: the sentence goes on
    | (?P<drop>%[^\r\n]*(?:(?:\r\n?|\n)[ \t]*(?![ \t\r\n]))?
        | \\begin\{{(?P<name>{_VERBATIM})\}}.*?(?:\\end\{{(?P=name)\}}|\Z)
        | \\(?:url|href)\s*\{{[^{{}}\r\n]*\}})
    | \\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{{\[])(?P<verb>[^\r\n]{{0,500}}?)(?P=mark)
    | (?P<par>(?:\r\n?+|\n)(?:[ \t]*(?:\r\n?|\n))+)
    | (?P<space>\\?(?:\r\n?|\n)[ \t]*)
    | \\[A-Za-z@]+ | \\. | \#\d | \$\$ | -{{2,3}} | `` | '' | [^\\%{{}}$&~^_\[\]()*\#\r\n`'-]+ | .
    """,
    re.VERBOSE | re.DOTALL,
)
_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists"}
_NOT_CONDITIONALS = {r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifdef", r"\ifstrempty"}
_CLOSERS = {"{": "}", "[": "]"}


def tokenize(source: Source, start: int = 0, end: int | None = None) -> list[Piece]:
    tokens = []
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        kind, (first, last), text = match.lastgroup, match.span(), match[0]
        if kind == "drop":
            continue
        if kind == "verb":
            (first, last), text = match.span(kind), match[kind].replace("\\", "/")
        elif kind:
            text = r"\par" if kind == "par" else " "
        tokens.append(Piece(text, source.file, source.line(first), Span(source.file, first, last)))
    return tokens


def spelled(tokens: list[Piece]) -> str:
    return "".join(token.text for token in tokens).strip()


@dataclass(slots=True)
class Macro:
    body: list[Piece]
    arguments: int = 0
    default: list[Piece] | None = None


class Expander:
    def __init__(self, folder: Folder, path: str) -> None:
        self.folder = folder
        self.path = path
        self.files = [path]
        self.macros: dict[str, Macro] = {}
        self._switches = {r"\iftrue": True, r"\iffalse": False}
        self._open_branches: list[bool] = []
        self._stack: list[Piece] = []
        self._expanding: list[tuple[str, int]] = []
        """Each macro or file in progress, and the height of the stack below it."""
        self._made = 0

    def expand(self, tokens: list[Piece]) -> list[Piece]:
        self._stack = tokens[::-1]
        output = []
        while self._stack:
            token = self._stack.pop()
            if not token.text.startswith("\\") or not self._execute(token):
                output.append(token)
        return output

    def _execute(self, token: Piece) -> bool:
        while self._expanding and self._expanding[-1][1] > len(self._stack):
            self._expanding.pop()
        name = token.text
        if name in _DEFINERS or name in _DEFS:
            self._define(name)
        elif name in {r"\newenvironment", r"\renewenvironment"}:
            self._define_environment()
        elif name in _INPUTS:
            self._include(token)
        elif name == r"\usepackage":
            self._use_packages()
        elif name == r"\let":
            self._let()
        elif name in self.macros:
            self._call(token, name)
        elif name in {r"\begin", r"\end"}:
            environment = spelled(self._stack[-3:][::-1]) if len(self._stack) > 2 else ""
            if name + environment not in self.macros:
                return False
            self._group()
            self._call(token, name + environment)
        else:
            return self._branch(name)
        return True

    def _peek(self) -> str:
        """The next token that is not white space."""
        return next((token.text for token in reversed(self._stack) if not token.text.isspace()), "")

    def _group(self, opener: str = "{") -> list[Piece]:
        while self._stack and self._stack[-1].text.isspace():
            self._stack.pop()
        if not self._stack:
            return []
        first = self._stack.pop()
        if first.text != opener:
            if len(first.text) > 1 and not first.text.startswith("\\"):
                self._stack.append(first.part(1, len(first.text)))
                return [first.part(0, 1)]
            return [first]
        tokens, depth = [], 0
        while self._stack:
            token = self._stack.pop()
            if depth <= 0 and token.text == _CLOSERS[opener]:
                break
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        return tokens

    def _option(self) -> list[Piece] | None:
        return self._group("[") if self._peek() == "[" else None

    def _signature(self) -> tuple[int, list[Piece] | None]:
        count = spelled(self._option() or [])
        return int(count) if re.fullmatch("[0-9]", count) else 0, self._option()

    def _define(self, definer: str) -> None:
        if self._peek() == "*":
            self._group()
        name = spelled(self._group())
        if definer in _DEFS:
            count, default = 0, None
            while self._stack and self._stack[-1].text != "{":
                count += self._stack.pop().text.startswith("#")
        else:
            count, default = self._signature()
        body = self._group()
        if name not in BUILT_IN and not (definer == r"\providecommand" and name in self.macros):
            self.macros[name] = Macro(body, min(count, 9), default)

    def _define_environment(self) -> None:
        name = spelled(self._group())
        count, default = self._signature()
        begin, end = self._group(), self._group()
        if name not in {"abstract", "table", "figure", "tabular", "thebibliography", "document"}:
            self.macros[rf"\begin{{{name}}}"] = Macro(begin, count, default)
            self.macros[rf"\end{{{name}}}"] = Macro(end)

    def _let(self) -> None:
        name, meaning = spelled(self._group()), self._group()
        if spelled(meaning) in {"=", ""}:
            meaning = self._group()
        if name not in BUILT_IN:
            self.macros[name] = self.macros.get(spelled(meaning), Macro(meaning))

    def _call(self, call: Piece, name: str) -> None:
        macro = self.macros[name]
        arguments = []
        if macro.default is not None:
            given = self._option()
            arguments.append(macro.default if given is None else given)
        while len(arguments) < macro.arguments:
            arguments.append(self._group())
        tokens = []
        for token in macro.body:
            if re.fullmatch("#[1-9]", token.text) and int(token.text[1]) <= len(arguments):
                tokens += arguments[int(token.text[1]) - 1]
                self._spend(len(arguments[int(token.text[1]) - 1]))
            else:
                tokens.append(Piece(token.text, call.file, call.line, token.span, call.use or call.span))
        self._spend(len(macro.body) + 1)
        self._push(name, tokens)

    def _spend(self, tokens: int) -> None:
        self._made += tokens
        if self._made > MAX_EXPANSION:
            raise UnreadableError(f"its macros expand past the limit of {MAX_EXPANSION:,} tokens")

    def _push(self, name: str, tokens: list[Piece]) -> None:
        if len(self._expanding) >= MAX_DEPTH:
            raise UnreadableError(f"{name} is nested past the limit of {MAX_DEPTH} macros and files")
        self._expanding.append((name, len(self._stack)))
        self._stack += reversed(tokens)

    def _branch(self, name: str) -> bool:
        """Follows \\iffalse and the author's switches. Of any other conditional, both branches are read."""
        if name == r"\newif":
            self._switches[spelled(self._group())] = False
        elif (setter := re.fullmatch(r"\\(.+)(true|false)", name)) and rf"\if{setter[1]}" in self._switches:
            self._switches[rf"\if{setter[1]}"] = setter[2] == "true"
        elif _is_conditional(name):
            if self._switches.get(name, True):
                self._open_branches.append(name in self._switches)
            elif self._skip_branch() == r"\else":
                self._open_branches.append(False)
        elif name == r"\fi" and self._open_branches:
            self._open_branches.pop()
        elif name == r"\else" and self._open_branches and self._open_branches[-1]:
            self._open_branches.pop()
            self._skip_branch()
        else:
            return False
        return True

    def _skip_branch(self) -> str:
        depth = 0
        while self._stack:
            name = self._stack.pop().text
            if depth == 0 and name in {r"\else", r"\fi"}:
                return name
            depth += _is_conditional(name) - (name == r"\fi")
        return ""

    def _include(self, call: Piece) -> None:
        if self._peek() == "{":
            name = spelled(self._group())
        else:
            parts = []
            while self._stack and re.fullmatch(r" ?[\w./-]+ ?", self._stack[-1].text):
                parts.append(self._stack.pop())
            name = spelled(parts)
        if call.text.endswith("import"):
            name = posixpath.join(name, spelled(self._group()))
        name = name.replace(r"\_", "_").strip('"')
        places = [posixpath.dirname(self.path), posixpath.dirname(call.file), ""]
        files = [
            posixpath.normpath(posixpath.join(place, name + end)) for place in places for end in (".tex", "")
        ]
        file = next(filter(self.folder.has, files), files[1 if name.endswith(".tex") else 0])
        if self.folder.has(file) or not (call.text == r"\InputIfFileExists" or name == "glyphtounicode"):
            self._read(file)

    def _read(self, file: str) -> None:
        with self.folder.reading(file):
            if file == self.path or any(file == name for name, _ in self._expanding):
                return
            tokens = tokenize(Source(file, self.folder.text(file)))
            if file not in self.files:
                self.files.append(file)
                self._made -= len(tokens)
            self._push(file, tokens)
            self._made += len(tokens) + 1
        self._spend(0)

    def _use_packages(self) -> None:
        """Of the project's own style files, only macros that hold a plain number are taken."""
        self._option()
        for name in spelled(self._group()).split(","):
            file = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), f"{name.strip()}.sty"))
            if self.folder.has(file):
                with self.folder.reading(file):
                    source = Source(file, self.folder.text(file))
                    for match in _NUMBER_MACRO.finditer(source.text):
                        self.macros.setdefault(match[1], Macro(tokenize(source, *match.span(2))))
                    self._spend(len(source.line_starts))


_NUMBER_MACRO = re.compile(
    r"(?m)^\\(?:newcommand|def)\*?\{?(\\[A-Za-z]+)\}?\{([-+]?[\d.,]+(?:\\%)?)(?:\\xspace)?\}"
)


def _is_conditional(name: str) -> bool:
    return name.startswith(r"\if") and name not in _NOT_CONDITIONALS
