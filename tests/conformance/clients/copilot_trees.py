"""Random repositories for Copilot CLI: plain files with imports, rules, links, and folders from the environment."""

import json
import os
import random

import cases

from clients.tree import SOURCES, Tree

PLAIN = [[".github/copilot-instructions.md", ".github/Copilot-Instructions.md"], ["AGENTS.md", "agents.md"],
         ["CLAUDE.md", "Claude.md"], [".claude/CLAUDE.md"], ["GEMINI.md", "Gemini.md"], ["CLAUDE.local.md"]]
RULE_NAMES = ["a", "B", "a-b", "a/z", "10", "2", "deep/er/x", "it's", "é", ".hidden"]
IMPORTED = ["notes.md", "docs/guide.md", "docs/more/x.mdx", "data.json", "docs/Makefile", "LICENSE", "a&b.md"]
MENTIONS = ["@{}", "@{}", "See @{}.", "(@{})", "@./{}", "- @{}, and more", '"@{}"', "`@{}`", "```\n@{}\n```",
            "~~~\n@{}\n~~~", "<!-- @{} -->", "me@{}", "**@{}**", "    @{}", "@{}#part", "`` ` @{} ``", "[x](@{})"]
NO_IMPORTS = ["@alice", "@types/node", "@missing.md", "@~/out.md", "@../../../../out.md", "@$ROOT/home/out.md"]
ODD_TEXT = ["Cafe\u0301", "zero\u200bwidth", "👨\u200d👩", "it's <b> & \"so\"", "soft\xadhyphen", "a\u00a0b"]
OTHER_KEYS = ["description: Plain words", 'description: "a | b \\\\ <c>"', "description: >\n  two\n  lines",
              "description: note: this", "name: Style", "globs: **/*.py", 'globs: "*.py"', "alwaysApply: false",
              "excludeAgent: code-review", "excludeAgent: [coding-agent]", "# a comment"]
FENCES = ["---\n{}\n---\n"] * 12 + ["\n---\n{}\n---\n", "--- \n{}\n---  \n", "---\n{}\n", "---\n\n{}\n\n---\n\n"]


def _pattern(tree: Tree) -> str:
    """One that is made from a path that is asked about, so that it matches or just misses."""
    rng = tree.rng
    *folders, name = rng.choice(tree.paths).split("/")
    top, last, whole = (folders[0], folders[-1], "/".join(folders)) if folders else ("src", "db", "src/db")
    extension = name.rpartition(".")[2]
    pattern = rng.choice([
        f"*.{extension}", f"**/*.{extension}", f"**/*.{{{extension},js}}", f"**.{extension}", name, name.upper(),
        f"{top}/**", f"{top}/*", f"{top}/**/*.{extension}", f"{last}/**", f"**/{last}/**", f"**/{last}/*", top,
        f"{whole}/", f"{whole}/{name}", f"{whole}/*", f"{{{top},x}}/**", f"{{{whole}/**,*.x}}", f"*/{name}",
        f"?{name[1:]}", f"[a-m]*.{extension}", "[!a]*", f"{top}**", f"**/*.@({extension}|js)", "**", "**/*", "docs/**"])
    return rng.choice([""] * 10 + ["./", "/", "!"]) + pattern


def _scope(tree: Tree) -> str:
    patterns = [_pattern(tree) for _ in range(tree.rng.choice([1, 1, 2, 3]))]
    quoted = [json.dumps(pattern, ensure_ascii=False) for pattern in patterns]
    joined = tree.rng.choice([",", ", "]).join(patterns)
    value = tree.rng.choice([f' "{joined}"', f" '{joined}'", f" {joined}", f" {joined} # why",
                             f" [{', '.join(quoted)}]", "".join(f"\n  - {one}" for one in quoted),
                             "".join(f"\n- {one}" for one in patterns)])
    return tree.rng.choice(["applyTo:", "paths:"]) + value


def _save(tree: Tree, name: str, text: str) -> None:
    text = text.replace("\n", "\r\n") if tree.chance(0.15) else text
    tree.files[name] = "\ufeff" * tree.chance(0.1) + text


def _prose(tree: Tree, name: str) -> str:
    text = tree.text(name).lstrip("\ufeff").replace("\r", "")
    return text + (f"\n{tree.rng.choice(ODD_TEXT)}\n" if tree.chance(0.2) else "")


