"""Records what a launch has whatever the path: MCP servers, the output style, the model and its window."""

import re
import subprocess
from pathlib import Path

import cases
import client
import conversation
import layers
from client import Json


def _enabled_servers(claude: str, case: cases.Case, root: Path) -> list[Json]:
    """Asks `claude mcp list`, which, unlike a run with -p, starts no server that still awaits approval.

    A case's servers are `true FILE`, so that the list shows which file's definition won.
    """
    options = cases.add_dir_options(case | {"add_dirs": []}, root)  # --add-dir would take the next words too.
    listing = subprocess.check_output([claude, *options, "mcp", "list"], cwd=cases.launch_dir(case, root), text=True,
                                      env=cases.environment(case, root) | client.QUIET, stdin=subprocess.DEVNULL,
                                      timeout=client.TIMEOUT_S)
    started = re.findall(r"(?m)^(\S+): true (\S+) - \W*(?:Failed to connect|Not checked)", listing)
    return [{"name": name, "file": file} for name, file in sorted(started)]


def record(claude: str, case: cases.Case) -> Json:
    with client.laid_out(case) as root:
        servers = _enabled_servers(claude, case, root)
        with conversation.start(claude, case, root) as talk:
            talk.say("go")
            tried = [server["name"] for server in talk.query("mcp_status")["mcpServers"]]
    servers = [server for server in servers if server["name"] in tried]  # The list takes no notice of --bare.
    style = re.search(r"(?m)^# Output Style: (.*)", "\n".join(text for _, text in client.texts(talk.requests[-1])))
    (usage,) = next(event for event in talk.events if event["type"] == "result")["modelUsage"].values()
    return {"mcp_servers": servers, "output_style": style[1] if style else "default",
            "context_window": usage["contextWindow"]}


def model(claude: str, case: cases.Case) -> str:
    """The name of the model that the main conversation, or the case's subagent, asks for."""
    with client.laid_out(case) as root:
        return str(layers.first_access(claude, case, case["paths"][0], root)["model"])
