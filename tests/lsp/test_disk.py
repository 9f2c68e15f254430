"""The server follows the disk with no word from the editor, and asks git only when it must."""

import random
import shutil

import pytest
from lsp.editor import frame
from support import scoped, wait_until

RULE = ".claude/rules/a.md"


def test_a_saved_file_brings_findings_and_a_refresh_of_lenses(repo, launch):
    repo.write({"CLAUDE.md": "# Title\n"})
    editor = launch().start()
    editor.ask("textDocument/codeLens", "CLAUDE.md")
    repo.write({"CLAUDE.md": "See @docs/gone.md\n"})
    request = editor.hear_method("workspace/codeLens/refresh")
    editor.write(frame({"id": request["id"], "result": None}))
    editor.await_codes("CLAUDE.md", "import-missing")
    repo.write({"docs/gone.md": "Back.\n"})
    editor.await_codes("CLAUDE.md")
    assert not [message for message in editor.heard if "error" in message]


def test_an_editor_that_cannot_refresh_lenses_is_not_asked_to(repo, launch):
    editor = launch().start(capabilities={})
    editor.ask("textDocument/codeLens", "CLAUDE.md")
    repo.write({"CLAUDE.md": "Text.\n"})
    editor.hear_method("ctxfs/didChange")
    assert "workspace/codeLens/refresh" not in [message.get("method") for message in editor.heard]


@pytest.mark.parametrize("name", ["a.c", "old/a.c", "empty/deep/a.c", "new/deep/a.c"])
def test_the_files_of_a_rule_are_followed(repo, launch, name):
    repo.write({RULE: "", "old/b.txt": ""})
    repo.commit()
    (repo / "empty/deep").mkdir(parents=True)
    editor = launch().start()
    editor.type(RULE, scoped("*.c"))
    assert editor.codes(RULE) == ["rule-idle"]
    for step, codes in [
        (lambda: repo.write({name: ""}), []),
        (lambda: repo.write({".gitignore": "*.c\n"}), ["rule-idle"]),
        (lambda: repo.git("add", "-f", name), []),
        (lambda: (repo / name).unlink(), ["rule-idle"]),
    ]:
        step()
        editor.await_codes(RULE, *codes)


def test_a_context_that_was_asked_for_is_followed_where_git_ignores_it(repo, launch):
    text = scoped("./src/*.c")
    repo.write({".gitignore": "out/\n", "out/sub/a.c": "", "src/a.c": "", RULE: text})
    editor = launch().start()
    assert editor.ask("ctxfs/context", "out/sub/a.c")["context"]["layers"] == []
    assert editor.actions(RULE, editor.diagnostics(RULE)[0])  # A trial must not end the watching.
    repo.write({"out/sub/CLAUDE.md": "Text.\n"})
    editor.hear_method("ctxfs/didChange")
    assert len(editor.ask("ctxfs/context", "out/sub/a.c")["context"]["layers"]) == 1


def test_unsaved_text_stays_above_the_disk(repo, launch):
    editor = launch().start()
    editor.type("sub/CLAUDE.md", "See @docs/style.md\n")
    repo.write({"sub/CLAUDE.md": "Saved by another.\n", "sub/docs/style.md": "Style.\n"})
    editor.await_codes("sub/CLAUDE.md")
    shutil.rmtree(repo / "sub")
    editor.await_codes("sub/CLAUDE.md", "import-missing")


def test_a_failure_of_git_is_told_and_passes(repo, launch):
    repo.write({"CLAUDE.md": "See @docs/gone.md\n"})
    repo.commit()
    index = (repo / ".git/index").read_bytes()
    repo.write({".git/index": "spoilt" * 9})
    editor = launch().start()
    (told,) = [message["params"] for message in editor.heard if message.get("method") == "window/showMessage"]
    assert told["type"] == 1 and "git" in told["message"]
    repo.write({".git/index": index})
    editor.await_codes("CLAUDE.md", "import-missing")


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_the_answers_are_those_of_the_saved_files(repo, launch, seed):
    """Edits and changes on disk, at random. In the end all is saved, and the commands are asked."""
    rng = random.Random(seed)
    texts = {
        "CLAUDE.md": ["See @docs/a.md\n", "See @a.md and `src/b.c`\n", "Plain.\n"],
        "docs/a.md": ["A.\n", "See @../docs/gone.md\n"],
        "src/CLAUDE.md": ["Source.\n", "See @../docs/a.md\n"],
        RULE: [scoped("src/**"), scoped("./src/*.c"), scoped("lib/**/*.c"), "---\nglobs: src/**\n---\nText.\n"],
        ".claude/settings.json": ["{}", "{", '{"claudeMdExcludes": ["**/src/CLAUDE.md"]}'],
        "src/b.c": [""],
        "lib/src/c.c": [""],
    }
    editor, unsaved = launch().start(), {}
    for _ in range(40):
        name = rng.choice(sorted(texts))
        text, step = rng.choice(texts[name]), rng.randrange(6)
        if step < 2:
            unsaved[name] = text
            for diagnostic in editor.type(name, text):
                editor.actions(name, diagnostic)
        elif step == 2 and unsaved.pop(name, None) is not None:
            editor.close(name)
            editor.published.pop(editor.uri(name))
        elif step == 3:
            (repo / name).unlink(missing_ok=True)
        else:
            repo.write({name: text})
    report = editor.ask("ctxfs/context", "src/new.c")["text"]
    editor.type("last.txt", "")

    repo.write(unsaved)
    assert report == repo.run("show", "src/new.c").stdout
    findings = repo.json_lines("check", status=None)
    for name in texts:
        editor.await_codes(name, *(finding["code"] for finding in findings if repo / finding["file"] == repo / name))


def test_a_keystroke_does_not_run_git(repo, launch):
    text = "See @docs/gone.md and `src/old.c`\n"
    repo.write({"CLAUDE.md": text, "CLAUDE.local.md": "Mine.\n", "src/old.c": "", RULE: scoped("gone/**")})
    repo.commit()
    (repo / "src/old.c").unlink()
    repo.before_git('echo "$*" >>"$HOME/calls"')
    editor = launch().start()
    assert len(editor.type("CLAUDE.md", text)) == 2
    calls = (repo / "~/calls").read_text()
    for count in range(5):
        assert len(editor.type("CLAUDE.md", text + "a" * count)) == 2
        editor.ask("textDocument/codeLens", RULE)
    assert (repo / "~/calls").read_text() == calls != ""


def test_names_that_were_typed_are_forgotten(repo, launch):
    """Each import that is typed makes the server look at a folder, which it must not watch for good."""
    editor = launch().start()

    def count_watches():  # Other descriptors come and go meanwhile.
        command = f"cat /proc/{editor.server.pid}/fdinfo/*"
        return repo.call("sh", "-c", command, status=None).stdout.count("inotify wd")

    before = count_watches()
    if not before:
        pytest.skip("this build does not watch")
    for number in range(30):
        repo.write({f"~/far/{number}/a.md": "Text.\n"})
        editor.type("CLAUDE.md", f"See @~/far/{number}/a.md\n")
    wait_until(lambda: count_watches() < before + 10, "the watches to end", patience_s=60)
