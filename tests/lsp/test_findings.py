"""Diagnostics and quick fixes."""

import json

import pytest
from lsp.editor import covered, edited, frame
from support import scoped

RULE = ".claude/rules/a.md"


def test_findings_follow_unsaved_text(repo, launch):
    repo.write({"CLAUDE.md": "Fine.\n"})
    editor = launch("--stdio").start()
    (diagnostic,) = editor.type("CLAUDE.md", "Fine.\nSee @docs/gone.md\n")
    assert (diagnostic["code"], diagnostic["severity"], diagnostic["source"]) == ("import-missing", 1, "ctxfs")
    assert editor.type("CLAUDE.md", "Fine.\nSee\n") == []
    assert (repo / "CLAUDE.md").read_text() == "Fine.\n"


def test_closing_a_file_goes_back_to_the_disk(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/gone.md\n"})
    editor = launch().start()
    assert editor.codes("CLAUDE.md") == ["import-missing"]
    assert editor.type("CLAUDE.md", "Fine.\n") == []
    editor.close("CLAUDE.md")
    editor.await_codes("CLAUDE.md", "import-missing")


def test_a_file_that_was_never_saved_counts(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/new/style.md\n"})
    editor = launch().start()
    editor.type("docs/new/style.md", "Style.\n")
    editor.await_codes("CLAUDE.md")
    editor.type(RULE, scoped("./docs/**"))
    assert editor.codes(RULE) == ["pattern-dead"]
    assert editor.type(RULE, scoped("docs/new/**")) == []
    editor.close("docs/new/style.md")
    editor.await_codes("CLAUDE.md", "import-missing")
    editor.await_codes(RULE, "rule-unmatched")


def test_a_new_file_counts_for_patterns_before_it_is_saved(repo, launch):
    repo.write({RULE: scoped("*.c"), "src/a.txt": ""})
    editor = launch().start()
    editor.type("src/a.c", "")
    editor.await_codes(RULE)
    editor.close("src/a.c")
    editor.await_codes(RULE, "rule-idle")


def test_a_file_that_is_opened_again_gets_its_findings_again(repo, launch):
    editor = launch().start()
    opening = editor.edit_message("CLAUDE.md", "See @docs/gone.md\n")
    closing = frame({"method": "textDocument/didClose", "params": {"textDocument": {"uri": editor.uri("CLAUDE.md")}}})
    for messages in (opening, closing + opening):
        editor.published.clear()
        editor.write(messages)
        assert len(editor.await_version("CLAUDE.md")) == 1


def test_a_quick_fix_is_that_of_check_and_tells_its_effect(repo, launch):
    text = scoped("./src/*.c", text="😀 A rule.\n")
    repo.write({RULE: "Saved long ago.\n", "src/a.c": "", "src/b.c": ""})
    editor = launch().start()
    (diagnostic,) = editor.type(RULE, text)
    (action,) = editor.actions(RULE, diagnostic)
    assert (action["kind"], action["diagnostics"]) == ("quickfix", [diagnostic])
    assert "that costs 2 paths" in action["title"]

    # The trial has left the unsaved text in place.
    assert editor.actions(RULE, diagnostic) == [action]
    assert editor.lenses(RULE, text) == [("./src/*.c", "0 files")]

    repo.write({RULE: text})
    repo.run("check", "--fix")
    assert edited(text, action["edit"]["changes"][editor.uri(RULE)]) == (repo / RULE).read_text() != text


def test_only_the_fixes_of_the_line_are_offered_unless_all_are_asked_for(repo, launch):
    text = scoped("./src/*.c", "./lib/*.c")
    repo.write({RULE: text, "src/a.c": "", "lib/b.c": ""})
    editor = launch().start()
    first, _ = sorted(editor.type(RULE, text), key=lambda diagnostic: diagnostic["range"]["start"]["line"])
    for only, fixed in [([], scoped("/src/*.c", "./lib/*.c")), (["source.fixAll"], scoped("/src/*.c", "/lib/*.c"))]:
        (action,) = editor.actions(RULE, first, only=only)
        assert edited(text, action["edit"]["changes"][editor.uri(RULE)]) == fixed
    assert editor.actions(RULE, first, only=["refactor"]) == []


def test_a_finding_without_a_plain_fix_has_no_action(repo, launch):
    editor = launch().start()
    (diagnostic,) = editor.type("CLAUDE.md", "See @docs/gone.md\n")
    assert editor.actions("CLAUDE.md", diagnostic) == []


def test_waivers_hold_before_they_are_saved(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/gone.md\n"})
    editor = launch().start()
    editor.type(".ctxfs.yaml", "ignore:\n  - code: import-missing\n")
    editor.await_codes("CLAUDE.md")

    text = "ignore:\n  - code: import-misspelled\n"
    (fault,) = editor.type(".ctxfs.yaml", text)
    assert covered(text, fault) == "- code: import-misspelled"
    assert "unknown code" in fault["message"]
    editor.await_codes("CLAUDE.md", "import-missing")
    assert editor.type("CLAUDE.md", "<!-- ctxfs-ignore import-missing -->\n\nSee @docs/gone.md\n") == []


def test_a_finding_whose_fix_would_change_nothing_is_left_out_as_by_check(repo, launch):
    repo.write({RULE: scoped("src/**"), "src/a.c": "", "lib/src/b.c": ""})
    editor = launch().start()
    assert editor.codes(RULE) == ["pattern-too-wide"]
    editor.type(RULE, scoped("src/**", "**/*.c"))
    editor.await_codes(RULE)
    editor.type(RULE, scoped("src/**"))
    editor.await_codes(RULE, "pattern-too-wide")


def test_the_findings_for_another_client_move_with_the_text_and_then_catch_up(repo, launch):
    own = ".github/instructions/a.instructions.md"
    text = scoped("lib/")
    repo.write({RULE: text, "lib/a.c": "", own: "---\napplyTo: lib/**\n---\nText.\n"})
    editor = launch().start()
    for before in ("", "note: 😀\n", "a: b\nnote: c\n", ""):
        typed = text.replace("paths", before + "paths")
        (diagnostic,) = editor.type(RULE, typed)
        assert (diagnostic["code"], covered(typed, diagnostic)) == ("pattern-differs", "lib/")
    editor.type(RULE, scoped("/lib/*.h", "lib/*.c"))
    editor.await_codes(RULE)
    editor.type(RULE, text)
    editor.await_codes(RULE, "pattern-differs")

    # One of its own files does not wait.
    editor.type(RULE, text + "More.\n")
    typed = "---\napplyTo: gone/**\n---\nText.\n"
    assert [covered(typed, diagnostic) for diagnostic in editor.type(own, typed)] == ["gone/**"]
    assert launch("--client", "copilot").start().lenses(own, (repo / own).read_text()) == [("lib/**", "1 file")]


def test_launch_options_count(repo, launch):
    repo.write({"~/.claude/CLAUDE.md": "See @docs/gone.md\n", "CLAUDE.md": "Fine.\n"})
    assert launch().start().codes("../.claude/CLAUDE.md") == ["import-missing"]
    editor = launch("--project-only").start()
    assert editor.published == {}
    assert len(editor.type("CLAUDE.md", "See @docs/gone.md\n")) == 1


def test_only_the_last_of_waiting_edits_is_checked(repo, launch):
    editor = launch().start()
    edits = b"".join(editor.edit_message("CLAUDE.md", f"See @docs/{number}.md\n") for number in range(12))
    assert len(edits) < 4096  # so that the pipe takes them as one
    editor.write(edits)
    (diagnostic,) = editor.await_version("CLAUDE.md")
    assert "docs/11.md" in diagnostic["message"]
    assert json.dumps(editor.heard).count("publishDiagnostics") == 1


def test_an_edit_of_another_file_is_no_change(repo, launch):
    repo.write({"CLAUDE.md": "Fine.\n", "main.c": ""})
    editor = launch().start()
    editor.type("main.c", "i")
    editor.ask("ctxfs/context", "main.c")
    assert editor.ask("textDocument/codeLens", "main.c") == []
    editor.heard.clear()
    editor.type("main.c", "in")
    editor.type("main.c", "int")
    assert {message["method"] for message in editor.heard} == {"textDocument/publishDiagnostics"}


@pytest.mark.parametrize("name", ["src/a.c", "src/new.c", "src", "../elsewhere.c"])
def test_the_context_is_that_of_show(repo, launch, name):
    repo.write({"CLAUDE.md": "Old.\n", RULE: scoped("src/**", text="A\0rule.\n"), "src/a.c": ""})
    editor = launch().start()
    editor.type("CLAUDE.md", "New and unsaved.\n")
    answer = editor.ask("ctxfs/context", name)

    repo.write({"CLAUDE.md": "New and unsaved.\n"})
    shown = repo.show(name)
    assert answer["text"] == repo.run("show", name).stdout
    assert answer["context"] == shown | {"layers": [layer | {"content": None} for layer in shown["layers"]]}


def test_a_client_that_would_not_start_is_told_once(repo, launch):
    def messages(editor):
        return [heard["params"]["message"] for heard in editor.heard if heard.get("method") == "window/showMessage"]

    repo.write({"GEMINI.md": "Fine.\n", "~/.codex/config.toml": "= ="})
    editor = launch("--client", "gemini").start()
    editor.type("GEMINI.md", "Still fine.\n")
    (message,) = messages(editor)
    assert "Gemini CLI would not start" in message and "trust" in message

    editor = launch("--client", "codex").start()
    assert (editor.codes("../.codex/config.toml"), messages(editor)) == (["settings-fatal"], [])
