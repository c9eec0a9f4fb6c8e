"""Findings as SARIF 2.1.0, for code-scanning services."""

import json
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from claimtie.reports.text import one_line
from claimtie.schema.finding import Finding, Location
from claimtie.schema.report import Report

LEVELS = {"fail": "error", "warn": "warning", "note": "note"}


def render(report: Report, prefix: str = "") -> str:
    """`prefix` is the project's folder within its repository, where the service resolves paths."""
    rules = {finding.rule: finding for finding in reversed(report.findings)}
    name, _, version = report.auditor.partition(" ")
    driver = {"name": name, "version": version, "rules": [_rule(rules[rule]) for rule in sorted(rules)]}
    unread = [
        {"level": "warning", "message": _message(f"{unread.file} went unread: {unread.reason}")}
        for unread in report.coverage.unread
    ]
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": unread}],
        "results": [_result(finding, report, prefix) for finding in report.findings],
        "properties": {"verdict": report.overall_verdict, "nextStep": report.next_step},
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.rule,
        "shortDescription": {"text": finding.rule.replace("-", " ").capitalize()},
        "properties": {"tags": [f"check-{finding.check}"]},
    }


def _result(finding: Finding, report: Report, prefix: str) -> dict[str, Any]:
    # Code scanning refuses a result with no place.
    fallback = Location(file=report.manuscript or next(iter(report.input_hashes), "."))
    first, *rest = finding.locations or [fallback]
    result = {
        "ruleId": finding.rule,
        "level": LEVELS[finding.severity],
        "message": _message(f"{finding.message} {finding.remedy}"),
        "locations": [_location(first, prefix)],
        "relatedLocations": [
            {"id": index, **_location(place, prefix)} for index, place in enumerate(rest, 1)
        ],
        "partialFingerprints": {"claimtie/v1": finding.id},
    }
    if finding.waiver is not None:
        result["suppressions"] = [{"kind": "external", "justification": finding.waiver}]
    if report.baseline:
        result["baselineState"] = "unchanged" if finding.in_baseline else "new"
    return result


def _location(place: Location, prefix: str) -> dict[str, Any]:
    physical: dict[str, Any] = {"artifactLocation": {"uri": quote(str(PurePosixPath(prefix, place.file)))}}
    if place.line:
        physical["region"] = {"startLine": place.line}
    words = ": ".join(part for part in (place.role, place.quote) if part)
    return {"physicalLocation": physical, "message": _message(words or str(place))}


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, square brackets make links and braces make placeholders."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(text).translate(str.maketrans(escapes))}
