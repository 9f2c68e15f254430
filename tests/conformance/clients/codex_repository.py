"""Random repositories for Codex: names, links, caps, root markers, trust and settings at each level."""

import json
import os
import random

import cases

from clients.tree import Tree

NAMES = {"AGENTS.md": 0.6, "AGENTS.override.md": 0.2, "CLAUDE.md": 0.4, "TEAM.md": 0.25, "agents.md": 0.1}
FALLBACKS = ["CLAUDE.md", "CLAUDE.md", "TEAM.md", " TEAM.md ", "agents.md", "AGENTS.md", "", "src/TEAM.md", "none.md"]
MARKERS = [".top", ".top", ".git", "package.json", ".hg"]
BLANKS = ["", "", "\n", " \r\n\t", "\u00a0\u0085"]
HARMLESS = ['model_reasoning_effort = "high"', "# é, and it's \"quoted\"", "unknown = { a = 1.5,\n b = 07:32, }",
            'personality = "pragmatic"', 'approval_policy = "never"', "hide_agent_reasoning = true",
            "notes = '''\n[not.a.table]\n'''", 'web_search = "disabled"', 'model_verbosity = "low"']
HARMFUL = ['project_doc_max_bytes = "32k"', "project_doc_max_bytes = -1", 'project_doc_fallback_filenames = "a.md"',
           "project_root_markers = [1]", "model = 5", 'sandbox_mode = "off"', 'profile = "work"', "a = 1\na = 2",
           "name = unquoted", "web_search = true", 'notify = "say"', 'model_instructions_file = "none.md"']


def absolute(folder: str) -> str:
    return "$ROOT/" + cases.place(folder or ".")


class Repository(Tree):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.folders = list(dict.fromkeys(self.folders))
        self.launch = max(rng.choices(self.folders, k=3), key=len) if self.chance(0.85) else ""
        self.walk = ["~/", *(folder for folder in self.folders if self.launch.startswith(folder))]
        self.user = rng.choice(["~/.codex/"] * 4 + ["/elsewhere/"])
        self.git = [["init", "-q"]]
        self.trustable = [*self.walk, "", "", ""]

    def content(self, name: str) -> object:
        kind = self.rng.random()
        if kind < 0.12:
            return self.rng.choice(BLANKS)
        if kind < 0.2:
            return {"hex": self.text(name).encode().hex() + self.rng.choice(["ff", "f09f99", "00"]) + b"end".hex()}
        if kind < 0.35:
            line = f"{self.rng.randrange(10**6):06} 항상 🙂\r\n"
            return {"repeat": line, "times": self.rng.randint(300, 1900)}
        return self.text(name)

    def add_link(self, name: str) -> None:
        """Each link has a target of its own, off the walk, so that the recorder can tell which was taken."""
        target = f"{self.rng.choice(['shared/', '/outside/'])}linked{len(self.links)}.md"
        relative = os.path.relpath(cases.place(target), os.path.dirname(cases.place(name)))
        self.links[name] = self.rng.choice([relative, absolute(target)] * 6 + [os.path.basename(name)])
        if self.chance(0.8):
            self.files[target] = self.content(target)

    def add_instructions(self) -> None:
        for folder in [*self.folders, "~/", self.user]:
            for name in (folder + name for name, odds in NAMES.items() if self.chance(odds)):
                if self.chance(0.15):
                    self.add_link(name)
                else:
                    self.files[name + "/inside" * self.chance(0.05)] = self.content(name)

    def add_roots(self) -> None:
        for folder in self.walk:
            for marker in (".top", "package.json", ".hg/store"):
                if self.chance(0.2):
                    self.files[folder + marker] = ""
        kind = self.rng.random()
        if kind < 0.12:
            self.git = []
        elif kind < 0.25 and len(self.walk) > 2:
            own_files = ["--separate-git-dir", "$ROOT/module"] if self.chance(0.5) else []
            self.git.append(["init", "-q", *own_files, self.rng.choice(self.walk[2:])])
        elif kind < 0.4:  # The repository is a linked worktree of /main.
            self.git = [["init", "-q", "$ROOT/main"], ["-C", "$ROOT/main", "commit", "-q", "--allow-empty", "-m", "a"],
                        ["-C", "$ROOT/main", "worktree", "add", "-q", "$ROOT/first"]]
            self.files[".git"] = "gitdir: $ROOT/main/.git/worktrees/first\n"
            if self.chance(0.8):
                self.files["/main/.git/worktrees/first/gitdir"] = absolute(".git") + "\n"
            self.trustable += ["/main"] * 4

    def settings(self, trust_odds: float) -> str:
        def some(words: list[str], most: int) -> str:
            return json.dumps(self.rng.sample(words, self.rng.randint(0, most)), indent=self.rng.choice([None, 2]))

        cap = self.rng.choice([0, *(self.rng.randint(8, 400) for _ in range(5)), "40_000", "0x10000", 200000])
        odds = {f"project_doc_max_bytes = {cap}": 0.45, f"project_doc_fallback_filenames = {some(FALLBACKS, 4)}": 0.55,
                f"project_root_markers = {some(MARKERS, 3)}": 0.25, self.rng.choice(HARMLESS): 0.5,
                self.rng.choice(HARMFUL): 0.04}
        lines = [line for line, chance in odds.items() if self.chance(chance)]
        self.rng.shuffle(lines)
        folders = self.rng.sample(self.trustable, self.rng.randint(1, 3)) if self.chance(trust_odds) else []
        for folder in dict.fromkeys(folders):
            level = self.rng.choice(['trust_level = "trusted"'] * 8 + ["trust_level = 'untrusted'"] * 2 + [""])
            lines += [f'[projects."{absolute(folder)}{"/" * self.chance(0.05)}"]', level]
        text = "\n".join(lines) + "\n"
        return "\ufeff" * self.chance(0.1) + (text.replace("\n", "\r\n") if self.chance(0.15) else text)

    def add_settings(self) -> None:
        levels = {self.user + "config.toml": (0.9, 0.8), "/managed/config.toml": (0.2, 0.3),
                  "/managed/managed_config.toml": (0.1, 0.3)}
        levels |= {folder + ".codex/config.toml": (0.35, 0.1) for folder in self.folders}
        for file, (odds, trust_odds) in levels.items():
            if self.chance(odds):
                self.files[file] = self.settings(trust_odds)

    def case(self) -> cases.Case:
        self.add_instructions()
        self.add_roots()
        self.add_settings()
        env = {} if self.user == "~/.codex/" else {"CODEX_HOME": absolute(self.user)}
        return super().case() | {"git": self.git, "env": env}
