"""OpenAI's `codex` program, on the user's own login."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from claimtie.providers import clients
from claimtie.providers.wire import Endpoint, strict_schema
from claimtie.schema.model import Reply, Request, Usage

FLAGS = ["--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", "--ignore-rules", "--json"]
SWITCHED_OFF = [
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "web_search=disabled",
    "approval_policy=never",
    "features.hooks=false",
    "features.apps=false",
    "features.plugins=false",
]
REROUTED = re.compile(r"model rerouted: \S+ -> (\S+)")
READS = re.compile(r"\b(cat|sed|nl|head|tail|awk|jq|python3?|type|Get-Content)\b")


def complete(endpoint: Endpoint, request: Request) -> Reply:
    config = _user_config()
    model = endpoint.name or config.get("model")
    # The user's MCP servers run outside the sandbox, and may offer tools that write.
    servers = [f"mcp_servers.{name}.enabled=false" for name in config.get("mcp_servers", {})]
    settings = [*SWITCHED_OFF, *servers, f"model_reasoning_effort={endpoint.effort}"]
    arguments = ["exec", *FLAGS, *(part for setting in settings for part in ("-c", setting))]
    arguments += ["-m", model] if model else []
    with clients.scratch() as folder:
        if schema := strict_schema(request.answer_schema):
            (folder / "schema.json").write_text(json.dumps(schema))
            arguments += ["--output-schema", str(folder / "schema.json")]
        finished = clients.run(endpoint, request, [*arguments, "-"])
    items = [event["item"] for event in finished.of_type("item.completed")]
    messages = [item["text"] for item in items if item["type"] == "agent_message"]
    turns = finished.of_type("turn.completed")
    if finished.code or not (messages and turns):
        causes = [event["error"]["message"] for event in finished.of_type("turn.failed")]
        raise finished.failure(causes[-1] if causes else None, "codex login")
    rerouted = [found[1] for item in items if (found := REROUTED.match(item.get("message", "")))]
    commands = [
        item["command"] for item in items if item["type"] == "command_execution" and item["exit_code"] == 0
    ]
    usage = turns[-1]["usage"]
    return Reply(
        text=messages[-1],
        model=rerouted[-1] if rerouted else model or "codex",
        opened=[command for command in commands if READS.search(command)],
        usage=Usage(
            input_tokens=usage["input_tokens"],
            cached_tokens=usage.get("cached_input_tokens", 0),
            output_tokens=usage["output_tokens"],
            cost=None,
        ),
    )


def _user_config() -> dict[str, Any]:
    """Codex does not say which model answered, and its config may name one of any family."""
    path = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml"
    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}
    return config | dict(config.get("profiles", {}).get(config.get("profile"), {}))
