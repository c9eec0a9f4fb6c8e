"""A figure stands if a tool wrote these very bytes, and its caption is not another figure's."""

import re
from pathlib import Path

from claimtie.gates.draft.labels import pattern_of
from claimtie.gates.draft.places import words_in
from claimtie.gates.draft.recorded import Recorded, name_words, texts_in
from claimtie.schema.ledger import LedgerEntry
from claimtie.schema.research import Figure
from claimtie.store.hashes import hash_file

IMAGE = re.compile(r"[\w./-]+\.(?:png|jpe?g|pdf|svg)", re.ASCII)  # other names are not safe in LaTeX


def drawn(recorded: Recorded) -> dict[str, LedgerEntry]:
    """Each image, and the last call that wrote it."""
    return {file: e for e in recorded.entries for file in e.files if IMAGE.fullmatch(file)}


def figure_fault(figure: Figure, recorded: Recorded, root: Path) -> str:
    makers = drawn(recorded)
    entry = makers.get(figure.file)
    if entry is None:
        return "no tool drew this file"
    path = root / figure.file
    if not path.is_file() or hash_file(path) != entry.files[figure.file]:
        return f"it is not the file that {entry.tool} wrote: its hash differs"
    ours = _described(entry, figure.caption)
    for file, other in makers.items():
        if ours < _described(other, figure.caption):
            return f"its caption describes {file} better"
    return ""


def _described(entry: LedgerEntry, caption: str) -> set[str]:
    """What the caption says of this call's columns and output. The analyst's file names prove nothing."""
    texts = {*texts_in(entry.output), *texts_in(list(entry.arguments.values()))} - {
        *entry.files,
        *entry.inputs,
    }
    labels = {part for text in texts for part in text.split(", ") if any(map(str.isdigit, part))}
    words = {word for text in texts - labels for word in name_words(text.split(", ")[0])}
    return (words & words_in(caption)) | {label for label in labels if pattern_of(label).search(caption)}
