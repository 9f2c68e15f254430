"""Records the client's verdict on reading and on editing a path, and the hooks that it runs."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

import cases
import client
import conversation
from client import Json

# With all this granted, the client asks only where something makes it ask.
LENIENT = ("--permission-mode", "acceptEdits", "--allowedTools", "Read,Edit,Write")
ACTIONS = {"Read": "read", "Edit": "edit", "Write": "edit"}
# An edit is refused too if the file could not be read.
REFUSALS = "denied|deny rule|No such tool|OutsideWorkingDirectories|has not been read yet"

# Notes each call for a tool. At any other event it offers context, so that the request shows whether that counts.
HOOK = r"""#!/bin/sh
input=$(cat)
event=$(printf '%s' "$input" | sed 's/.*"hook_event_name":"\([A-Za-z]*\)".*/\1/')
case $input in
*'"tool_name"'*) printf '%s %s\n' "${0##*/}" "$input" >> "${0%/*}/log" ;;
*) printf '{"hookSpecificOutput": {"hookEventName": "%s", "additionalContext": "%s ran at %s"}}\n' \
    "$event" "${0##*/}" "$event" ;;
esac
"""


def _install_hooks(case: cases.Case, folder: Path) -> None:
    """Provides each program named hook-SOMETHING that the case mentions."""
    folder.mkdir()
    (folder / "log").touch()
    for name in set(re.findall(r"hook-[a-z0-9-]+", json.dumps(case["files"]))):
        (folder / name).write_text(HOOK)
        (folder / name).chmod(0o755)


def _hooks_run(first_request: Json, folder: Path) -> list[Json]:
    context = "\n".join(text for _, text in client.texts(first_request))
    runs = [("launch", event, name) for name, event in re.findall(r"(hook-\S+) ran at (\w+)", context)]
    for line in (folder / "log").read_text().splitlines():
        name, details = line.split(" ", 1)
        call = json.loads(details)
        if call["hook_event_name"] in cases.TOOL_EVENTS and call["tool_name"] in ACTIONS:
            runs.append((ACTIONS[call["tool_name"]], call["hook_event_name"], name))
    # The hooks of one event run side by side, in no fixed order.
    return [{"on": on, "event": event, "command": name} for on, event, name in sorted(runs)]


def _outcome(talk: conversation.Conversation, calls: list[Json]) -> str:
    """Whether the last call is "refused", or made once the client has "asked", or "unasked"."""
    talk.questions.clear()
    talk.say("go", calls)
    call = calls[-1]
    *_, result = (block for message in talk.requests[-1]["messages"] for block in message["content"]
                  if isinstance(block, dict) and block["type"] == "tool_result")
    if not result.get("is_error"):
        return "asked" if any(question["tool_name"] == call["name"] for question in talk.questions) else "unasked"
    if not re.search(REFUSALS, str(result["content"])):
        raise RuntimeError(f"{call['name']} failed for another reason than a permission: {result['content']}")
    return "refused"


@contextlib.contextmanager
def _with_hooks(claude: str, case: cases.Case, *args: str) -> Iterator[tuple[conversation.Conversation, Path]]:
    """A conversation in which the case's hooks can be found, and the case's root."""
    case = case | {"env": case.get("env", {}) | {"PATH": f"$ROOT/hooks:{cases.PATH}"}}
    with client.laid_out(case) as root:
        _install_hooks(case, root / "hooks")
        with conversation.start(claude, case, root, *args) as talk:
            yield talk, root


def _observe(claude: str, case: cases.Case, path: str, *args: str) -> tuple[dict[str, str], list[Json]]:
    """The outcome of each action, and the hooks that ran."""
    with _with_hooks(claude, case, *args) as (talk, root):
        calls = [client.tool_call(tool, path, root) for tool in (["Write"] if "tool" in case else ["Read", "Edit"])]
        outcomes = {}
        for count, call in enumerate(calls, 1):
            if talk.agent:  # Each turn has a new subagent, which must read again before it edits.
                (root / "hooks/log").write_text("")
            outcomes[ACTIONS[call["name"]]] = _outcome(talk, calls[:count] if talk.agent else [call])
        return outcomes, _hooks_run(talk.requests[0], root / "hooks")


def _in_working_folder(case: cases.Case, path: str) -> bool:
    folders = [case.get("cwd", "."), *case.get("add_dirs", [])]
    return any(Path(cases.place(path)).is_relative_to(cases.place(folder)) for folder in folders)


def record(claude: str, case: cases.Case, path: str) -> Json:
    """For "read" and "edit", the verdicts that fit what the client did; and the hooks that ran."""
    strict, hooks = _observe(claude, case, path)
    lenient = _observe(claude, case, path, *LENIENT)[0] if "asked" in strict.values() else strict
    verdicts = {}
    for action, outcome in strict.items():
        if outcome == "refused":
            verdicts[action] = ["deny"]
        elif outcome == "asked":
            verdicts[action] = ["ask" if lenient[action] == "asked" else "default"]
        elif action == "read" and _in_working_folder(case, path):
            verdicts[action] = ["allow", "default"]  # Reading here needs no rule, so one would not show.
        else:
            verdicts[action] = ["allow"]
    return {**verdicts, "hooks": hooks}


def skill_hook_runs(claude: str, case: cases.Case) -> bool:
    """Whether a hook runs when the agent reads the case's first path, once the person has used the case's "skill"."""
    with _with_hooks(claude, case) as (talk, root):
        talk.say(f"/{case['skill']}")
        talk.say("go", [client.tool_call("Read", case["paths"][0], root)])
        return bool(_hooks_run(talk.requests[0], root / "hooks"))
