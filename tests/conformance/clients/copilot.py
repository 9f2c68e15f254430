"""Records GitHub Copilot CLI, in its documented offline mode, which needs no account.

Its request names no file of the launch. `copilot instruction list` does, and each name is held against the text.
"""

import json
import os
import re
import shlex
import tempfile
import unicodedata
from pathlib import Path
from xml.sax import saxutils

import cases
from client import Json

from clients import copilot_trees, stage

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
# The client leaves these out. They are only needed here to recognise a file by its text.
INVISIBLE = re.compile("[\xad\u180e\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
                       "\U000e0001\U000e0020-\U000e007f]")

generate = copilot_trees.generate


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


def _top(launch: Path) -> Path:
    return next((folder for folder in (launch, *launch.parents) if (folder / ".git").exists()), launch)


def _meanings(name: str, folders: list[Path]) -> list[Path]:
    """The files that the client may mean: a name starts at git's root or the launch folder, in any letter case."""
    files = [Path(os.path.normpath(folder / name)) for folder in folders]
    return [other for file in files for other in (file, *file.parent.glob("*"))
            if other.name.lower() == file.name.lower() and other.is_file()]


def _sources(copilot: str, case: cases.Case, root: Path) -> list[Path]:
    """The files that the client lists. It joins the names of equal files with a plus; the first is taken."""
    listed = json.loads(stage.run([copilot, "instruction", "list", "--json"], case, root, _offline()).stdout)
    launch = cases.launch_dir(case, root)
    return [file for folder in (_top(launch), launch)  # Where two have one text, the root's reading of a name counts.
            for source in listed for file in _meanings(source["sourcePath"].split(" + ")[0], [folder])]


def _visible(file: Path) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", stage.text_of(file))).strip(" \t\r\n")


def _unescaped(text: str) -> str:
    return saxutils.unescape(text, {"&quot;": '"', "&apos;": "'"})


def _sender(name: str, content: str, launch: Path) -> Path:
    """The file that an access has sent. Where its name fits several, the text decides."""
    files = list(dict.fromkeys(_meanings(_unescaped(name), [_top(launch), launch])))
    if len(files) > 1:
        own = _without_imports(_unescaped(content)).strip(" \t\r\n")
        files = [file for file in files if _visible(file) == own]
    if len(files) != 1:
        raise RuntimeError(f"{name} may mean {len(files)} files")
    return files[0]


def _without_imports(text: str) -> str:
    while (shorter := IMPORT.sub("", text)) != text:
        text = shorter
    return text


def _launch_layers(text: str, files: list[Path]) -> list[Json]:
    """Accounts for every character of the instructions in the system prompt, or fails."""
    found, unused = [], {file: _visible(file) for file in files}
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
            fits.sort(key=lambda fit: fit[0] != fit[0].resolve())  # A linked rule is listed by its target.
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
            found.append(stage.layer(_sender(name, content, cases.launch_dir(case, root)), phase, content))
    return found
