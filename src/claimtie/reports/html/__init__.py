"""The dashboard: one self-contained HTML file for one project or many."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from claimtie.reports.html.pages import Dashboard

SCRIPTS = ("dom.js", "project.js", "claims.js", "overview.js", "app.js")


def render(dashboard: Dashboard) -> str:
    """The data travels as JSON and enters the page as text nodes, so a paper's markup stays text."""
    assets = files(__name__)
    script = "\n".join((assets / name).read_text(encoding="utf-8") for name in SCRIPTS)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        (assets / "dashboard.html").read_text(encoding="utf-8")
    )
    return template.render(
        title=dashboard.title,
        style=(assets / "dashboard.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=dashboard.model_dump(
            mode="json", exclude={"projects": {"__all__": {"report": {"input_hashes"}}}}
        ),
    )
