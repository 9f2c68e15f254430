"""Copilot CLI in each command. What it loads is held to the recordings by test_conformance.py."""

import json
import re
import unicodedata
from pathlib import Path

import pytest
from support import scoped, unwrapped

COPILOT = ("--client", "copilot")
OWN = ".github/copilot-instructions.md"
RULE = ".github/instructions/r.instructions.md"
SHARED = ".claude/rules/r.md"
SOURCES = {name: "" for name in ("src/a.ts", "src/db/b.ts", "lib/src/c.ts", "lib/Audit.py", "app/[id]/page.tsx")}
LONG = "".join(f"Rule number {number} is kept by all.\n" for number in range(20))


def rule(front_matter, text="A rule.\n"):
    return f"---\n{front_matter}\n---\n{text}"


def set_up(repo, files):
    """A Path is a link to that target."""
    repo.write(SOURCES | {name: text for name, text in files.items() if not isinstance(text, Path)})
    repo.link({name: target for name, target in files.items() if isinstance(target, Path)})


def edit(repo, name, old, new):
    text = (repo / name).read_text()
    assert old in text
    (repo / name).write_text(text.replace(old, new))


def findings(repo, *words):
    return repo.json_lines("check", *words, status=None)


def reach(repo, layer, *words):
    return set(repo.run("reach", layer, *words, status=None).stdout.splitlines()) & set(SOURCES)


def why(repo, path, layer, *words):
    return repo.json_lines("why", *COPILOT, path, layer, *words, status=None)[0]


def pattern_in(fix):
    return re.search(r"'[^ ]+'", fix)[0]


@pytest.mark.parametrize(
    ("files", "layer", "words"),
    [
        ({".claude/CLAUDE.md": "x"}, ".claude/CLAUDE.md", "not read at launch"),
        ({"CLAUDE.local.md": "x"}, "CLAUDE.local.md", "no instruction file of Copilot CLI"),
        ({"copilot-instructions.md": "x"}, "copilot-instructions.md", "no file of this name in this place"),
        ({"AGENTS.md": "x", "agents.md": "y"}, "agents.md", "no file of this name in this place"),
        ({"AGENTS.md": "x", "CLAUDE.md": "x"}, "CLAUDE.md", "loaded already, as AGENTS.md"),
        ({"lib/AGENTS.md": "x"}, "lib/AGENTS.md", "only for paths in lib/"),
        ({"lib/AGENTS.md": "@n.md", "lib/n.md": "x"}, "lib/n.md", "only for paths in lib/"),
        ({"src/AGENTS.md": " \n"}, "src/AGENTS.md", "white space"),
        ({"~/x.md": "x", "src/AGENTS.md": Path("../../x.md")}, "src/AGENTS.md", "not followed out of"),
        ({".github/instructions/r.md": "x"}, ".github/instructions/r.md", "must end in .instructions.md"),
        ({".claude/rules/.r.md": "x"}, ".claude/rules/.r.md", "starts with a dot"),
        ({"d/r.md": "x", ".claude/rules/d": Path("../../d")}, ".claude/rules/d/r.md", "link to a folder"),
        ({RULE: rule("excludeAgent: [coding-agent]")}, RULE, "excludeAgent"),
        ({"GEMINI.md": "@n.md", "n.md": "x"}, "n.md", "nothing is imported in"),
        ({"AGENTS.md": "@LICENSE", "LICENSE": "x"}, "LICENSE", "without a dot or a slash"),
        ({"AGENTS.md": "@~/x.md", "~/x.md": "x"}, "../x.md", "starts with ~"),
        ({"AGENTS.md": "@../x.md", "~/x.md": "x"}, "../x.md", "outside the repository"),
        ({"AGENTS.md": "@n.md", "n.md": b"\xff"}, "n.md", "not valid UTF-8"),
        ({"AGENTS.md": "@n.md", "n.md": "x" * (512 * 1024 + 1)}, "n.md", "512 KiB"),
        ({"AGENTS.md": "@0.md"} | {f"{n}.md": f"@{n + 1}.md" for n in range(9)}, "8.md", "more than 8 imports"),
        ({"AGENTS.md": " ".join(f"@{n}.md" for n in range(65))} | {f"{n}.md": "x" for n in range(65)}, "64.md", "64"),
        ({"AGENTS.md": "@a " * 20001}, "AGENTS.md", "over 20000 words"),
    ],
)
def test_why_gives_the_reason(repo, files, layer, words):
    set_up(repo, files)
    verdict = why(repo, "src/a.ts", layer)
    assert verdict["loads"] == "never" and words in verdict["reason"] and verdict["fix"]
    assert "Claude Code" not in verdict["reason"] + verdict["fix"]