def _add_rules(tree: Tree, folder: str, suffix: str, most: int) -> None:
    rng = tree.rng
    for stem in rng.sample(RULE_NAMES, rng.randint(1, most)):
        name = folder + stem + (suffix if tree.chance(0.9) else rng.choice([".md", ".mdc", suffix.upper()]))
        lines = [_scope(tree) for _ in range(rng.choice([0, 1, 1, 1, 1, 1, 2]))]
        lines += rng.sample(OTHER_KEYS, rng.choice([0, 0, 1, 2]))
        rng.shuffle(lines)
        _save(tree, name, (rng.choice(FENCES).format("\n".join(lines)) if lines else "") + _prose(tree, name))


def _add_importer(tree: Tree, name: str, targets: list[str]) -> None:
    rng = tree.rng
    folder = os.path.dirname(cases.place(name))
    chosen = rng.choices(targets, k=rng.choice([0, 1, 2, 4]))
    paths = [os.path.relpath(cases.place(target), folder) for target in chosen]
    lines = [rng.choice(MENTIONS).format(path) for path in paths] + rng.sample(NO_IMPORTS, rng.choice([0, 0, 1]))
    _save(tree, name, "\n".join([_prose(tree, name), *lines]) + rng.choice(["\n", ""]))


def _add_plain_files(tree: Tree, folders: list[str]) -> None:
    names = [folder + (spellings[0] if tree.chance(0.85) else spellings[-1])
             for folder in folders for spellings in PLAIN if tree.chance(0.35)]
    names += ["~/.copilot/copilot-instructions.md"] * tree.chance(0.3)
    imported = [tree.rng.choice(["", *folders, "~/.copilot/"]) + name for name in IMPORTED]
    for name in names + imported:
        _add_importer(tree, name, imported * 2 + names)
    tree.files["~/out.md"] = "Outside\n"


def _link(tree: Tree, name: str, target: str) -> None:
    tree.links[name] = os.path.relpath(cases.place(target), os.path.dirname(cases.place(name)))


def _add_links(tree: Tree, folders: list[str]) -> None:
    """Moves some files and a folder of rules behind links, and gives some files a second name."""
    rng = tree.rng
    rules = rng.choice(folders) + rng.choice([".claude/rules", ".github/instructions"])
    if tree.chance(0.25):
        place = rng.choice(["shared/rules", "shared/rules", "/elsewhere/rules"])
        tree.files = {place + name.removeprefix(rules) if name.startswith(f"{rules}/") else name: text
                      for name, text in tree.files.items()}
        _link(tree, rules, place)
    for number, name in enumerate(list(tree.files)):
        twin = name.removesuffix("AGENTS.md") + "CLAUDE.md"
        if name.endswith("AGENTS.md") and twin.lower() not in map(str.lower, [*tree.files, *tree.links]):
            if tree.chance(0.3):
                _link(tree, twin, name)
            elif tree.chance(0.4):
                tree.files[twin] = tree.files[name] if tree.chance(0.5) else f"{twin}\n@AGENTS.md\n"
        elif tree.chance(0.06):
            target = f"{rng.choice(['shared', 'shared', '/elsewhere'])}/{number}.md"
            tree.files[target] = tree.files.pop(name)
            _link(tree, name, target)


def generate(rng: random.Random) -> cases.Case:
    tree = Tree(rng)
    deep = max(rng.sample(tree.folders, 3), key=len)
    folders = list(dict.fromkeys(folder for folder in tree.folders if deep.startswith(folder)))
    tree.launch = rng.choice(["", *folders])
    tree.paths = [(deep if tree.chance(0.9) else rng.choice(tree.folders)) + rng.choice(SOURCES)]
    folders = list(dict.fromkeys([*folders, rng.choice(tree.folders)]))

    _add_plain_files(tree, folders)
    for folder in folders:
        for place, suffix in ((".github/instructions/", ".instructions.md"), (".claude/rules/", ".md")):
            if tree.chance(0.4 if folder else 0.8):
                _add_rules(tree, folder + place, suffix, 3 if folder else 6)
    if tree.chance(0.25):
        _add_rules(tree, "~/.copilot/instructions/", ".instructions.md", 2)
    more: cases.Case = {}
    if tree.chance(0.15):
        _add_rules(tree, "/listed/", ".instructions.md", 3)
        _add_rules(tree, "/listed/.claude/rules/", ".md", 2)
        tree.files["/listed/AGENTS.md"] = tree.text("listed")
        more["env"] = {"COPILOT_CUSTOM_INSTRUCTIONS_DIRS": rng.choice(["$ROOT/listed", "$ROOT/none, $ROOT/listed/"])}
    _add_links(tree, folders)
    if tree.chance(0.1):
        more["git"] = []
    if tree.chance(0.15):
        more["add_dirs"] = ["."]
    return tree.case() | more
