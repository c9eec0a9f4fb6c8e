"""Everything that a caller can ask of an audit."""

from pathlib import Path
from typing import Literal

from claimtie.schema.review import ReviewOptions
from claimtie.schema.run import RerunOptions

TraceMode = Literal["full", "meta", "off"]


class AuditOptions(ReviewOptions):
    paper: Path | None = None
    out: Path | None = None
    """Where the reports go. With None, none is written."""
    run: RerunOptions | None = None
    waivers: Path | None = None
    baseline: Path | None = None
    trace: TraceMode | None = None
