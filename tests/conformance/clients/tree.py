"""What the generators of random repositories share: folders, paths to ask about, and files that can be told apart."""

import random

import cases

FOLDERS = ["src", "lib", "db", "api", "Docs", "App", "[id]", "my pkg", "문서", "tests"]
SOURCES = ["a.ts", "b.tsx", "schema.sql", "Main.py", "README.md", "Makefile"]
PROSE = ["Keep functions short.", "## Style\n\n- one\n- two", "<!-- a note for maintainers -->", "항상 테스트한다.",
         '```sh\ntest "$a" -lt 2 && cat <b\n```', "Ask team@example.invalid.", "Déjà vu 🙂"]


class Tree:
    """A repository that is being made up. Each of `folders` is "" or ends in a slash."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.folders = [""]
        for _ in range(rng.randint(3, 7)):
            self.folders.append(rng.choice(self.folders) + rng.choice(FOLDERS) + "/")
        self.launch = rng.choice(self.folders)
        self.paths = [rng.choice(self.folders) + rng.choice(SOURCES)]
        self.files: dict[str, object] = {}
        self.links: dict[str, str] = {}

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def text(self, name: str) -> str:
        """Starts with a line that no other file has, because some clients do not name the files that they send."""
        blocks = [f"{self.rng.randrange(10**6):06} {name}", *self.rng.sample(PROSE, self.rng.randint(0, 3))]
        text = "\n\n".join(blocks) + self.rng.choice(["\n", "\n", "\n", "", "\n\n"])
        return ("\ufeff" if self.chance(0.1) else "") + (text.replace("\n", "\r\n") if self.chance(0.15) else text)

    def scatter(self, names: list[str], odds: float) -> None:
        """Puts a file of each name in some of the folders."""
        for file in (folder + name for folder in self.folders for name in names):
            if self.chance(odds):
                self.files[file] = self.text(file)

    def case(self) -> cases.Case:
        return {"files": self.files, "links": self.links, "paths": self.paths, "cwd": self.launch or "."}