def test_why_knows_new_files_and_the_folders_between(repo):
    set_up(repo, {"src/AGENTS.md": "x", "src/" + SHARED: "y"})
    assert "not there yet" in why(repo, "src/new.ts", "src/AGENTS.md")["reason"]
    assert "launch in src" in why(repo, "src/db/b.ts", "src/" + SHARED, "--from", "src/db")["fix"]
    assert why(repo, "src/db/b.ts", "src/" + SHARED, "--from", "src")["loads"] == "launch"


@pytest.mark.parametrize(
    ("name", "pattern", "path"),
    [
        (RULE, "src/", "src/a.ts"),
        (RULE, "/src/**", "src/a.ts"),
        (RULE, "app/[id]/*", "app/[id]/page.tsx"),
        (RULE, "src\\db\\b.ts", "src/db/b.ts"),
        ("src/" + RULE, "db/**", "src/db/b.ts"),
    ],
)
def test_a_dead_pattern_is_rewritten_by_why_and_check_alike(repo, name, pattern, path):
    set_up(repo, {name: rule(f"applyTo: '{pattern}'")})
    (finding,) = findings(repo, *COPILOT)
    assert (finding["code"], finding["line"], finding["fix"]) == ("pattern-dead", 2, why(repo, path, name)["fix"])
    edit(repo, name, f"'{pattern}'", pattern_in(finding["fix"]))
    assert why(repo, path, name)["loads"] == "access" and findings(repo, *COPILOT) == []


def test_the_pattern_that_why_offers_matches(repo):
    set_up(repo, {RULE: rule("applyTo: ['*.py']")})
    edit(repo, RULE, "]", ", " + pattern_in(why(repo, "app/[id]/page.tsx", RULE)["fix"]) + "]")
    assert reach(repo, RULE, *COPILOT) == {"app/[id]/page.tsx", "lib/Audit.py"}


def test_an_inlined_file_is_found_by_why_reach_and_grep(repo):
    set_up(repo, {"src/AGENTS.md": "See @../n.md", "n.md": "One\nif a < b\n"})
    verdict = why(repo, "src/a.ts", "n.md")
    assert (verdict["loads"], verdict["reason"]) == ("access", "imported at src/AGENTS.md:1")
    assert reach(repo, "n.md", *COPILOT) == {"src/a.ts", "src/db/b.ts"}
    (line,) = repo.json_lines("grep", *COPILOT, "a < b")
    assert (repo.name_of(line["file"]), line["line"]) == ("n.md", 2)


def test_project_only_leaves_out_the_users_and_ignored_files(repo):
    set_up(repo, {"~/.copilot/copilot-instructions.md": "u", "more/m.instructions.md": "m", "AGENTS.md": "a @mine.md",
                  "mine.md": "Mine.", "src/AGENTS.md": "s", ".gitignore": "mine.md\nsrc/AGENTS.md\n"})
    repo.env["COPILOT_CUSTOM_INSTRUCTIONS_DIRS"] = "more"
    assert len(repo.layers("src/a.ts", *COPILOT)) == 4
    assert [layer["content"] for layer in repo.show("src/a.ts", *COPILOT, "--project-only")["layers"]] == ["a @mine.md"]


def test_baselines_diffs_and_the_log_use_its_dialect(repo):
    set_up(repo, {RULE: rule("applyTo: src/**"), "AGENTS.md": "@n.md", "n.md": "Short.", "GEMINI.md": ""})
    repo.commit()
    repo.run("budget", *COPILOT, "--baseline", "../base", "--update")
    assert "lib/src" not in (repo / "~/base").read_text()
    repo.run("budget", *COPILOT, "--baseline", "../base")
    edit(repo, RULE, "src/**", "'**/src/**'")
    repo.run("budget", *COPILOT, "--baseline", "../base", status=1)
    rows = {repo.name_of(row["file"]): row for row in repo.json_lines("diff", *COPILOT, "--layers", status=None)}
    assert (rows[RULE]["gained"], rows[RULE]["lost"]) == (1, 0) and "<index>" in rows
    repo.commit()
    repo.write({"n.md": LONG, "lib/agents.md": "New."})
    repo.commit()
    newest = repo.json_lines("log", *COPILOT)[0]
    assert {repo.name_of(layer["file"]) for layer in newest["layers"]} == {"AGENTS.md", "lib/agents.md"}
    assert newest["launch_after"] == repo.show("a.c", *COPILOT, "--project-only")["tokens"]["launch"]


