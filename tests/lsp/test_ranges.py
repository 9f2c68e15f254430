"""Each finding is that of `check`, on the very text that it is about, however the file is saved and named."""

import re
import shutil
from urllib.parse import quote

import pytest
from finding_cases import AGENT, CODES, RULE, SETTINGS, SKILL, agent, excludes, hooks, paths, permissions, rule, set_up
from lsp.editor import covered, edited, position_of
from support import scoped

SEVERITIES = {"error": 1, "warning": 2, "note": 3}


@pytest.mark.parametrize("code", CODES)
def test_each_code_is_reported_as_by_check(repo, launch, code):
    set_up(repo, CODES[code][0])
    (finding,) = repo.json_lines("check", status=None)
    ((uri, params),) = launch().start().published.items()
    (diagnostic,) = params["diagnostics"]
    assert uri == (repo.path / finding["file"]).as_uri()
    assert (diagnostic["code"], diagnostic["severity"]) == (code, SEVERITIES[finding["severity"]])
    assert diagnostic["range"]["start"]["line"] + 1 == finding["line"]
    message, fix = diagnostic["message"].split("\nfix: ")
    assert message == finding["message"]
    assert finding["fix"].startswith(fix)  # What it would do is told with the quick fix.


@pytest.mark.parametrize(("name", "files", "part"), [
    (RULE, rule('paths: ["*.ts", "./lib/*.ts", app/**]'), "./lib/*.ts"),
    (RULE, rule('paths: "*.ts, ./lib/*.ts"'), "./lib/*.ts"),
    (RULE, paths("src/**", "!src/gen/**"), "!src/gen/**"),
    (RULE, paths("gone/**"), "gone/**"),
    (RULE, rule("globs: src/**"), "globs"),
    (RULE, rule("paths: \u201csrc/**\u201d"), "\u201c"),
    ("CLAUDE.md", {"CLAUDE.md": "See @lib/b.ts and @docs/gone.md too.\n"}, "@docs/gone.md"),
    ("CLAUDE.md", {"CLAUDE.md": "See [it](docs/gone.md) too.\n"}, "docs/gone.md"),
    ("CLAUDE.md", {"CLAUDE.md": "Do `npm run tset` now.\n", "package.json": {"scripts": {"test": ""}}}, "npm run tset"),
    ("CLAUDE.md", {"CLAUDE.md": scoped("*.ts")}, "paths"),
    (SETTINGS, excludes("lib/CLAUDE.md"), '"lib/CLAUDE.md"'),
    (SETTINGS, {SETTINGS: '{"permissions": {"deny": ["Read(a)", "Read($HOME/a)"]}}'}, '"Read($HOME/a)"'),
    (SETTINGS, permissions(allow=["Bash(ls)"], deny=["Bash"]), '"Bash(ls)"'),
    (SETTINGS, {SETTINGS: {"mcpServers": {"a": {"command": "a"}}}}, '"mcpServers"'),
    (SETTINGS, hooks("Edit", event="postToolUse"), '"postToolUse"'),
    (SETTINGS, {SETTINGS: '{\n  "a": 1,,\n}'}, '"a": 1,,'),
    (AGENT, agent("tools: Read, Grpe, Bash"), "Grpe"),
    (SKILL, {SKILL: "---\ndescription: Does\nallowed_tools: Read\n---\nA skill.\n"}, "allowed_tools"),
])
def test_a_finding_covers_what_is_wrong(repo, launch, name, files, part):
    set_up(repo, files)
    (diagnostic,) = launch().start().diagnostics(name)
    assert covered((repo / name).read_text(), diagnostic) == part


TEXT = "# 항상 😀\n\nOne.\n\n## Two\n\n𝒜 é 😀😀 @docs/STYLE.md 😀 and @docs/other.md\n"
SAVED = {"docs/style.md": "Style.\n", "docs/other.md": "Other.\n"}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("bom", ["none", "hidden", "shown"])
@pytest.mark.parametrize("text", [TEXT, TEXT.split("Two\n\n")[1]], ids=["later-line", "first-line"])
def test_positions_are_in_utf_16(repo, launch, line_end, bom, text):
    text = ("\ufeff" if bom == "shown" else "") + text.replace("\n", line_end)
    repo.write(SAVED | {"CLAUDE.md": ("\ufeff" if bom == "hidden" else "") + text})
    editor = launch().start()
    (closed,) = editor.diagnostics("CLAUDE.md")
    assert covered(text.removeprefix("\ufeff"), closed) == "@docs/STYLE.md"

    (diagnostic,) = editor.type("CLAUDE.md", text)
    assert covered(text, diagnostic) == "@docs/STYLE.md"
    (action,) = editor.actions("CLAUDE.md", diagnostic)
    assert edited(text, action["edit"]["changes"][editor.uri("CLAUDE.md")]) == text.replace("STYLE", "style")
    assert editor.hover("CLAUDE.md", text, "@docs/other").startswith("docs/other.md: ")
    assert editor.hover("CLAUDE.md", text, "and @") is None
    if bom == "none":
        assert [part for part, _ in editor.lenses("CLAUDE.md", text)] == re.findall(r"#+ [^\r\n]+", text)


