"""Trims the client's transcripts for keeping, and holds `ctxfs replay` against a recorded conversation."""

import json
import os
import re
import subprocess
from datetime import datetime
from pathlib import Path
from typing import Any

import cases
import scripts
from client import Json

PROJECTS = "home/.claude/projects"
# What is kept of a record. No key here holds the client's own words, or a prompt's or a result's text.
KEPT = {
    "type": True, "subtype": True, "timestamp": True, "cwd": True, "version": True, "uuid": True, "parentUuid": True,
    "message": {"id": True, "model": True,
                "content": {"type": True, "id": True, "name": True, "tool_use_id": True, "is_error": True,
                            "input": {"file_path": True, "command": True}}},
    "attachment": {"type": True, "path": True, "filename": True, "files": True},
    "compactMetadata": {"preservedSegment": {"headUuid": True}},
    "worktreeSession": {"worktreePath": True},
    "agentType": True,
}
ATTACHMENTS = ("instructions", "nested_memory", "hook_additional_context", "file")


def _pick(value: Any, kept: Any) -> Any:
    if kept is True or value is None:
        return value
    if isinstance(value, list):
        return [_pick(item, kept) for item in value]
    if isinstance(value, dict):
        return {key: _pick(item, kept[key]) for key, item in value.items() if key in kept}
    return ""


def _trim(record: Json) -> Json:
    trimmed: Json = _pick(record, KEPT)
    if record.get("type") != "user":
        trimmed = {key: value for key, value in trimmed.items() if key not in ("cwd", "version", "parentUuid")}
    attachment = record.get("attachment", {})
    if attachment.get("type") == "nested_memory":
        trimmed["attachment"]["content"] = {"content": attachment["content"]["content"]}
    elif attachment.get("hookName") in ("tool.call", "prompt.mention"):
        trimmed["attachment"] |= {key: attachment[key] for key in ("hookName", "content")}
    return trimmed


def _portable(text: str, root: Path) -> str:
    """`text` without the case's root, and with each UUID cut short."""
    return re.sub(r"([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}", r"\1", cases.contract(text, root))


def collect(root: Path) -> dict[str, list[Json]]:
    """The trimmed records of each transcript below `root`, by its name in the folder of all projects."""
    found = {}
    for file in sorted((root / PROJECTS).rglob("*.json*")):
        records = [json.loads(line) for line in _portable(file.read_text(), root).splitlines()]
        named = json.dumps([[record.get(key) for key in ("parentUuid", "compactMetadata")]
                            for record in records if record.get("type") in ("user", "system")])
        first = next((record for record in records if record.get("type") == "queue-operation"), None)
        found[_portable(str(file.relative_to(root / PROJECTS)), root)] = [
            _trim(record) for record in records
            if record is first or record.get("type") in (None, "user", "assistant", "system", "worktree-state")
            or record.get("attachment", {}).get("type") in ATTACHMENTS or record.get("uuid", "none") in named]
    return found


def _changed(case: cases.Case) -> list[str]:
    return sorted({path for agent in case["expect"] for step in agent["steps"] for path in step["changed"]})


def lay_out(case: cases.Case, root: Path) -> None:
    """Creates the repository and the transcripts as the conversation left them, with the files' times."""
    saved = {name: text for step in case["script"] for name, text in step.get("save", {}).items()}
    cases.lay_out(case | {"files": case["files"] | saved, "paths": [*case["paths"], *_changed(case)]}, root)
    for name, time in case["modified"].items():
        os.utime(root / cases.place(name), (time, time))
    for name, records in case["transcripts"].items():
        file = root / PROJECTS / cases.expand(name, root)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("".join(cases.expand(json.dumps(record), root) + "\n" for record in records))


def replay(ctxfs: str, case: cases.Case, root: Path) -> list[Json]:
    """What ctxfs says of the conversation, and of each fork of it, the oldest first."""
    done = subprocess.run([ctxfs, "replay", "--all", "--json"], cwd=root / cases.REPO, text=True, capture_output=True,
                          env=os.environ | cases.environment(case, root))
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    return sorted(map(json.loads, done.stdout.splitlines()), key=lambda answer: _time(answer["started"]))


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def held_by_step(answers: list[Json], root: Path) -> list[Json]:
    """The layers at each step of each agent, as a recording has them: the main conversation, then the subagents."""
    agents: list[Json] = [{"agent": None, "held": []}]
    for agent in (agent for answer in answers for agent in answer["agents"]):
        if agent["agent"]:
            agents.append({"agent": agent["agent"], "held": []})
        agents[-1 if agent["agent"] else 0]["held"] += [
            sorted({cases.name_of(stay["file"], root) for stay in agent["held"] if stay["from"] <= step <= stay["to"]})
            for step in range(1, agent["requests"] + 1)]
    return agents


def recorded_by_step(case: cases.Case) -> list[Json]:
    """The same, from the requests."""
    return [{"agent": agent["agent"], "held": [step["held"] for step in agent["steps"]]} for agent in case["expect"]]


def recorded_misses(ctxfs: str, case: cases.Case, root: Path, with_late_rule: bool) -> list[tuple[str, str]]:
    """Each change and layer that the requests show to be a miss, with no help from the transcripts.

    Without `with_late_rule`, that rule does not count while it has not been saved.
    """
    paths = _changed(case)
    top = root / cases.REPO / (scripts.WORKTREE if scripts.WORKTREE in case["paths"][0] else "")
    shown = subprocess.run([ctxfs, "show", "--json", "--stdin"], cwd=top, text=True, capture_output=True, check=True,
                           input="".join(f"{root / cases.place(path)}\n" for path in paths),
                           env=os.environ | cases.environment(case, root)).stdout.splitlines()
    wanted = {path: {in_checkout(cases.name_of(layer["file"], root)) for layer in json.loads(line)["layers"]}
              for path, line in zip(paths, shown)}
    return sorted((in_checkout(path), layer)
                  for agent in case["expect"] for step in agent["steps"] for path in set(step["changed"])
                  for layer in wanted[path] - set(map(in_checkout, step["held"]))
                  if layer != scripts.LATE_RULE or step["late_rule"] or with_late_rule)


def in_checkout(name: str) -> str:
    """The name that a file of the worktree has in the main checkout."""
    return name.removeprefix(scripts.WORKTREE + "/")
