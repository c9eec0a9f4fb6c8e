"""The names that a project itself gives its runs. They outrank agreeing values."""

import re
from collections import defaultdict
from dataclasses import dataclass

from claimtie.gates.provenance.binding import Binding
from claimtie.gates.provenance.chance import agrees_with
from claimtie.gates.provenance.grid import Grid
from claimtie.gates.provenance.index import ValueIndex
from claimtie.gates.provenance.values import Kind, Value, key_of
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
        if cell.status != "MATCH" or cell.value is None or cell.basis == "arithmetic":
            continue
        copies = [cell.value, *cell.agreeing]
        own = frozenset().union(*map(_words, (*cell.row, *cell.column)))
        for words in map(_words, (*cell.row, *cell.column)):
            if (
                not words
                or not exact[words]
                or any(
                    name in value.address
                    for value in copies
                    for name in exact[words]
                    if value.address[-1] == cell.value.address[-1]
                )
            ):
                continue
            for held in (cell.value, *(value for value in cell.agreeing[:3] if value.kind == Kind.STORED)):
                if words <= frozenset().union(*(lexicon.forms[name] for name in held.address)):
                    break
                others = [
                    name
                    for name in held.address
                    if (title := _words(lexicon.title(name)))
                    and not title <= own
                    and (name in lexicon.aliases or title in labels)
                ]
                if _compare(cell, held, exact[words], others, index):
                    break


def _compare(cell: Binding, held: Value, named: list[str], others: list[str], index: ValueIndex) -> bool:
    """Whether the run that the label names has a value in the place of `held`."""
    siblings = [
        (name, other, value)
        for name in named
        for other in others
        for value in index.at(held.key - key_of(other) + key_of(name))
    ]
    if same := next((value for *_, value in siblings if agrees_with(cell.reading, value, loose=True)), None):
        cell.match(same, "words", "its row and column name the stored value")
    elif siblings:
        name, other, value = siblings[0]
        reason = f"it is the value stored under {other}, not under {name}"
        if name in index.lexicon.aliases:
            title = index.lexicon.title(name)
            reason = f'it is the value of {other}, but the project gives the name "{title}" to {name}'
        cell.contradict(value, "words", reason, cell.scale, weak=cell.weak)
        cell.fault = "other-run"
    return bool(siblings)