def test_a_byte_order_mark_that_the_editor_hides_still_counts(repo, launch):
    text = "<!-- For people. -->\n\nText.\n"
    repo.write({"CLAUDE.md": "\ufeff" + text})
    editor = launch().start()
    assert [diagnostic["code"] for diagnostic in editor.type("CLAUDE.md", text + "More.\n")] == ["file-encoding"]
    repo.write({"CLAUDE.md": text + "More.\n"})
    editor.notify("textDocument/didSave", {"textDocument": {"uri": editor.uri("CLAUDE.md")}})
    editor.await_codes("CLAUDE.md")


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_file_that_is_not_utf_8_is_judged_by_its_bytes(repo, launch, encoding):
    saved = b"Caf\xe9\xa9 \xf0\x9f\x98\x80 \xff\xff @docs/gone.md \xe9\n"
    repo.write({"CLAUDE.md": saved})
    editor = launch().start()
    text = saved.decode(encoding, "replace")
    diagnostics = {diagnostic["code"]: diagnostic for diagnostic in editor.type("CLAUDE.md", text)}
    assert sorted(diagnostics) == ["file-encoding", "import-missing"]
    assert covered(text, diagnostics["import-missing"]) == "@docs/gone.md"
    assert editor.hover("CLAUDE.md", text, "@docs").startswith("docs/gone.md does not load")


def test_a_change_may_have_a_range(repo, launch):
    editor = launch().start()
    text = "😀\r\n😀 @docs/gone.md\n"
    editor.type("CLAUDE.md", text)
    change = {"range": {"start": position_of(text, "gone"), "end": position_of(text, ".md")}, "text": "lost"}
    editor.notify("textDocument/didChange",
                  {"textDocument": {"uri": editor.uri("CLAUDE.md"), "version": 2}, "contentChanges": [change]})
    editor.hear_until(lambda: "docs/lost.md" in editor.diagnostics("CLAUDE.md")[0]["message"])


@pytest.mark.parametrize("folder", ["a b", "100%20 #?", "항상 é😀", "[a]+b;c", "\udcff"])
def test_names_of_any_kind(repo, launch, folder):
    name = f"{folder}/CLAUDE.md"
    repo.write({name: "See @docs/gone.md\n"})
    editor = launch().start()
    (uri,) = editor.published
    assert editor.diagnostics(name) or re.fullmatch(r"[\w%/:.+;-]+", uri, re.ASCII)

    # An open file goes by the editor's own spelling.
    own = "file://localhost" + quote(bytes(repo / name)).replace("CLAUDE", "%43%4cAUDE")
    editor.notify("textDocument/didOpen", {"textDocument": {"uri": own, "version": 1, "text": "See @docs/lost.md\n"}})
    editor.hear_until(lambda: own in editor.published)
    assert "docs/lost.md" in editor.published[own]["diagnostics"][0]["message"]
    assert editor.published[uri]["diagnostics"] == []


def test_a_workspace_behind_a_link_keeps_its_name(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/style.md\n", "docs/style.md": "See @../docs/gone.md\n", RULE: scoped("*.md")})
    repo.link({"~/my link": repo.path})
    editor = launch(folder=repo / "~/my link").start()
    assert list(editor.published) == [editor.uri("docs/style.md")]
    place = editor.ask("textDocument/definition", "CLAUDE.md", position={"line": 0, "character": 6})
    assert place["uri"] == editor.uri("docs/style.md")
    assert editor.type("docs/style.md", "Fine.\n") == []
    assert len(editor.ask("ctxfs/context", "a.md")["context"]["layers"]) == 3


def test_a_file_that_is_open_by_a_link_is_edited_where_it_lies(repo, launch):
    repo.write({"docs/real.md": "Fine.\n"})
    repo.link({"CLAUDE.md": "docs/real.md"})
    editor = launch().start()
    assert len(editor.type("CLAUDE.md", "# Title\n\nSee @docs/gone.md\n")) == 1
    assert "Title" in editor.ask("ctxfs/context", "a.c")["text"]
    assert len(editor.ask("textDocument/codeLens", "CLAUDE.md")) == 1
    assert editor.type("docs/real.md", "Fine again.\n") == []
    editor.await_codes("CLAUDE.md")
    editor.close("docs/real.md")
    editor.await_codes("CLAUDE.md", "import-missing")


def test_the_workspace_is_the_first_folder_or_else_the_working_folder(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/gone.md\n", "src/a.c": ""})
    folders = [{"uri": (repo / "src").as_uri(), "name": "src"}]
    assert launch().start(rootUri=None, workspaceFolders=folders).codes("CLAUDE.md") == ["import-missing"]
    assert launch(cwd=repo / "src").start(rootUri=None).codes("CLAUDE.md") == ["import-missing"]


def test_a_folder_without_git(repo, launch):
    shutil.rmtree(repo / ".git")
    repo.write({RULE: scoped("src/*.c")})
    editor = launch().start()
    assert editor.codes(RULE) == ["rule-unmatched"]
    repo.write({"src/a.c": ""})
    editor.await_codes(RULE)
    assert len(editor.type("CLAUDE.md", "See @docs/gone.md\n")) == 1


def test_a_file_outside_the_repository(repo, launch):
    editor = launch().start()
    text = "# Title\n\nSee @docs/gone.md\n"
    assert editor.type("../elsewhere/CLAUDE.md", text) == []
    assert editor.lenses("../elsewhere/CLAUDE.md", text) == []
    assert len(editor.type("../.claude/CLAUDE.md", text)) == 1  # The user's own loads here.
