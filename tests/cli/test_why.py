import pytest
from support import scoped

CHAIN = {"CLAUDE.md": "@1.md", **{f"{n}.md": f"hop\n@{n + 1}.md" for n in range(1, 6)}}
SETTINGS = ".claude/settings.json"
RULE = ".claude/rules/r.md"
SKILL = ".claude/skills/s/SKILL.md"
AGENT = ".claude/agents/a.md"
AGENT_TEXT = "---\nname: a\ndescription: Helps.\n---\nHelp."
STYLE = ".claude/output-styles/terse.md"
COPY = ".github/instructions/c.instructions.md"

# name: files, layer, code, words of the fix, and what following the fix comes to
NOES = {
    "no match": ({RULE: scoped("lib/**")}, RULE, "no-match", "'/src/a.c'", {RULE: scoped("lib/**", "/src/a.c")}),
    "dead pattern": ({RULE: scoped("./src/**")}, RULE, "no-match", '"/src/**"', {RULE: scoped("/src/**")}),
    "another pattern is dead": ({RULE: scoped("./docs/**", "lib/**")}, RULE, "no-match", "'/src/a.c'", None),
    "negated": ({RULE: scoped("*.c", "!a.c")}, RULE, "no-match", "remove", {RULE: scoped("*.c")}),
    "other folder": (
        {"lib/CLAUDE.md": "x"},
        "lib/CLAUDE.md",
        "other-folder",
        "@lib/CLAUDE.md",
        {"CLAUDE.md": "@lib/CLAUDE.md"},
    ),
    "imported elsewhere": (
        {"lib/CLAUDE.md": "@../x.md", "x.md": "x"},
        "x.md",
        "other-folder",
        "@x.md",
        {"CLAUDE.md": "@x.md"},
    ),
    "extension": ({".claude/rules/r.mdc": "x"}, ".claude/rules/r.mdc", "extension", ".md", None),
    "letter case": ({"src/claude.md": "x"}, "src/claude.md", "wrong-name", "src/CLAUDE.md", None),
    "any file": (
        {"my docs/x.md": "x"},
        "my docs/x.md",
        "not-an-instruction-file",
        "@my\\ docs/x.md",
        {"CLAUDE.md": "@my\\ docs/x.md"},
    ),
    "scoped skill": ({SKILL: scoped("lib/**")}, SKILL, "no-match", "'/src/a.c'", {SKILL: scoped("/src/a.c")}),
    "hidden skill": ({SKILL: "---\ndisable-model-invocation: true\n---\nx"}, SKILL, "hidden", "change", {SKILL: "x"}),
    "nested skill": ({f"lib/{SKILL}": "x"}, f"lib/{SKILL}", "other-folder", ".claude/skills", None),
    "shared skill": ({".agents/skills/s/SKILL.md": "x"}, ".agents/skills/s/SKILL.md", "not-a-layer", "link", None),
    "part of a skill": (
        {SKILL: "x", ".claude/skills/s/more.md": "y"},
        ".claude/skills/s/more.md",
        "not-a-layer",
        "SKILL.md",
        None,
    ),
    "broken agent": ({AGENT: "---\nname: a\n---\nx"}, AGENT, "void", "correct", {AGENT: AGENT_TEXT}),
    "style": ({STYLE: "x"}, STYLE, "not-chosen", "outputStyle", {SETTINGS: {"outputStyle": "terse"}}),
    "nested settings": ({f"lib/{SETTINGS}": {"model": "opus"}}, f"lib/{SETTINGS}", "other-launch", "in lib", None),
    "editor's settings": ({".vscode/settings.json": {}}, ".vscode/settings.json", "not-read", SETTINGS, None),
    "other memory": ({"notes/MEMORY.md": "x"}, "notes/MEMORY.md", "other-memory", "autoMemoryDirectory", None),
    "copy": (
        {RULE: scoped("*.c", text="Be brief.\nTest it."), COPY: "---\napplyTo: '*.c'\n---\n# C\nBe brief.\nTest it."},
        COPY,
        "copy",
        f"none is needed: ask about {RULE}",
        None,
    ),
    "excluded": (
        {RULE: "x", SETTINGS: {"claudeMdExcludes": ["**/r.md"]}},
        RULE,
        "excluded",
        f"{SETTINGS}:3",
        {SETTINGS: {}},
    ),
    "denied": (
        {RULE: "x", SETTINGS: {"permissions": {"deny": ["Read(r.md)"]}}},
        RULE,
        "denied",
        "Read(r.md)",
        {SETTINGS: {}},
    ),
    "path denied": (
        {RULE: scoped("*.c"), SETTINGS: {"permissions": {"deny": ["Read(a.c)"]}}},
        RULE,
        "access-denied",
        "Read(a.c)",
        {SETTINGS: {}},
    ),
    "shadowed": (
        {"CLAUDE.md": "c", "src/AGENTS.md": "a"},
        "src/AGENTS.md",
        "shadowed",
        "@AGENTS.md in src/CLAUDE.md",
        {"src/CLAUDE.md": "@AGENTS.md"},
    ),
    "too deep": (CHAIN, "5.md", "too-deep", "nearer", {"CLAUDE.md": "@5.md"}),
    "external": ({"CLAUDE.md": "@~/x.md", "~/x.md": "x"}, "../x.md", "external", "approve", None),
    "outside": ({"~/other/CLAUDE.md": "x"}, "../other/CLAUDE.md", "outside-launch-folder", "--add-dir", None),
    "punctuation": (
        {"CLAUDE.md": "See @a.json.", "a.json": "{}"},
        "a.json",
        "not-an-import",
        "@a.json",
        {"CLAUDE.md": "See @a.json ."},
    ),
    "empty": ({RULE: "<!-- later -->\n"}, RULE, "empty", "text", {RULE: "x"}),
}


