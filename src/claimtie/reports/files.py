"""Writes an audit's files."""

import os
from pathlib import Path

from claimtie.reports import markdown
from claimtie.reports.aris import paper_claim_audit
from claimtie.reports.traces import write_traces
from claimtie.schema.model import Attempt
from claimtie.schema.options import TraceMode
from claimtie.schema.report import Report
from claimtie.store.atomic import write_atomic
from claimtie.store.last_report import REPORT_NAME, remember
from claimtie.store.locks import locked


def write_reports(root: Path, out: Path, report: Report, attempts: list[Attempt], trace: TraceMode) -> None:
    """In the project itself, PAPER_CLAIM_AUDIT.json goes beside the manuscript."""
    paper_folder = (root / report.manuscript).parent if report.manuscript else root
    main = out / f"{REPORT_NAME}.json"
    with locked(main):
        traces = write_traces(out, root, report, attempts, trace)
        trace_path = Path(os.path.relpath(traces or main, paper_folder)).as_posix()
        write_atomic(out / f"{REPORT_NAME}.md", markdown.render(report))
        write_atomic(main, report.model_dump_json(indent=2) + "\n")
        remember(root, main)
        beside = paper_folder if out == root else out
        write_atomic(beside / "PAPER_CLAIM_AUDIT.json", paper_claim_audit(report, trace_path))
