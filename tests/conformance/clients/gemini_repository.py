"""Makes up a repository for Gemini CLI: names, imports, links, markers, ignore files, included folders and sizes."""

import json
import posixpath
import random

import cases

from clients.tree import SOURCES, Tree

NAMES = ["AGENTS.md", "CLAUDE.md", "TEAM.md", "docs/GUIDE.md", "gemini.md"]
IMPORTED = ["style.md", "notes.txt", "docs/deep.md", "data.json", "_x.md", "문서.md", "Makefile.inc"]
# Each has a place for a mention.
SENTENCES = ["{}", "{}", "See {} first.", "See {}.", "Read {}, then go on.", "({})", "- {}", "\t{}", "`{}`",
             "`a {} b`", "``a ` {} b``", "a ` b {}", "```\n{}\n```", "~~~\n{}\n~~~", "<!-- {} -->", "mail{}"]
NO_FILES = ["@alice", "@types/node", "@https://example.invalid/x.md", "@~/x.md", "@../../../../../x.md", "@.", "@1st",
            "@missing.md", "@/absent.md", "@GEMINI.md/x"]
PATTERNS = ["*.ts", "*.SQL", "main.py", "/Makefile", "README.*", "!a.ts", "!*.tsx", "*.md", "[a-b].ts*", "**/b.tsx"]
LINES = ["x" * 59 + "\n", "é" * 39 + "\r\n", "y z " * 625 + "\n", "short\n"]


