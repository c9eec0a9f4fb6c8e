"""The coder writes a tool and its tests. It runs nothing: the gates tell it what is wrong."""

import ast
from collections.abc import Sequence
from importlib.util import find_spec

from pydantic import BaseModel

from claimtie import prompts
from claimtie.agents.loop import Outcome, ask
from claimtie.readers.signature import read_signature, source_texts
from claimtie.schema.model import Model
from claimtie.schema.tool import Tool, ToolFinding
from claimtie.store.secrets import mask
from claimtie.toolkit import shipped
from claimtie.toolkit.workspace import Workspace

ROLE = "coder"
PACKAGES = ("numpy", "scipy", "matplotlib", "astropy", "sklearn")


class Draft(BaseModel):
    tool_py: str = ""
    test_tool_py: str = ""
    cannot: str = ""


def write_tool(
    model: Model,
    workspace: Workspace,
    name: str,
    description: str,
    *,
    last: Tool | None = None,
    failures: Sequence[ToolFinding] = (),
    attempt: int = 1,
) -> Outcome[Draft]:
    """`last` is the draft that was sent back for `failures`, or else the trusted version to be changed."""
    signatures = {tool.name: read_signature(tool) for tool in workspace.tools() if tool.name != name}
    wants_component = "component" in description.lower()
    prompt = prompts.render(
        "coder",
        name=name.replace("-", "_"),
        description=description,
        packages=[package for package in PACKAGES if find_spec(package)],
        trusted={name: signature for name, signature in signatures.items() if signature.kind == "tool"},
        slots=[ast.unparse(slot) for slot in shipped.slots().values()] if wants_component else [],
        files=source_texts(last) if last else {},
        failures=[str(finding)[:3000] for finding in failures],
    )
    inputs = [name, description, last and last.hash, attempt]
    return ask(model, ROLE, mask(prompt), Draft, check=_incomplete, inputs=inputs)


def _incomplete(draft: Draft) -> list[str]:
    whole = draft.cannot.strip() or (draft.tool_py.strip() and draft.test_tool_py.strip())
    return [] if whole else ["give both files, or say in `cannot` why the tool cannot be written"]
