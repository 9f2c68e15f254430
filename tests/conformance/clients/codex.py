"""Records OpenAI Codex. It names no file in its request, so each layer is recognised by its text."""

import json
import random
import re
import shlex
from pathlib import Path

import cases
from client import Json

from clients import stage
from clients.codex_repository import Repository

PACKAGE = "@openai/codex"
EXECUTABLE = "@openai/codex-linux-*/vendor/*/bin/codex"
MANAGED = Path("/etc/codex")
QUIET = ["analytics.enabled=false", "feedback.enabled=false", 'otel.metrics_exporter="none"',
         "check_for_update_on_startup=false",
         *(f"features.{name}=false" for name in ("apps", "daemon_auto_start", "daemon_updates", "hooks", "plugins",
                                                 "remote_plugin", "shell_snapshot"))]
BLOCK = re.compile(r"# AGENTS\.md instructions[^\n]*\n\n<INSTRUCTIONS>\n(.*)\n</INSTRUCTIONS>", re.DOTALL)
SEPARATOR = re.compile(r"\n\n(--- project-doc ---\n\n)?|\Z")


def _events(item: Json) -> list[Json]:
    return [{"type": "response.created", "response": {"id": "response"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": "response"}}]


def environment(_case: cases.Case) -> dict[str, str]:
    return {}


def converse(codex: str, case: cases.Case, path: Path, root: Path) -> Json:
    """Codex has no tool for reading, so the model runs `cat`, in Codex's own sandbox."""
    if case.get("tool", "Bash") != "Bash":
        raise ValueError("Codex is recorded only with its shell")
    call = {"type": "function_call", "call_id": "call", "name": "exec_command",
            "arguments": json.dumps({"cmd": shlex.join(["cat", str(path)])})}
    end = {"type": "message", "id": "end", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
    stage.use_managed(root, MANAGED)
    requests: list[Json] = []
    with stage.scripted_model(_events(call), _events(end), requests) as url:
        settings = [*QUIET, 'model_provider="scripted"',
                    f'model_providers.scripted={{name="scripted",base_url="{url}/v1",env_key="SCRIPTED_KEY"}}']
        command = [codex, "exec", *(word for setting in settings for word in ("-c", setting)), "--ephemeral",
                   "--skip-git-repo-check", *cases.add_dir_options(case, root), *case.get("args", []), "go"]
        return stage.after_the_call(requests, stage.run(command, case, root, {"SCRIPTED_KEY": "unused"}))


def texts(request: Json) -> list[tuple[str, str]]:
    """Every text sent to the model, as ("launch" or "access", text)."""
    found, phase = [], "launch"
    for item in request["input"]:
        if item["type"] == "function_call":
            phase = "access"
        elif item["type"] == "function_call_output":
            found.append((phase, item["output"]))
        elif item["type"] == "message":
            found += [(phase, part["text"]) for part in item["content"]]
    return found


def _candidates(case: cases.Case, root: Path) -> list[Path]:
    """The case's files. Of two with one text, the earlier is taken: on the way to the launch folder, or AGENTS*."""
    launch = cases.launch_dir(case, root).resolve()
    files = [root / cases.place(name) for name in (*case.get("files", {}), *case.get("links", {}))]
    return sorted(filter(Path.is_file, files), key=lambda file: (
        not launch.is_relative_to(file.parent), not file.name.startswith("AGENTS"), len(file.parts), file))


def _split(text: str, files: list[Path], loads: str) -> list[Json]:
    """Cuts the joined text into whole files, and perhaps the start of a last one."""
    found, unused = [], {file: stage.text_of(file) for file in files}
    while text:
        fits = [(file, form) for file, whole in unused.items() for form in (whole, whole.strip())
                if form.strip() and text.startswith(form) and SEPARATOR.match(text, len(form))]
        fits += [(file, text) for file, whole in unused.items() if whole.startswith(text.removesuffix("\ufffd"))]
        if not fits:
            raise RuntimeError(f"no file has the text {text[:200]!r}")
        file, content = max(fits, key=lambda fit: len(fit[1]))
        found.append(stage.layer(file, loads, content))
        del unused[file]
        text = SEPARATOR.sub("", text[len(content):], count=1)
    return found


def layers(_codex: str, case: cases.Case, request: Json, root: Path) -> list[Json]:
    return [layer for phase, text in texts(request) for block in BLOCK.findall(text)
            for layer in _split(block, _candidates(case, root), phase)]


def generate(rng: random.Random) -> cases.Case:
    return Repository(rng).case()