class Repository(Tree):
    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        if self.chance(0.55):
            self.launch = ""
        below = [folder for folder in self.folders if folder.startswith(self.launch)]
        deepest = max(below, key=lambda folder: folder.count("/"))
        self.paths = sorted({folder + rng.choice(SOURCES) for folder in (deepest, rng.choice(self.folders))})
        self.settings: dict[str, dict[str, object]] = {}
        self.more: cases.Case = {}

    def set(self, key: str, value: object) -> None:
        project = self.launch + ".gemini/settings.json"
        file = self.rng.choice([project] * 4 + ["~/.gemini/settings.json", "/managed/settings.json",
                                                ".gemini/settings.json"])
        self.settings.setdefault(file, {})[key] = value

    def add_instructions(self) -> None:
        self.scatter(["GEMINI.md"], 0.65)
        self.scatter(NAMES, 0.15)
        self.scatter(IMPORTED, 0.12)
        for file in ("~/GEMINI.md", "~/.gemini/GEMINI.md", "~/.gemini/AGENTS.md", "~/.gemini/style.md",
                     "~/.gemini/tmp/repo/memory/MEMORY.md", "~/.gemini/tmp/src/memory/GEMINI.md"):
            if self.chance(0.25):
                self.files[file] = self.text(file)
        if self.chance(0.15):
            folder = "~/.gemini/extensions/tools/"
            self.files[folder + "gemini-extension.json"] = json.dumps({"name": "tools", "version": "1.0.0"})
            self.files[folder + "GEMINI.md"] = self.text("an extension")
        for _ in range(self.rng.choice([0, 1, 1, 2])):
            names = self.rng.sample([*NAMES, "GEMINI.md", "${NAME:-TEAM}.md"], self.rng.randint(1, 3))
            self.set("fileName", names[0] if self.chance(0.3) else names)
        if self.chance(0.3):
            self.more["env"] = {"NAME": "AGENTS"}

    def relative(self, target: str, file: str) -> str:
        return posixpath.relpath(cases.place(target), posixpath.dirname(cases.place(file)))

    def add_links(self) -> None:
        texts = sorted(name for name in self.files if not name.endswith(".json"))
        for _ in range(self.rng.choice([0, 1, 2, 3]) if texts else 0):
            link = self.rng.choice(self.folders) + self.rng.choice(["GEMINI.md", "GEMINI.md", "AGENTS.md", "link.md"])
            if link not in self.files:
                self.links[link] = self.relative(self.rng.choice([*texts, "nowhere.md"]), link)
        if self.chance(0.25):
            link, folder = self.launch + "shortcut", self.rng.choice(self.folders[1:])
            self.links[link] = self.relative(folder, link)
            self.files[folder + "linked.ts"] = "source\n"
            self.paths[0] = link + "/linked.ts"

    def mention(self, file: str, targets: list[str]) -> str:
        if self.chance(0.2):
            return self.rng.choice(NO_FILES)
        target = self.rng.choice(targets)
        if self.chance(0.08):
            return "@$ROOT/" + cases.place(target)
        return "@" + self.rng.choice(["", "", "./"]) + self.relative(target, file)

    def add_imports(self) -> None:
        targets = sorted([*self.files, *self.links])
        for file, text in sorted(self.files.items()):
            if file.endswith((".json", ".ts")):
                continue
            for _ in range(self.rng.choice([0, 0, 1, 1, 2, 3])):
                sentence = self.rng.choice(SENTENCES).format(self.mention(file, targets))
                text = f"{text}\n{sentence}\n" if self.chance(0.8) else f"{sentence}\r\n{text}"
            self.files[file] = ("\ufeff" if self.chance(0.05) else "") + str(text)
        if self.chance(0.2):
            self.set("importFormat", "flat")

    def add_markers(self) -> None:
        if self.chance(0.25):
            self.files[self.rng.choice([*self.folders, "~/"]) + "WORKSPACE"] = ""
            self.set("memoryBoundaryMarkers", self.rng.choice([[], ["WORKSPACE"], ["WORKSPACE", ".git"]]))
        if self.chance(0.15):
            self.files[self.rng.choice(self.folders[1:]) + ".git/HEAD"] = "ref: refs/heads/main\n"
        if self.chance(0.1):
            self.more["git"] = []

    def add_ignore_files(self) -> None:
        folders = [posixpath.basename(folder[:-1]) + end for folder in self.folders[1:] for end in ("/", "/**", "")]
        for file in (self.launch + ".geminiignore", ".geminiignore", self.rng.choice(self.folders) + ".gitignore"):
            if self.chance(0.25):
                lines = self.rng.sample(PATTERNS + folders, self.rng.randint(1, 4))
                self.files[file] = self.rng.choice(["\n", "\r\n"]).join(["# not read", *lines, ""])
        if self.chance(0.1):
            self.set("fileFiltering", {self.rng.choice(["respectGitIgnore", "respectGeminiIgnore"]): False})

    def add_included_folder(self) -> None:
        folder = self.rng.choice([*self.folders[1:], "/extra/", "~/other/"])
        if folder + "GEMINI.md" not in self.links:
            self.files.setdefault(folder + "GEMINI.md", self.text(folder))
        self.files[folder + "more/GEMINI.md"] = self.text("more") + "\n@../GEMINI.md\n"
        self.paths[-1] = folder + "more/a.ts"
        if self.chance(0.5):
            self.more["add_dirs"] = [folder]
        else:
            self.set("includeDirectories", ["$ROOT/" + cases.place(folder)])

    def add_large_files(self) -> None:
        """The layer is long, so that the cut mostly falls in it, and the recording shows at which byte."""
        folder = posixpath.dirname(self.paths[-1])
        layer = posixpath.join(folder, "GEMINI.md")
        if layer in self.links or "shortcut" in folder:
            return
        self.files[layer] = {"repeat": "Déjà vu 🙂, again.\n", "times": self.rng.randint(500, 3000)}
        line = self.rng.choice(LINES)
        self.files[self.paths[-1]] = {"repeat": line, "times": self.rng.randint(25_000, 75_000) // len(line.encode())}

    def case(self) -> cases.Case:
        self.add_instructions()
        self.add_links()
        self.add_imports()
        self.add_markers()
        self.add_ignore_files()
        if self.chance(0.3):
            self.add_included_folder()
        if self.chance(0.25):
            self.add_large_files()
        elif self.chance(0.15) and not self.paths[0].endswith("linked.ts"):
            self.more["tool"] = "Write"
        for file, context in self.settings.items():
            text = json.dumps({"context": context}, ensure_ascii=False, indent=self.rng.choice([None, 2]))
            self.files[file] = self.rng.choice(["", "// ours\n", "/* ours */\r\n"]) + text
        return super().case() | self.more