def test_a_baseline_holds_in_a_clone_at_another_path(repo):
    set_up(repo, {"AGENTS.md": "@n.md @n.md", "n.md": "Note.", "src/AGENTS.md": "@../n.md"})
    repo.commit()
    repo.git("clone", "-q", ".", "../a clone & far/deeper/below/home")
    for name, folder in (("one", "."), ("other", "~/a clone & far/deeper/below/home")):
        repo.run("budget", *COPILOT, "--baseline", repo / f"~/{name}", "--update", cwd=folder)
    assert (repo / "~/one").read_text() == (repo / "~/other").read_text()


def test_diff_follows_the_paragraphs_of_an_inlined_file(repo):
    set_up(repo, {RULE: rule("applyTo: src/**"), "AGENTS.md": "@n.md", "n.md": "This one stays.\n\nThis is lost.\n"})
    repo.commit()
    repo.write({"n.md": "This one stays.\n"})
    rows = {repo.name_of(row["file"]): row for row in repo.json_lines("diff", *COPILOT, "--layers", status=1)}
    dropped = {name: [gone["line"] for gone in row["dropped"]] for name, row in rows.items()}
    assert dropped == {"AGENTS.md": [], "n.md": [3]}


def test_front_matter_is_no_heading(repo):
    set_up(repo, {RULE: rule('applyTo: "*.ts"', "# Title\nText.\n")})
    sections = repo.show("src/a.ts", *COPILOT, "--sections")["layers"][-1]["sections"]
    assert [(section["line"], section["heading"]) for section in sections] == [(1, None), (4, "Title")]


@pytest.mark.parametrize(
    "files",
    [
        {OWN: "@../n.md", "n.md": "@.env", ".env": "KEY=hunter2"},
        {"src/AGENTS.md": "@../.env", ".env": "KEY=hunter2"},
        {"AGENTS.md": "@.copilot/config.json", ".copilot/config.json": "hunter2"},
        {RULE: Path("../../../x.yaml"), "~/x.yaml": rule("applyTo: '*.ts,hunter2'\ndescription: hunter2")},
        {"AGENTS.md": Path("../.copilot/mcp-config.json"), "~/.copilot/mcp-config.json": "hunter2"},
    ],
)
def test_withheld_text_stays_withheld(repo, files):
    set_up(repo, files)
    assert "hunter2" in repo.run("show", *COPILOT, "--reveal", "src/a.ts").stdout
    assert "Copilot CLI would send" in unwrapped(repo.run("show", *COPILOT, "src/a.ts").stdout)
    for words in (["show", "src/a.ts"], ["show", "--json", "src/a.ts"], ["show", "--sections", "lib/Audit.py"],
                  ["grep", "hunt"], ["check"], ["budget", "--format", "html"], ["why", "lib/Audit.py", min(files)]):
        done = repo.run(*words, *COPILOT, status=None)
        assert done.returncode < 2 and "hunter2" not in done.stdout + done.stderr, words
    assert {finding["code"] for finding in findings(repo, *COPILOT)} & {"secret-loaded", "link-outside"}


@pytest.mark.parametrize(("name", "is_secret"), [
    (".copilot/config.json", True), ("my-copilot/mcp-config.json", True), (".copilot/session-state/a/plan.md", True),
    (".copilot/instructions/a.md", False), (".github/copilot/settings.json", False), ("copilot/session-list.ts", False),
])
def test_its_private_files_are_secrets_for_claude_code_too(repo, name, is_secret):
    repo.write({name: "hunter2", "CLAUDE.md": f"@{name}"})
    assert ("hunter2" not in repo.run("show", "a.c").stdout) == is_secret


