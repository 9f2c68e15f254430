"""Generates scripted conversations: a small repository, and what a person and the model do in it.

Each instruction file holds a marker with its own name, so a request shows which of them the model had.
"""

import random
import re

import cases
from client import Json

FOLDERS = ("src", "src/api", "lib", "db")
EXTENSIONS = ("ts", "sql", "py")
WORKTREE = ".claude/worktrees/side"
LATE_RULE = ".claude/rules/late.md"  # The person may save it in the middle of a conversation.
LEAN_AGENT = "---\nname: lean\ndescription: Edits.\nomitClaudeMd: true\n---\nEdit files.\n"
SHELL_READS = ("cat {}", "head -n 1 {}", "cat {} | wc -l", "grep source {}")
SHELL_WRITES = ("sed -i 's/source/source./' {}", "echo more >> {}", "echo more | tee -a {} > /dev/null",
                "cat >> {} <<'END'\nmore > text\nEND")


def marker(name: str) -> str:
    return f"marker[[{name}]]"


def markers(text: str) -> list[str]:
    """The names of the instruction files whose text is in `text`."""
    return sorted(set(re.findall(r"marker\[\[(.*?)\]\]", text)))


def _instruction_files(rng: random.Random, top: str) -> dict[str, str]:
    name = rng.choice(["CLAUDE.md", "CLAUDE.md", "AGENTS.md"])
    heads = {name: "", **{f"{folder}/{name}": "" for folder in FOLDERS if rng.random() < 0.75}}
    for extension in rng.sample(EXTENSIONS, 2):
        heads[f".claude/rules/{extension}.md"] = f'---\npaths: "**/*.{extension}"\n---\n'
    if rng.random() < 0.4:
        heads[".claude/rules/all.md"] = ""
    if f"lib/{name}" in heads and rng.random() < 0.5:
        heads |= {f"lib/{name}": "@style.md\n", "lib/style.md": ""}
    return {top + file: f"{head}{marker(top + file)}\n" for file, head in heads.items()}


class _Writer:
    """Writes one script. A call is a `tool` with a `path`, a shell `command`, or a subagent with its `rounds`."""

    def __init__(self, rng: random.Random, top: str, cwd: str) -> None:
        self.rng, self.top, self.cwd = rng, top, cwd
        self.files = _instruction_files(rng, top)
        self.paths = [f"{top}{folder}/a.{rng.choice(EXTENSIONS)}" for folder in FOLDERS]
        self.created = 0

    def shell(self, command: str, path: str, changes: bool) -> Json:
        below = f"{self.cwd}/" if self.cwd else ""
        is_relative = path.startswith(below) and bool(self.cwd or not self.top)  # Not if it is to change folder.
        spelled = path[len(below):] if is_relative else f"$ROOT/{cases.place(path)}"
        return {"tool": "Bash", "command": command.format(spelled), "path": path, "changes": changes}

    def new_path(self) -> str:
        self.created += 1
        return f"{self.top}{self.rng.choice(FOLDERS)}/new{self.created}.{self.rng.choice(EXTENSIONS)}"

    def call(self, may_change: bool) -> Json:
        path = self.rng.choice(self.paths)
        reads = [{"tool": "Read", "path": path}, self.shell(self.rng.choice(SHELL_READS), path, False),
                 {"tool": "Read", "path": self.rng.choice([*self.files, *self.paths])}]
        changes = [{"tool": "Edit", "path": path, "changes": True},
                   {"tool": "Write", "path": self.new_path(), "changes": True},
                   self.shell(self.rng.choice(SHELL_WRITES), path, True),
                   self.shell("echo source > {}", self.new_path(), True)]
        return self.rng.choice(reads + changes if may_change else reads)

    def rounds(self, may_change: bool = True) -> list[list[Json]]:
        """The calls of each answer in one turn."""
        return [[self.call(may_change) for _ in range(self.rng.choice([1, 1, 1, 2, 3]))]
                for _ in range(self.rng.randint(1, 3))]

    def turn(self) -> Json:
        turn: Json = {"rounds": self.rounds()}
        if self.rng.random() < 0.3:
            agent = self.rng.choice(["general-purpose", "Explore", "lean"])
            turn["rounds"].append([{"tool": "Agent", "agent": agent, "rounds": self.rounds(agent != "Explore")}])
        if self.rng.random() < 0.15:
            turn["mention"] = self.rng.choice(self.paths)
        return turn

    def interruption(self) -> list[Json]:
        late = self.top + LATE_RULE
        return self.rng.choice([[{"compact": True}], [{"compact": True}], [{"resume": []}],
                                [{"resume": ["--fork-session"]}], [{"resume": []}, {"compact": True}],
                                [{"save": {late: marker(late) + "\n"}}],
                                [{"save": {late: marker(late) + "\n"}}, {"resume": []}]])


def generate(seed: int) -> cases.Case:
    """A case whose `script` is a list of turns, compactions, resumes and files that the person saves."""
    rng = random.Random(seed)
    top, cwd = rng.choice([("", "")] * 6 + [("", "src"), (WORKTREE + "/", WORKTREE), (WORKTREE + "/", "")])
    writer = _Writer(rng, top, cwd)
    files = writer.files | {"~/.claude/agents/lean.md": LEAN_AGENT}
    script = [writer.turn()]
    if rng.random() < 0.2:
        script[0].pop("mention", None)
        script[0]["rounds"] += [[writer.call(True)], [writer.call(False) | {"fills_window": True}], *writer.rounds()]
    if top and not cwd:
        files |= {name.removeprefix(top): text.replace(top, "") for name, text in writer.files.items()}
        script[0]["rounds"].insert(0, [{"tool": "EnterWorktree", "path": WORKTREE}])
    elif rng.random() < 0.15:
        script += [writer.turn(), {"resume": [], "rewind": True}, writer.turn()]
    for _ in range(2):
        script += [*writer.interruption(), writer.turn()]
    if rng.random() < 0.3:
        files["~/.claude/CLAUDE.md"] = marker("~/.claude/CLAUDE.md") + "\n"
    git = [["init", "-q"]]
    if top:
        git += [["commit", "-q", "--allow-empty", "-m", "start"], ["worktree", "add", "-q", WORKTREE]]
    return {"name": f"conversation-{seed}", "files": files, "paths": writer.paths, "cwd": cwd or ".", "git": git,
            "script": script}
