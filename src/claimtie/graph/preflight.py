"""Fills an audit's options from the user's config, and refuses a bad call before any work is paid for."""

import os
from pathlib import Path

from claimtie.gates.verdict import Accepted
from claimtie.schema.errors import ClaimtieError
from claimtie.schema.options import AuditOptions
from claimtie.schema.report import Baseline, Report
from claimtie.store.config import load_config
from claimtie.store.hashes import hash_file
from claimtie.store.versioned import load
from claimtie.store.waivers import load_waivers


def preflight(root: Path, options: AuditOptions) -> tuple[AuditOptions, Accepted]:
    config = load_config()
    out = options.out.resolve() if options.out else None
    if out and root.is_dir():
        _check_writable(out)
    if options.run:
        from claimtie import sandbox

        sandbox.backend()
    filled = {
        "reviewers": _reviewers(options, config.reviewer),
        "executor": options.executor or config.executor,
        "trace": options.trace or config.trace,
        "out": out,
        "replay": None if "none" in options.reviewers else options.replay,
        # A reply file in the audited folder could be written by the agent under audit.
        "manual_dir": options.manual_dir or (None if out and out.is_relative_to(root.resolve()) else out),
    }
    accepted = Accepted(waivers=load_waivers(root, options.waivers))
    if options.baseline:
        accepted.baseline_ids = [finding.id for finding in load(options.baseline, Report).findings]
        digest = hash_file(options.baseline)
        accepted.baseline = Baseline(
            file=options.baseline.name, hash=digest, provisional=digest not in config.pinned
        )
    return options.model_copy(update=filled), accepted


def _reviewers(options: AuditOptions, configured: list[str]) -> list[str]:
    named = options.reviewers or ([] if options.replay else configured)
    reviewers = [spec for spec in named if spec != "none"]
    if reviewers and "none" in named:
        raise ClaimtieError("--reviewer none cannot be combined with another reviewer")
    if options.record and options.replay:
        raise ClaimtieError("give --record or --replay, not both")
    if options.record and not reviewers:
        raise ClaimtieError("--record needs a reviewer: name one with --reviewer")
    if reviewers:
        from claimtie.providers import check_spec

        for spec in reviewers:
            check_spec(spec)
    return reviewers


def _check_writable(out: Path) -> None:
    nearest = next(folder for folder in (out, *out.parents) if folder.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ClaimtieError(f"cannot write the reports in {out}: name a writable folder with --out")
