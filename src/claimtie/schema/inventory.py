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
    reviews: list[str] = []
    """Earlier reviews of the project, its own among them. A reviewer never sees them."""
    assets: list[str] = []
    """Figures, weights, styles and the like, which hold no claim and no evidence."""
    skipped: list[str] = []
    """Folders of environments and vendored code."""
    unread: list[Unread] = []

    def readable(self) -> list[str]:
        """Every file whose content an audit may depend on."""
        paths = {*self.documents, *self.code, *self.other_code, *self.results, *self.logs}
        paths |= {*self.trackers, *self.configs, *self.transcripts}
        return sorted(paths | ({self.manuscript} if self.manuscript else set()))
