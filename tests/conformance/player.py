"""Plays a script of scripts.py with the real client, and notes what the model had at each step."""

import contextlib
import json
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import cases
import client
import conversation
import scripts
from client import Json

# The transcript lags, so the hook cannot see a compaction if the next answer comes sooner than any real model's would.
ANSWER_S = 0.5
FULL_WINDOW = 970_000
TOLD_TO_READ = re.compile(r"ctxfs: .*?\n((?:- .*\n?)+)")


def _tool_call(call: Json, root: Path) -> Json:
    if call["tool"] == "Agent":
        return client.delegation(call["agent"])
    if call["tool"] == "Bash":
        return {"name": "Bash", "input": {"command": cases.expand(call["command"], root)}}
    if call["tool"] == "EnterWorktree":
        return {"name": "EnterWorktree", "input": {"path": str(root / cases.place(call["path"]))}}
    made = client.tool_call(call["tool"], call["path"], root)
    if call["tool"] == "Edit":
        made["input"]["new_string"] = "source, edited"
    return made


def _last_results(request: Json) -> list[Json]:
    """The results of the calls in the model's last answer, in the order of the calls."""
    blocks = [block for message in request["messages"] if isinstance(message["content"], list)
              for block in message["content"]]
    results = [block for block in blocks if block["type"] == "tool_result"]
    answer = results[-1]["tool_use_id"].rstrip("_") if results else None
    return sorted((result for result in results if result["tool_use_id"].rstrip("_") == answer),
                  key=lambda result: result["tool_use_id"])


class Agent:
    """The model's side of the main conversation, or of one subagent."""

    def __init__(self, name: str | None, root: Path) -> None:
        self.name, self.root = name, root
        self.rounds: list[list[Json]] = []
        self.calls: list[Json] = []  # Those of its last answer.
        # For each request: the layers `held`, the paths that its answer `changed`, and whether the `late_rule` exists.
        self.steps: list[Json] = []
        self.refusals = 0

    def _take_results(self, request: Json) -> None:
        """Notes what the last calls changed. If the hook refused some, reads what it names and tries them again."""
        reads, again = [], []
        for call, result in zip(self.calls, _last_results(request)):
            if call.get("changes") and not result.get("is_error"):
                self.steps[-1]["changed"].append(call["path"])
            elif result.get("is_error") and (told := TOLD_TO_READ.search(str(result["content"]))):
                reads += [{"tool": "Read", "path": cases.name_of(line[2:], self.root)} for line in told[1].splitlines()]
                again.append(call)
        if again:
            self.refusals += len(again)
            self.rounds[:0] = [reads, again]

    def answer(self, request: Json) -> list[Json]:
        self._take_results(request)
        self.steps.append({"held": scripts.markers(json.dumps(request)), "changed": [],
                           "late_rule": any((self.root / cases.REPO).rglob(scripts.LATE_RULE))})
        self.calls = self.rounds.pop(0) if self.rounds else []
        return self.calls


class Player:
    """One conversation, over as many processes of the client as its resumes take."""

    def __init__(self, claude: str, case: cases.Case, root: Path) -> None:
        self.claude, self.case, self.root = claude, case, root
        self.agents = [Agent(None, root)]
        self.compacting = self.overflowing = self.has_summarised = False
        self.session = ""  # The id of the conversation, which a fork changes.
        self.turn_ends: list[str] = []  # The id of each turn's last message, which a rewind can go back to.

    def _next_calls(self, request: Json) -> list[Json]:
        # Until the client has a summary in place of the first prompt, its requests ask for that summary.
        self.overflowing &= bool(re.search(r'"go( @[^"]*)?"', json.dumps(request["messages"][0])))
        if self.compacting or self.overflowing or not request.get("tools"):
            self.has_summarised = True
            return []
        if self.has_summarised:
            time.sleep(ANSWER_S)
        self.has_summarised = False
        calls = self.agents[-1 if client.is_delegated(request) else 0].answer(request)
        for call in calls:
            if call["tool"] == "Agent":
                self.agents.append(Agent(call["agent"], self.root))
                self.agents[-1].rounds = list(call["rounds"])
        self.overflowing = any(call.get("fills_window") for call in calls)
        usage = {"input_tokens": FULL_WINDOW} if self.overflowing else {}
        return [_tool_call(call, self.root) | usage for call in calls]

    @contextlib.contextmanager
    def _launch(self, env: dict[str, str], *args: str) -> Iterator[conversation.Conversation]:
        talk = conversation.Conversation(None)
        with subprocess.Popen([self.claude, *conversation.STREAMING, *args], cwd=cases.launch_dir(self.case, self.root),
                              env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as talk.process:
            watchdog = threading.Timer(3 * client.TIMEOUT_S, talk.process.kill)
            watchdog.start()
            try:
                yield talk
                talk.process.communicate()
            finally:
                watchdog.cancel()

    def _take_turn(self, talk: conversation.Conversation, step: Json) -> None:
        self.compacting = "compact" in step
        self.agents[0].rounds = list(step.get("rounds", []))
        mention = f" @{self.root / cases.place(step['mention'])}" if "mention" in step else ""
        talk.say("/compact" if self.compacting else "go" + mention)
        self.session = talk.events[-1]["session_id"]
        if "rounds" in step:
            self.turn_ends.append([event for event in talk.events if event["type"] == "assistant"][-1]["uuid"])

    def play(self, env: dict[str, str]) -> None:
        with client.scripted_model(self._next_calls) as offline, contextlib.ExitStack() as running:
            talk = running.enter_context(self._launch(env | offline))
            for step in self.case["script"]:
                if "resume" in step:
                    running.close()
                    back = ["--resume-session-at", self.turn_ends[-2]] if step.get("rewind") else []
                    options = ["--resume", self.session, *back, *step["resume"]]
                    talk = running.enter_context(self._launch(env | offline, *options))
                elif "save" in step:
                    for name, text in step["save"].items():
                        (self.root / cases.place(name)).write_text(text)
                else:
                    self._take_turn(talk, step)
