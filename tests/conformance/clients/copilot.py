"""Records GitHub Copilot CLI, in its documented offline mode, which needs no account.

Its request names no file of the launch. `copilot instruction list` does, and each name is held against the text.
"""

import json
import os
import random
import re
import shlex
import tempfile
from pathlib import Path

import cases
from client import Json

from clients import stage
from clients.tree import Tree

PACKAGE = "@github/copilot"
EXECUTABLE = "@github/copilot-linux-*/copilot"
MODEL = "claude-sonnet-4.5"
LAUNCH = re.compile(r"</tools>\n(.*)\n<system_notifications>", re.DOTALL)
WRAPPED = re.compile(r"<custom_instruction>\n(.*?)\n</custom_instruction>", re.DOTALL)
IMPORT = re.compile(r"\n\n<imported_custom_instruction [^\n]*?(?: />|\">\n(?:(?!<imported_custom_instruction ).)*?"
                    r"</imported_custom_instruction>)", re.DOTALL)
INDEX = re.compile(r"Here is a list of (?:instruction|nested AGENTS\.md) files.*?\| -+ \|\n((?:\|[^\n]*\n?)+)",
                   re.DOTALL)
REMINDER = re.compile(r"<system_reminder>\nCustom instructions from ([^\n]*)\. Apply these[^\n]*\n\n(.*?)"
                      r"\n</system_reminder>", re.DOTALL)


def _events(delta: Json, reason: str) -> list[Json]:
    choice = {"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}
    return [{"id": "response", "object": "chat.completion.chunk", "created": 0, "model": MODEL, "choices": [choice]}]


def _offline() -> dict[str, str]:
    """The cache is shared between cases, because the executable fills it with over 200 MB when it first runs."""
    return {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false", "XDG_CACHE_HOME": tempfile.gettempdir()}


def environment(_case: cases.Case) -> dict[str, str]:
    return {}


def converse(copilot: str, case: cases.Case, path: Path, root: Path) -> Json:
    name, details, permission = {
        "Read": ("view", {"path": str(path)}, []),
        "Write": ("create", {"path": str(path), "file_text": "source\n"}, ["--allow-tool=write"]),
        "Edit": ("edit", {"path": str(path), "old_str": "source", "new_str": "edited"}, ["--allow-tool=write"]),
        "Bash": ("bash", {"command": shlex.join(["cat", str(path)]), "description": "read"},
                 ["--allow-tool=shell(cat)"]),
    }[case.get("tool", "Read")]
    function = {"name": name, "arguments": json.dumps(details)}
    call = {"tool_calls": [{"index": 0, "id": "call", "type": "function", "function": function}]}
    command = [copilot, "--disable-client-telemetry", "--disable-builtin-mcps", *permission,
               *cases.add_dir_options(case, root), *case.get("args", []), "-p", "go"]
    requests: list[Json] = []
    with stage.scripted_model(_events(call, "tool_calls"), _events({"content": "done"}, "stop"), requests) as url:
        env = {**_offline(), "COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": "unused",
               "COPILOT_MODEL": MODEL}
        return stage.after_the_call(requests, stage.run(command, case, root, env))


def texts(request: Json) -> list[tuple[str, str]]:
    """Every text sent to the model, as ("launch" or "access", text)."""
    found, phase = [], "launch"
    for message in request["messages"]:
        if message["role"] == "assistant":
            phase = "access"
        else:
            found.append((phase, message["content"]))
    return found


def _meanings(name: str, launch: Path) -> list[Path]:
    """The files that the client may mean: a name starts at git's root or the launch folder, in any letter case."""
    top = next((folder for folder in (launch, *launch.parents) if (folder / ".git").exists()), launch)
    files = [Path(os.path.normpath(folder / name)) for folder in (top, launch)]
    return [other for file in files for other in (file, *file.parent.glob("*"))
            if other.name.lower() == file.name.lower() and other.is_file()]


def _sources(copilot: str, case: cases.Case, root: Path) -> list[Path]:
    """The files that the client lists. It joins the names of equal files with a plus; the first is taken."""
    listed = json.loads(stage.run([copilot, "instruction", "list", "--json"], case, root, _offline()).stdout)
    return [file for source in listed
            for file in _meanings(source["sourcePath"].split(" + ")[0], cases.launch_dir(case, root))]


def _without_imports(text: str) -> str:
    while (shorter := IMPORT.sub("", text)) != text:
        text = shorter
    return text


def _launch_layers(text: str, files: list[Path]) -> list[Json]:
    """Accounts for every character of the instructions in the system prompt, or fails."""
    found, unused = [], {file: stage.text_of(file).strip(" \t\r\n\ufeff") for file in files}
    while text := text.lstrip(" \t\r\n\ufeff"):
        if index := INDEX.match(text):
            found.append(stage.layer("<index>", "launch", index[1]))
            text = text[index.end():]
            continue
        if wrapped := WRAPPED.match(text):
            own = _without_imports(wrapped[1]).strip(" \t\r\n\ufeff")
            fits = [(file, wrapped[1], wrapped.end()) for file, whole in unused.items() if whole == own]
        else:
            fits = [(file, whole, len(whole)) for file, whole in unused.items() if whole and text.startswith(whole)]
        if not fits:
            raise RuntimeError(f"no listed file has the text {text[:600]!r}")
        file, content, end = max(fits, key=lambda fit: fit[2])
        found.append(stage.layer(file, "launch", content))
        del unused[file]
        text = text[end:]
    return found


def layers(copilot: str, case: cases.Case, request: Json, root: Path) -> list[Json]:
    region = LAUNCH.search(request["messages"][0]["content"])
    if not region:
        raise RuntimeError("the system prompt has a new shape")
    found = _launch_layers(region[1], _sources(copilot, case, root) if region[1].strip() else [])
    for phase, text in texts(request)[1:]:
        for name, content in REMINDER.findall(text):
            files = dict.fromkeys(_meanings(name, cases.launch_dir(case, root)))
            if len(files) != 1:
                raise RuntimeError(f"{name} may mean {len(files)} files")
            found.append(stage.layer(next(iter(files)), phase, content))
    return found


def generate(rng: random.Random) -> cases.Case:
    tree = Tree(rng)
    tree.scatter(["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"], 0.4)
    return tree.case()