@pytest.mark.parametrize("folder", ["", "src/"])
def test_an_import_of_agents_md_comes_twice(repo, folder):
    set_up(repo, {"CLAUDE.md": "Top.", folder + "AGENTS.md": LONG + "@n.md", folder + "n.md": "More."})
    repo.write({folder + "CLAUDE.md": "Hi.\n@AGENTS.md"})
    assert findings(repo) == []
    repo.write({OWN: "Own."})
    (finding,) = findings(repo)
    assert (finding["code"], finding["line"], repo.name_of(finding["file"])) == ("text-twice", 2, folder + "CLAUDE.md")
    assert finding["tokens"] == int(repo.run("tokens", folder + "AGENTS.md").stdout.split()[0])

    for_claude = repo.layers("src/a.ts")
    edit(repo, folder + "CLAUDE.md", "@AGENTS.md", "@AGENTS.md" + re.search(r"#\S+", finding["fix"])[0])
    assert findings(repo) == [] and repo.layers("src/a.ts") == for_claude
    assert json.dumps(repo.show("src/a.ts", *COPILOT)).count("Rule number 7 ") == 1


def test_a_rule_in_both_folders_comes_twice(repo):
    set_up(repo, {SHARED: scoped("**/*.ts", text=LONG), RULE: rule("applyTo: src/**", "Generated.\n" + LONG)})
    (finding,) = findings(repo)
    assert (finding["code"], repo.name_of(finding["file"])) == ("text-twice", SHARED)
    assert finding["tokens"] > 100 and "such as lib/src/c.ts" in finding["fix"]

    for_claude = repo.show("src/a.ts")["tokens"]["total"]
    edit(repo, SHARED, "paths:", re.search('"(.*?)"', finding["fix"])[1] + "\npaths:")
    assert findings(repo) == [] and repo.show("src/a.ts")["tokens"]["total"] == for_claude
    assert repo.layers("src/a.ts", *COPILOT) == ["<index>", RULE]


@pytest.mark.parametrize(
    ("name", "pattern"),
    [(SHARED, "src/"), (SHARED, "/src/**"), (SHARED, "src/**"), (SHARED, "src/*"), (SHARED, "src/db"),
     (SHARED, "**/*audit*"), (SHARED, "src/*b*"), (SHARED, "./src/**"), ("src/" + SHARED, "db/*.ts")],
)
def test_a_pattern_with_two_meanings_is_rewritten_for_both(repo, name, pattern):
    set_up(repo, {OWN: "Own.", name: rule(f"paths: '{pattern}'")})
    (finding,) = [one for one in findings(repo) if one["code"] == "pattern-differs"]
    before = [reach(repo, name), reach(repo, name, *COPILOT)]
    assert any(path in finding["message"] for path in before[0] ^ before[1])
    edit(repo, name, f"'{pattern}'", pattern_in(finding["fix"]))
    assert reach(repo, name) == reach(repo, name, *COPILOT) in before
    assert findings(repo, *COPILOT) == []


def test_a_part_of_an_item_with_commas_is_not_rewritten(repo):
    set_up(repo, {OWN: "Own.", SHARED: scoped("src/**, app/**")})
    fixes = [one["fix"] for one in findings(repo, *COPILOT)]
    assert fixes and all("one to an item" in fix for fix in fixes)


def test_rules_with_the_same_pattern_each_get_advice_for_their_folder(repo):
    names = [SHARED, ".claude/rules/s.md", "lib/" + SHARED]
    set_up(repo, {OWN: "Own."} | {name: scoped("src/**", text=name) for name in names})
    fixes = {repo.name_of(one["file"]): one["fix"] for one in findings(repo, *COPILOT)}
    assert fixes[names[0]] == fixes[names[1]] != fixes[names[2]]
    assert "'**/src/**'" in fixes[SHARED]


def test_claude_codes_advice_suits_copilot_where_that_is_used(repo):
    set_up(repo, {OWN: "Own.", "CLAUDE.md": "For Claude.", SHARED: scoped("src/**")})
    (finding,) = [one for one in findings(repo) if one["code"] == "pattern-too-wide"]
    edit(repo, SHARED, '"src/**"', re.findall('".*?"', finding["fix"])[1])
    assert findings(repo) == []


