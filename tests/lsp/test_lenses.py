"""Lenses, hovers and definitions, and what they keep private."""

import json

import pytest
from lsp.editor import position_of
from support import scoped

RULE = ".claude/rules/a.md"
SKILL = ".claude/skills/s/SKILL.md"
SOURCES = dict.fromkeys(["src/a.ts", "src/b.tsx", "src/c.gen.ts", "lib/d.ts", "lib/e.gen.ts", "f.c"], "")


def test_a_pattern_shows_its_files(repo, launch):
    repo.write(SOURCES)
    editor = launch().start()
    text = scoped("src/*.{ts,tsx}", "a.ts", "*.c, *.h", "!*.gen.ts")
    editor.type(RULE, text)
    assert editor.lenses(RULE, text) == [("src/*.{ts,tsx}", "2 files"), ("a.ts", "1 file"), ("*.c", "1 file"),
                                         ("*.h", "0 files"), ("!*.gen.ts", "takes out 1 file")]
    assert editor.hover(RULE, text, "{ts") == "2 files"
    assert {lens["command"]["command"] for lens in editor.ask("textDocument/codeLens", RULE)} == {""}


@pytest.mark.parametrize("name", [RULE, f"lib/{RULE}", SKILL])
def test_a_lone_pattern_counts_what_reach_lists(repo, launch, name):
    text = scoped("**/*.ts").replace("paths", "description: Does\npaths")
    repo.write(SOURCES | {name: text})
    count = len(repo.run("reach", name).stdout.splitlines())
    assert launch().start().lenses(name, text) == [("**/*.ts", f"{count} files")]


def test_a_heading_shows_the_tokens_that_show_gives(repo, launch):
    text = scoped("*.c", text="Start.\n\n<!--\n# No\n-->\n\n# One\n\nSome words.\n\n```\n# No\n```\n\nTwo\n---\nEnd.\n")
    repo.write(SOURCES | {RULE: text})
    _, one, two = (section["tokens"] for section in repo.show("f.c", "--sections")["layers"][0]["sections"])
    assert launch().start().lenses(RULE, text)[1:] == [("# One", f"{one} tokens"), ("Two", f"{two} tokens")]


def test_a_skill_has_lenses_and_a_readme_has_none(repo, launch):
    text = "---\ndescription: Does\n---\n# Steps\n\nDo it.\n"
    repo.write({SKILL: text, "README.md": text})
    editor = launch().start()
    assert [part for part, _ in editor.lenses(SKILL, text)] == ["# Steps"]
    assert editor.lenses("README.md", text) == []


def test_an_import_tells_its_cost_and_leads_to_its_file(repo, launch):
    text = "See @docs/a.md, `@docs/b.md`, @docs/c.mdx and @docs/gone.md\n"
    repo.write({"CLAUDE.md": text, "docs/a.md": "Some words, and @b.md\n", "docs/b.md": "More.\n", "docs/c.mdx": "C"})
    _, a, b = (layer["tokens"] for layer in repo.show("x")["layers"])
    editor = launch().start()
    assert editor.hover("CLAUDE.md", text, "docs/a") == (
        f"docs/a.md: {a} tokens, and {b} more in what it imports\nloads at launch")
    assert editor.hover("CLAUDE.md", text, "docs/b") is None
    assert "does not import .mdx files\nfix: rename" in editor.hover("CLAUDE.md", text, "docs/c")

    def definition(part):
        place = editor.ask("textDocument/definition", "CLAUDE.md", position=position_of(text, part))
        return place and place["uri"]

    assert [definition(part) for part in ("See", "docs/a", "docs/c", "docs/gone")] == [
        None, editor.uri("docs/a.md"), editor.uri("docs/c.mdx"), None]


def test_a_second_import_of_a_file_leads_there_too(repo, launch):
    text = "See @docs/a.md\n\nAgain: @docs/a.md\n"
    repo.write({"CLAUDE.md": text, "docs/a.md": "Words.\n"})
    place = launch().start().ask("textDocument/definition", "CLAUDE.md", position={"line": 2, "character": 9})
    assert place["uri"] == (repo / "docs/a.md").as_uri()


def test_nothing_private_is_sent(repo, launch):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1eF3hJ5"
    secret = "# hunter2\n\n@hunter2.md\n"
    text = f"See @.env and @../outside.txt and @{token}.md\n"
    repo.write({"CLAUDE.md": text, ".env": secret, "~/outside.txt": secret, "~/rule.md": scoped("./hunter2/**"),
                "~/settings.json": {"permissions": {"deny": ["Read($HOME/hunter2)"]}}})
    repo.link({RULE: repo / "~/rule.md", ".claude/settings.json": repo / "~/settings.json"})
    editor = launch().start()
    assert "private" in editor.hover("CLAUDE.md", text, "@.env")
    for part in ("@../outside", "@ghp"):
        assert editor.hover("CLAUDE.md", text, part)
    for name in (".env", "../outside.txt", RULE, ".claude/settings.json"):
        editor.ask("textDocument/codeLens", name)
        editor.hover(name, secret, "@hunter2")
        everything = {"range": {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}}
        assert editor.actions(name, everything) == []
    assert token not in json.dumps(editor.heard)
    editor.ask("ctxfs/context", "a.c")
    assert "secret-loaded" in editor.codes("CLAUDE.md")
    assert "hunter2" not in json.dumps(editor.heard)


@pytest.mark.parametrize("client, name", [("copilot", "AGENTS.md"), ("gemini", "GEMINI.md")])
def test_a_file_with_inlined_imports(repo, launch, client, name):
    text = "# Top\n\n@./a.md\n@./empty.md\n\n# Second\n\nText.\n"
    repo.write({name: text, "a.md": "One.\n\n# Inside\n\n@./b.md\n", "b.md": "More words.\n", "empty.md": ""})
    a, b = (repo.run("tokens", file).stdout.split()[0] for file in ("a.md", "b.md"))
    editor = launch("--client", client, "--project-only").start()
    assert [part for part, _ in editor.lenses(name, text)] == ["# Top", "# Second"]
    assert editor.hover(name, text, "a.md") == f"a.md: {a} tokens, and {b} more in what it imports\nloads at launch"
    assert editor.hover(name, text, "empty.md") == "empty.md: 0 tokens\nloads at launch"
