"""A person carries the request to any model, and saves its answer in a file."""

import re
from dataclasses import dataclass
from pathlib import Path

from claimtie.schema.errors import UnreadableError
from claimtie.schema.model import CHARS_PER_TOKEN, AwaitingReply, ModelError, Reply, Request, Traits, Usage
from claimtie.store.atomic import write_atomic
from claimtie.store.decoding import decode
from claimtie.store.hashes import hash_bytes, short_hash

MAX_REPLY_BYTES = 4 * 2**20  # no model writes a tenth of this in one turn
# A chat's copy button may wrap the line in bold marks, a heading or a code fence.
MODEL_LINE = re.compile(r"\A\s*(?:```\w*\s+)?[#>*_` ]*Reviewer-Model[*_` ]*[:：]([^\n]*)", re.IGNORECASE)


@dataclass
class Manual:
    spec: str
    traits: Traits
    folder: Path

    def complete(self, request: Request) -> Reply:
        text = request.transcript
        stem = f"claimtie-{request.role}-{short_hash([self.spec, text, request.generation])}"
        request_path, reply_path = (
            self.folder.absolute() / f"{stem}.{end}.md" for end in ("request", "reply")
        )
        content, answer = _read(reply_path)
        if not answer.strip():
            write_atomic(request_path, text)
            raise AwaitingReply(request_path, reply_path, further=request.turn > 0)
        # Text copied from a web page may be indented with no-break spaces, which JSON forbids.
        answer = re.sub(r"\r\n?", "\n", answer).replace("\xa0", " ")
        named = MODEL_LINE.match(answer)
        if not named or not (model := named[1].strip("*_`<> \t")):
            raise ModelError(f"{reply_path} must open with the line `Reviewer-Model: <exact id>`")
        usage = Usage(
            input_tokens=len(text) // CHARS_PER_TOKEN,
            output_tokens=len(answer) // CHARS_PER_TOKEN,
            cost=None,
            estimated=True,
        )
        return Reply(
            text=answer[named.end() :].strip(),
            model=model,
            usage=usage,
            source="manual",
            source_hash=hash_bytes(content),
        )


def _read(path: Path) -> tuple[bytes, str]:
    try:
        if not path.is_file():
            return b"", ""
        if path.stat().st_size > MAX_REPLY_BYTES:
            raise ModelError(f"{path} is past the limit of {MAX_REPLY_BYTES // 2**20} MiB for a reply")
        content = path.read_bytes()
        return content, decode(content)[0]
    except UnreadableError as error:
        raise ModelError(f"cannot read {path}: {error}") from error
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
