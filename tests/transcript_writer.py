"""Writes transcripts in Claude Code's format, for conversations that are too odd or too large to record."""

import itertools
import json
import re
from datetime import datetime, timedelta, timezone

VERSION = "2.1.358"


class Transcript:
    """The records of one agent. Its clock starts an hour from now, so the repository's files are older."""

    def __init__(self, home, cwd, name="talk", version=VERSION):
        self.cwd, self.version = cwd, version
        self.file = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(cwd)) / f"{name}.jsonl"
        self.time = datetime.now(timezone.utc) + timedelta(hours=1)
        self.lines, self.numbers, self.last = [], itertools.count(1), None

    def add(self, kind, **members):
        self.time += timedelta(seconds=1)
        parent, self.last = self.last, f"uuid-{next(self.numbers)}"
        record = {"parentUuid": parent, **members, "type": kind, "uuid": self.last, "timestamp": self.time.isoformat(),
                  "cwd": str(self.cwd), "version": self.version}
        self.lines.append(json.dumps(record, separators=(",", ":")) + "\n")
        return self

    def prompt(self, text="go"):
        return self.add("user", message={"role": "user", "content": text})

    def launch(self, *names):
        files = [{"path": str(self.cwd / name), "content": (self.cwd / name).read_text().strip()} for name in names]
        return self.add("attachment", attachment={"type": "instructions", "files": files})

    def layer(self, name):
        content = {"content": (self.cwd / name).read_text()}
        return self.add("attachment", attachment={"type": "nested_memory", "path": str(self.cwd / name),
                                                  "content": content})

    def compact(self):
        return self.add("system", subtype="compact_boundary")

    def answer(self, *calls, model="claude-opus-5-6", written=0, cached=0):
        """One request. Each call is a tool's name and its input; their ids become `self.ids`."""
        number = next(self.numbers)
        self.ids = [f"call-{number}-{index}" for index in range(len(calls))]
        usage = {"input_tokens": 1, "cache_creation_input_tokens": written, "cache_read_input_tokens": cached,
                 "output_tokens": 2}
        blocks = [{"type": "tool_use", "id": call_id, "name": tool, "input": given}
                  for call_id, (tool, given) in zip(self.ids, calls)]
        for block in blocks or [{"type": "text", "text": "a private reply"}]:
            self.add("assistant", message={"id": f"msg-{number}", "model": model, "content": [block], "usage": usage})
        return self

    def results(self, text="a private result", is_error=False):
        for call_id in self.ids:
            block = {"tool_use_id": call_id, "type": "tool_result", "content": text, "is_error": is_error}
            self.add("user", message={"role": "user", "content": [block]}, toolUseResult={"stdout": text})
        return self

    def tool(self, tool, name, **result):
        return self.answer((tool, {"file_path": str(self.cwd / name)})).results(**result)

    def shell(self, command, **result):
        return self.answer(("Bash", {"command": command})).results(**result)

    def save(self):
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.write_text("".join(self.lines))
        return self.file
