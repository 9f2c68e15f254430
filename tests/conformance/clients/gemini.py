"""Records Gemini CLI."""

import json
import random
import re
import shlex
from pathlib import Path

import cases
from client import Json

from clients import stage
from clients.gemini_repository import Repository

PACKAGE = "@google/gemini-cli"
EXECUTABLE = "@google/gemini-cli/bundle/gemini.js"
MANAGED = Path("/etc/gemini-cli")
QUIET = {"general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
         "privacy": {"usageStatisticsEnabled": False}, "telemetry": {"enabled": False},
         "security": {"auth": {"selectedType": "gemini-api-key"}}}
BLOCK = re.compile(r"--- Context from: ([^\n]*) ---\n(.*?)"
                   r"\n(?:--- End of Context from: \1 ---|\.\.\. \[Tool output truncated)", re.DOTALL)


def _events(part: Json) -> list[Json]:
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def environment(case: cases.Case) -> dict[str, str]:
    """The launch folder is trusted, unless the case has a trustedFolders.json to decide that."""
    return {} if "~/.gemini/trustedFolders.json" in case.get("files", {}) else {"GEMINI_CLI_TRUST_WORKSPACE": "true"}


def converse(gemini: str, case: cases.Case, path: Path, root: Path) -> Json:
    name, details, permission = {
        "Read": ("read_file", {"file_path": str(path)}, []),
        "Write": ("write_file", {"file_path": str(path), "content": "source\n"}, ["--approval-mode=auto_edit"]),
        "Bash": ("run_shell_command", {"command": shlex.join(["cat", str(path)])},
                 ["--allowed-tools=run_shell_command(cat)"]),
    }[case.get("tool", "Read")]
    stage.use_managed(root, MANAGED)
    (MANAGED / "system-defaults.json").write_text(json.dumps(QUIET))
    env = {"GEMINI_API_KEY": "unused", "GEMINI_TELEMETRY_ENABLED": "false", "GEMINI_CLI_NO_RELAUNCH": "true",
           **environment(case)}
    folders = [f"--include-directories={root / cases.place(folder)}" for folder in case.get("add_dirs", [])]
    # With no model named, it would first ask another model which one to use.
    command = [gemini, "--model=pro", *permission, *folders, *case.get("args", []), "-p", "go"]
    requests: list[Json] = []
    call = {"functionCall": {"name": name, "args": details}}
    with stage.scripted_model(_events(call), _events({"text": "done"}), requests) as url:
        return stage.after_the_call(requests, stage.run(command, case, root, {**env, "GOOGLE_GEMINI_BASE_URL": url}))


def texts(request: Json) -> list[tuple[str, str]]:
    """Every text sent to the model, as ("launch" or "access", text)."""
    found, phase = [], "launch"
    for message in (request["systemInstruction"], *request["contents"]):
        for part in message["parts"]:
            if "functionCall" in part:
                phase = "access"
            elif "functionResponse" in part:
                found += [(phase, str(text)) for text in part["functionResponse"]["response"].values()]
            else:
                found.append((phase, part["text"]))
    return found


def layers(_gemini: str, _case: cases.Case, request: Json, _root: Path) -> list[Json]:
    return [stage.layer(file, phase, content)
            for phase, text in texts(request) for file, content in BLOCK.findall(text)]


def generate(rng: random.Random) -> cases.Case:
    return Repository(rng).case()