@pytest.mark.parametrize(("files", "layer", "code", "fix", "fixed"), NOES.values(), ids=NOES)
def test_a_no_has_its_cause_and_a_fix_that_works(repo, files, layer, code, fix, fixed):
    repo.write({"src/a.c": "", **files})
    (verdict,) = repo.json_lines("why", "src/a.c", layer, status=1)
    assert (verdict["loads"], verdict["code"]) == ("never", code) and fix in verdict["fix"]
    assert verdict["reason"] in repo.run("why", "src/a.c", layer, status=1).stdout
    if fixed:
        repo.write(fixed)
        repo.run("why", "src/a.c", layer, status=0)


def test_a_yes_has_the_deciding_line_and_pattern(repo):
    repo.write({RULE: scoped("lib/**", "src/*.{c,h}"), "src/a.c": ""})
    (verdict,) = repo.json_lines("why", "src/a.c", RULE)
    assert (verdict["loads"], verdict["line"], verdict["pattern"]) == ("access", 4, "src/*.{c,h}")
    assert "fix" not in verdict and f"{RULE}:4" in repo.run("why", "src/a.c", RULE).stdout


@pytest.mark.parametrize(
    ("file", "text", "options", "loads", "reason"),
    [
        (SKILL, "Helps.", [], "launch", "a line in the listing of skills"),
        (SKILL, scoped("*.c"), [], "access", "line 3 matches: *.c"),
        (f"src/{SKILL}", "Helps.", [], "access", "a line in the listing of skills"),
        (".claude/commands/c.md", "Helps.", [], "launch", "when the command is used"),
        (AGENT, AGENT_TEXT, [], "launch", "in the listing of agents"),
        (AGENT, AGENT_TEXT, ["--agent", "a"], "launch", "the prompt of the agent"),
        (SETTINGS, {}, [], "launch", "among the project settings"),
        (SETTINGS, {"permissions": {"deny": ["Edit(*.c)"]}}, [], "launch", "to deny, by Edit(*.c)"),
        (RULE, scoped("**"), [], "launch", "whose paths take every file"),
    ],
)
def test_a_yes_says_what_the_file_is_to_the_client(repo, file, text, options, loads, reason):
    repo.write({file: text, "src/a.c": ""})
    (verdict,) = repo.json_lines("why", "src/a.c", file, *options)
    assert verdict["loads"] == loads and reason in verdict["reason"] and "fix" not in verdict


def test_an_import_has_its_chain(repo):
    repo.write(CHAIN)
    assert "CLAUDE.md:1 -> 1.md:2 -> 2.md:2 -> 3.md\n" in repo.run("why", "a.c", "3.md").stdout


def test_a_linked_rule_answers_to_both_names(repo):
    repo.write({"shared/r.md": scoped("*.c"), "a.c": "", "b.h": ""})
    repo.link({".claude/rules": "../shared"})
    assert repo.run("reach", "shared/r.md").stdout == repo.run("reach", RULE).stdout == "a.c\n"


def test_reach_covers_what_git_tracks_or_would_add(repo):
    repo.write({RULE: scoped("*.c"), "b.c": "", "build/x.c": "", ".gitignore": "build/\n"})
    repo.commit()
    repo.write({"a.c": "", "odd\n.c": ""})
    assert repo.run("reach", RULE).stdout == 'a.c\nb.c\n"odd\\n.c"\n'
    assert repo.run("reach", "-z", RULE).stdout == "a.c\0b.c\0odd\n.c\0"
    assert repo.run("reach", ".gitignore", status=1).stdout == ""


def test_brackets_are_named_as_the_cause(repo):
    repo.write({RULE: scoped("lib/**", "app/[id]/**"), "app/[id]/page.tsx": ""})
    (verdict,) = repo.json_lines("why", "app/[id]/page.tsx", RULE, status=1)
    assert (verdict["line"], verdict["fix"]) == (4, "write 'app/\\[id]/**'")
