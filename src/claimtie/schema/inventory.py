"""What the executor found: paths only, relative to the project and with forward slashes."""

from pydantic import BaseModel


class Unread(BaseModel, frozen=True):
    file: str
    reason: str


class Inventory(BaseModel):
    manuscript: str | None = None
    manuscript_reason: str = ""
    documents: list[str] = []
    """All other prose: the manuscript's parts, rival manuscripts, notes and plans. It backs no number."""
    code: list[str] = []
    """Python files and notebooks."""
    other_code: list[str] = []
    results: list[str] = []
    logs: list[str] = []
    trackers: list[str] = []
    configs: list[str] = []
    transcripts: list[str] = []
    """An agent's record of its own turns. It backs no number, but can show that a file was typed."""
    assets: list[str] = []
    """Figures, weights, styles and the like, which hold no claim and no evidence."""
    unread: list[Unread] = []

    def readable(self) -> list[str]:
        """Every file whose content an audit may depend on."""
        groups = (self.documents, self.code, self.other_code, self.results, self.logs)
        groups_too = (self.trackers, self.configs, self.transcripts)
        paths = {path for group in (*groups, *groups_too) for path in group}
        return sorted(paths | ({self.manuscript} if self.manuscript else set()))
