"""The names that a project itself gives its runs. They outrank agreeing values."""

import re
from collections import defaultdict
from dataclasses import dataclass

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Value, key_of
from claimtie.gates.provenance.words import tokens
from claimtie.readers.project import Project
from claimtie.schema.finding import Location

_PAIR = re.compile(r"""(["'])([\w.+-]{1,60})\1\s*:\s*r?(["'])([^"'\n]{2,60})\3""")
_MAP = re.compile(
    r"""(?i)(?:label|name|display|legend|pretty|title)\w*["']?\s*(?::[^=\n{]*)?[=:]\s*\{([^{}]*)\}"""
)
_NAME_FIELD = re.compile(
    r"""(?im)^\W*(?:(?:run|display|experiment|method)_name|label)["']?\s*[:=]\s*["']?([^"'\n,#]{2,60})"""
)


@dataclass(frozen=True)
class RunName:
    title: str
    place: Location


def run_names(project: Project) -> dict[str, RunName]:
    """From label maps in scripts and configs, and from the name in a run folder's own config."""
    found: dict[str, list[RunName]] = defaultdict(list)
    for file in (*project.inventory.code, *project.inventory.configs):
        with project.folder.reading(file):
            text = project.folder.text(file)
            pairs = [
                (pair[2], pair[4], pair.start())
                for block in _MAP.finditer(text)
                for pair in _PAIR.finditer(text, *block.span(1))
            ]
            if "/" in file and file in project.inventory.configs and (named := _NAME_FIELD.search(text)):
                pairs.append((file.split("/")[-2], named[1].strip(), named.start(1)))
            for key, title, start in pairs:
                line = text.count("\n", 0, start) + 1
                place = Location(file=file, line=line, role="names the run", quote=f"{key}: {title}")
                found[key].append(RunName(title.replace("\\n", " "), place))
    return {key: names[-1] for key, names in found.items() if len({name.title for name in names}) == 1}


def _words(text: str) -> frozenset[str]:
    return frozenset(tokens(text)) - {"ours"}


def check_names(grid: Grid, index: ValueIndex) -> None:
    """Contradict the cells that hold another run's values, where the project names both runs."""
    labels = {_words(label) for cell in grid.cells.values() for label in (*cell.row, *cell.column)}
    lexicon = index.lexicon
    exact = {
        words: [name for name in lexicon.names.get(min(words), ()) if _words(lexicon.title(name)) == words]
        for words in labels
        if words
    }
    for cell in grid.cells.values():
        if cell.status != "MATCH" or (held := cell.value) is None or cell.basis == "arithmetic":
            continue
        has = frozenset().union(*(lexicon.forms[name] for name in held.address))
        own = frozenset().union(*map(_words, (*cell.row, *cell.column)))
        others = [
            name
            for name in held.address
            if (words := _words(lexicon.title(name)))
            and not words <= own
            and (name in lexicon.aliases or words in labels)
        ]
        for label in (*cell.row, *cell.column):
            if not _words(label) <= has:
                _compare(cell, held, exact[_words(label)], others, index)


def _compare(cell: Binding, held: Value, named: list[str], others: list[str], index: ValueIndex) -> None:
    siblings = [
        (name, other, value)
        for name in named
        for other in others
        for value in index.at(held.key - key_of(other) + key_of(name))
    ]
    if same := next((value for *_, value in siblings if agrees_with(cell.reading, value, loose=True)), None):
        cell.match(same, "words", "its row and column name the stored value")
    elif siblings and not any(
        name in value.address
        for value in cell.agreeing
        for name in named
        if value.address[-1] == held.address[-1]
    ):
        name, other, value = siblings[0]
        title = index.lexicon.title
        reason = f'it is the value of {other}, but the project gives the name "{title(name)}" to {name}'
        if title(name) == name.rpartition("=")[2]:
            reason = f"it is the value stored under {other}, not under {name}"
        cell.contradict(value, "words", reason, cell.scale)
        cell.fault = "other-run"
