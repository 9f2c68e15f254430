"""Records what a launch has whatever the path: MCP servers, the output style and the context window."""

import re
import subprocess
from pathlib import Path

import cases
import client
import conversation
from client import Json


def _enabled_servers(claude: str, case: cases.Case, root: Path) -> list[Json]:
    """Asks `claude mcp list`, which, unlike a run with -p, starts no server that still awaits approval.

    A case's servers are `true FILE`, so that the list shows which file's definition won.
    """
    listing = subprocess.check_output([claude, "mcp", "list"], cwd=cases.launch_dir(case, root), encoding="utf-8",
                                      env=cases.environment(case, root) | client.QUIET, stdin=subprocess.DEVNULL,
                                      timeout=client.TIMEOUT_S)
    started = re.findall(r"(?m)^(\S+): true (\S+) - \W*Failed to connect", listing)
    return [{"name": name, "file": file} for name, file in sorted(started)]


def record(claude: str, case: cases.Case) -> Json:
    with client.laid_out(case) as root:
        servers = _enabled_servers(claude, case, root)
        with conversation.start(claude, case, root) as talk:
            talk.say("go")
    style = re.search(r"(?m)^# Output Style: (.*)", "\n".join(text for _, text in client.texts(talk.requests[-1])))
    (usage,) = talk.events[-1]["modelUsage"].values()
    return {"mcp_servers": servers, "output_style": style[1] if style else "default",
            "context_window": usage["contextWindow"]}