@pytest.mark.parametrize(
    ("code", "files", "old", "new"),
    [
        ("pattern-differs", {SHARED: rule("globs: **/*.py\npaths:\n  - '*.py'")}, "**/*.py", "'**/*.py'"),
        ("pattern-differs", {SHARED: scoped("*.ts", "!b.ts")}, "paths:", "applyTo: '*.ts'\npaths:"),
        ("pattern-misread", {RULE: rule("applyTo: 'src/**,!src/db/**'")}, ",!src/db/**", ""),
        ("front-matter-broken", {RULE: rule("applyTo:\n  - **/*.ts")}, "**/*.ts", "'**/*.ts'"),
        ("front-matter-broken", {RULE: "---\napplyTo: '*.ts'\nText"}, "Text", "---\nText"),
        ("front-matter-misplaced", {RULE: "\n" + rule("applyTo: '*.ts'")}, "\n---\napp", "---\napp"),
        ("front-matter-foreign", {RULE: rule("applyto: '*.ts'")}, "applyto", "applyTo"),
        ("rule-unmatched", {RULE: rule("applyTo: source/**")}, "source", "src"),
        ("rule-idle", {RULE: rule("applyTo: '*.go'")}, ".go", ".py"),
        ("import-missing", {OWN: "@docs/a.md", "docs/a.md": "A."}, "@", "@../"),
        ("text-twice", {OWN: "Own. @../AGENTS.md", "AGENTS.md": "All."}, "@../AGENTS.md", ""),
        ("text-twice", {OWN: "Own.\n" + LONG, "AGENTS.md": LONG}, LONG, ""),
        ("secret-loaded", {OWN: "@../.env", ".env": "x"}, "@", ""),
    ],
)
def test_a_mistake_is_found_and_its_fix_works(repo, code, files, old, new):
    set_up(repo, files)
    name = next(iter(files))
    assert [(one["code"], repo.name_of(one["file"])) for one in findings(repo, *COPILOT)] == [(code, name)]
    edit(repo, name, old, new)
    assert findings(repo, *COPILOT) == []


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("file-encoding", {OWN: "Own.".encode("utf-16")}),
        ("file-encoding", {RULE: rule("applyTo: '*.ts'", "Café").encode("latin-1")}),
        ("import-refused", {OWN: "@a.md @a.png", ".github/a.md": b"Caf\xe9", ".github/a.png": b"\x89PNG"}),
        ("import-refused", {OWN: "@a.md", ".github/a.md": "word " * 10**6}),
    ],
)
def test_a_file_that_is_garbled_or_cannot_be_imported_is_found(repo, code, files):
    set_up(repo, files)
    assert [(one["code"], repo.name_of(one["file"])) for one in findings(repo, *COPILOT)] == [(code, next(iter(files)))]


def test_a_rule_with_the_wrong_suffix_is_found(repo):
    set_up(repo, {".github/instructions/r.md": "A rule.", "CLAUDE.md": "For Claude."})
    assert [finding["code"] for finding in findings(repo)] == ["rule-extension"]
    (repo / ".github/instructions/r.md").rename(repo / RULE)
    assert findings(repo) == [] and RULE in repo.layers("src/a.ts", *COPILOT)


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": LONG, "CLAUDE.md": Path("AGENTS.md"), "src/AGENTS.md": "S.", "src/CLAUDE.md": Path("AGENTS.md")},
        {SHARED: scoped("**/*.ts", text=LONG), RULE: Path("../../" + SHARED)},
        {SHARED: scoped("**/*.py", text=LONG), RULE: rule("applyTo: '*.ts'", LONG)},
        {SHARED: scoped("*.tsx", "/lib/Audit.py", "gone/").replace("paths:", "applyTo: '*.tsx'\npaths:")},
        {SHARED: scoped("**/*.sol"), "out/a.sol/a.json": "", "a.sol": ""},
        {RULE: rule("applyTo: '*.ts,*.go,gone/**'", "See more.md."), ".github/instructions/more.md": "More."},
        {".github/instructions/README.md": "About.", ".github/instructions/a.prompt.md": "Do."},
        {RULE: rule("applyTo: dist/**"), ".gitignore": "dist/\n"},
        {RULE: "\n" + rule("applyTo: '**'"), OWN: "Ask @alice about @types/node."},
    ],
)
def test_a_sound_set_up_raises_nothing(repo, files):
    set_up(repo, files)
    assert findings(repo, *COPILOT) == []


def test_korean_is_sent_in_normal_form_with_every_letter(repo):
    text = " ".join(f"{start}{chr(jamo)}" for start in ("\u1112", "\uac00") for jamo in range(0x1100, 0x1200))
    repo.write({"AGENTS.md": text})
    [layer] = repo.show("a.c", *COPILOT)["layers"]
    assert layer["content"] == unicodedata.normalize("NFC", text)


def test_hostile_text_is_answered(repo):
    repo.write({"AGENTS.md": "a" + "\u0301\u0323" * 100_000, "CLAUDE.md": "@," * 10**6 + "x"})
    repo.write({"GEMINI.md": "`" * 10**6})
    assert repo.layers("a.c", *COPILOT) == ["AGENTS.md", "CLAUDE.md", "GEMINI.md"]
