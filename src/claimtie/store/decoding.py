"""Bytes to text, however the file was saved."""

import chardet

from claimtie.schema.errors import UnreadableError

# Among all the encodings there are, a file with one "±" in it fits too many.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030"]
_WITHOUT_TERMINAL_CODES = bytes.maketrans(b"\a\b\x1b", b"   ")  # or a coloured log passes for a binary file


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the encoding that it was saved in."""
    found = chardet.detect(
        content.translate(_WITHOUT_TERMINAL_CODES),
        max_bytes=len(content) + 1,
        include_encodings=ENCODINGS,
        no_match_encoding="cp1252",
    )
    if found["encoding"] is None:
        raise UnreadableError("it is not text")
    return content.decode(found["encoding"], "replace"), found["encoding"]
