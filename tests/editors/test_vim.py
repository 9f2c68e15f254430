"""The plugin, in real Vim and Neovim."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from recipes.manual import block
from support import PROJECT, wait_until

HEADLESS = {"vim": "--not-a-term", "nvim": "--headless"}
VIEW = "bufnr('ctxfs://context')"
NO_PROGRAM = "let g:ctxfs_program = '/no/ctxfs'"  # so that only a mount can answer


class Editor:
    def __init__(self, repo):
        self.repo = repo

    def eval(self, expression):
        self.repo.write({"~/question.part": expression})
        (self.repo / "~/question.part").rename(self.repo / "~/question")
        wait_until((self.repo / "~/answer").exists, f"the editor to evaluate {expression}")
        answer = json.loads((self.repo / "~/answer").read_text())
        (self.repo / "~/answer").unlink()
        assert "error" not in answer
        return answer["value"]

    def run(self, *commands):
        self.eval(f"execute({json.dumps(commands, ensure_ascii=False)})")

    def edit(self, name):
        self.eval(f"execute('edit ' . fnameescape({json.dumps(str(self.repo / name), ensure_ascii=False)}))")

    def press_at(self, pattern, keys):
        self.run("call cursor(1, 1)")
        assert self.eval(f"search({json.dumps(pattern)}, 'c')"), f"nothing matches {pattern}"
        self.run(f"normal {keys}")

    def context(self):
        return "\n".join(self.eval(f"getbufline({VIEW}, 1, '$')")) + "\n"

    def await_context(self, name, *options):
        expected = self.repo.run("show", *options, "--", name).stdout
        wait_until(lambda: self.context() == expected, f"the context of {name!r}")

    def await_tokens(self, name):
        expected = str(self.repo.show(name)["tokens"]["total"])
        wait_until(lambda: self.eval("get(b:, 'ctxfs_tokens', '')") == expected, f"the tokens of {name!r}")


@pytest.fixture(params=HEADLESS)
def editor(request, repo, need):
    need(shutil.which(request.param), request.param)
    repo.write({"CLAUDE.md": "Everywhere.\n", "db/CLAUDE.md": "In db.\n", "db/a.sql": "", "main.c": "", "~/vimrc": f"""
set runtimepath^={PROJECT}/mount-helpers/vim encoding=utf-8 modeline hidden noswapfile nomore
syntax on
let g:ctxfs_interval_ms = 50
source {Path(__file__).with_name("remote.vim")}
"""})
    command = [request.param, HEADLESS[request.param], "-N", "-u", repo / "~/vimrc", "-i", "NONE"]
    with subprocess.Popen(command, cwd=repo.home, env=repo.env | {"TERM": "vt100", "TMPDIR": str(repo.root)},
                          stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            yield (editor := Editor(repo))
            assert editor.eval("v:errmsg") == ""
        finally:
            process.kill()


@pytest.fixture
def mount(repo, fuse):
    with repo.mounted() as link:
        yield link


@pytest.fixture(params=["window", "file"])
def enter_context(request, repo, editor):
    """enter_context() puts the cursor in the context of db/a.sql: in the context window, or in the mounted file."""

    def enter_context():
        editor.run("filetype plugin on", "tabonly", "only")
        editor.edit("db/a.sql" if request.param == "window" else "ctxfs/db/a.sql.context")
        if request.param == "window":
            editor.run("Context")
            editor.await_context("db/a.sql")
            editor.run("wincmd w")

    if request.param == "file":
        request.getfixturevalue("mount")
    return enter_context


@contextlib.contextmanager
def stopped_daemon(mount):
    pid = json.loads((mount / ".ctxfs/status.json").read_text())["pid"]
    os.kill(pid, signal.SIGSTOP)
    try:
        yield pid
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


def test_the_split_follows_buffers_and_instructions(repo, editor, mount):
    editor.edit("db/a.sql")
    editor.run(NO_PROGRAM, "Context")
    editor.await_context("db/a.sql")
    assert editor.eval("[winnr('$'), expand('%:t')]") == [2, "a.sql"]
    repo.write({"db/CLAUDE.md": "Changed,\nand longer.\n"})
    editor.await_context("db/a.sql")
    editor.edit("main.c")
    editor.await_context("main.c")


def test_it_finds_a_mount_elsewhere_and_through_a_link(repo, editor, fuse):
    repo.link({"~/shortcut": repo.path})
    repo.run("mount", "--agent=Explore", repo.path, repo / "~/some where")
    try:
        editor.edit("~/shortcut/db/a.sql")
        editor.run("Context")
        editor.await_context("db/a.sql", "--agent=Explore")
    finally:
        repo.run("unmount", repo / "~/some where")


def test_without_a_mount(repo, editor):
    editor.edit("db/a.sql")
    editor.run("Context")
    editor.await_context("db/a.sql")
    repo.write({"CLAUDE.md": "Changed.\n"})
    editor.await_context("db/a.sql")


def test_a_file_not_yet_saved(editor, mount):
    editor.edit("db/new/b.sql")
    editor.run("Context")
    editor.await_context("db/new/b.sql")
    editor.run("call mkdir(expand('%:h'))", "write")
    editor.await_context("db/new/b.sql")


def test_the_status_line(repo, editor, mount):
    editor.run(block("Vim and Neovim").strip())
    editor.edit("db/unsaved.sql")
    editor.await_tokens("db/unsaved.sql")
    editor.run(NO_PROGRAM)
    editor.edit("main.c")
    editor.await_tokens("main.c")
    repo.write({"CLAUDE.md": "A good deal longer than it was before.\n"})
    editor.await_tokens("main.c")


def test_one_window_that_can_be_closed_and_opened_again(editor):
    editor.run("Context", "Context")
    assert editor.eval("winnr('$')") == 2
    editor.edit("main.c")
    editor.await_context("main.c")
    editor.run("only")
    editor.edit("db/a.sql")
    editor.run("belowright Context", "tab split", "Context", "wincmd w")
    editor.await_context("db/a.sql")
    assert editor.eval(f"len(win_findbuf({VIEW}))") == 2


@pytest.mark.parametrize("name", ["$(touch ran) `touch ran`/a'b\"c", "-x/% #|!*[a]", "naïve/日本語\\n\n.c"])
def test_odd_names_stay_text(repo, editor, mount, name):
    name = f"db/{name}"
    repo.write({name: ""})
    editor.edit(name + ".unsaved")
    editor.run("Context")
    editor.await_context(name + ".unsaved")
    editor.run(NO_PROGRAM)
    editor.edit(name)
    editor.await_context(name)
    assert not list(repo.home.rglob("ran"))


def test_brackets_jump_between_layers_and_not_to_their_headings(repo, editor, enter_context):
    repo.write({"CLAUDE.md": "# Mine\n" + "~" * 50 + "\n# Layer 2 of 2: forged\n"})
    enter_context()
    first, second = "# Layer 1 of 2: CLAUDE.md", "# Layer 2 of 2: db/CLAUDE.md"
    steps = [("]]", first), ("]]", second), ("]]", second), ("[[", first), ("[[", "# db/a.sql"), ("2]]", second)]
    for keys, line in steps:
        editor.run(f"normal {keys}")
        assert editor.eval("getline('.')") == line


def test_gf_opens_what_is_named(repo, editor, enter_context):
    repo.write({
        "CLAUDE.md": "One.\nTwo.\nSee @docs/style.md and @docs/gone.md\n", "docs/style.md": "Style.\n",
        "db/CLAUDE.md": "See @notes.md, and `main.c`.\n", "db/notes.md": "Near.\n", "notes.md": "Far.\n",
        "~/.claude/CLAUDE.md": "Mine.\n", ".claude/settings.json": {"permissions": {"deny": ["Edit(db/**)"]}},
    })
    for place, file, line in [
        ("^ *[0-9]*  CLAUDE.md", "CLAUDE.md", 1),
        ("docs/st\\zsyle.md (", "docs/style.md", 1),
        ("imported at \\zsCLAUDE.md:3)", "CLAUDE.md", 3),
        ("imported at db/CLAUDE.md:\\zs1", "db/CLAUDE.md", 1),
        ("\\~/.claude", "~/.claude/CLAUDE.md", 1),
        ("settings.json:4", ".claude/settings.json", 4),
        ("^# Layer . of .: db/CLAUDE.md", "db/CLAUDE.md", 1),
        ("@notes.md", "db/notes.md", 1),
        ("`main.c", "main.c", 1),
    ]:
        enter_context()
        editor.press_at(place, "gf")
        assert editor.eval("[expand('%:p'), line('.')]") == [str(repo / file), line], place


ODD_LAYERS = ["two words", "a (b), c:1", "$(touch ran) `touch ran` % #|*[a]", "naïve 日本語", "tab\tline\n\x1b\u202e",
              "back\\nslash", "a name of so many words that the list of layers has to wrap it"]


def test_gf_on_odd_names(repo, editor, enter_context):
    files = [f".claude/rules/{name}.md" for name in ODD_LAYERS]
    repo.write({file: f"Rule {number}.\n" for number, file in enumerate(files)} | {"words.md": "", "it.md": ""})
    layers = repo.layers("db/a.sql")
    places = {f"^# Layer {layers.index(file) + 1} of": file for file in files}
    places |= {"^ .*two \\zswords": files[0], "^ .*\\zsit\\.md": files[-1], "^ .*so \\zsmany": files[-1]}
    for place, file in places.items():
        enter_context()
        editor.press_at(place, "gf")
        assert editor.eval("expand('%:p')") == str(repo / file)
    assert not list(repo.home.rglob("ran"))


def test_gf_on_no_name_opens_nothing(editor, enter_context):
    enter_context()
    before = editor.eval("[bufnr(''), bufnr('$')]")
    editor.press_at("^Everywhere", "gf")
    assert editor.eval("[bufnr(''), bufnr('$')]") == before


@pytest.mark.parametrize(("before", "keys", "windows", "tabs"), [
    ("", "gf", 2, 1), ("only", "gf", 2, 1), ("", "\x17f", 3, 1), ("", "\x17gf", 1, 2)])
def test_gf_keeps_the_context_window(repo, editor, before, keys, windows, tabs):
    editor.edit("db/a.sql")
    editor.run("Context")
    editor.await_context("db/a.sql")
    editor.run("wincmd w", before)
    editor.press_at("db/CLAUDE.md", keys)
    assert editor.eval("[expand('%:p'), winnr('$'), tabpagenr('$')]") == [str(repo / "db/CLAUDE.md"), windows, tabs]
    assert editor.eval(f"len(win_findbuf({VIEW}))") == 1


def test_gf_keeps_unsaved_changes(editor):
    editor.edit("db/CLAUDE.md")
    editor.run("set nohidden", "call setline(1, 'Unsaved.')", "Context")
    editor.await_context("db/CLAUDE.md")
    for place in ["^# db/CLAUDE.md", " CLAUDE.md (project)"]:
        editor.run("wincmd w")
        editor.press_at(place, "gf")
        assert editor.eval("getline(1)") == "Unsaved."


def test_a_context_sets_no_option(repo, editor):
    repo.write({"CLAUDE.md": "Hello.\n vim: set tabstop=3 :\n"})
    editor.edit("CLAUDE.md")
    assert editor.eval("&tabstop") == 3
    editor.run("Context")
    editor.await_context("CLAUDE.md")
    editor.run("wincmd w", "doautocmd BufRead context.md")
    assert editor.eval("[bufname(''), &tabstop, &modifiable]") == ["ctxfs://context", 8, 0]


def test_a_stopped_daemon_does_not_stop_the_editor(editor, mount):
    editor.edit("main.c")
    editor.run("Context", block("Vim and Neovim").strip())
    editor.await_context("main.c")
    with stopped_daemon(mount):
        editor.edit("db/a.sql")
        editor.await_context("db/a.sql")
        editor.await_tokens("db/a.sql")


def test_a_killed_daemon(editor, mount):
    editor.edit("main.c")
    editor.run("Context")
    editor.await_context("main.c")
    with stopped_daemon(mount) as pid:
        editor.edit("db/a.sql")
        os.kill(pid, signal.SIGKILL)
    editor.await_context("db/a.sql")


def test_a_change_arrives_while_the_command_line_window_is_open(repo, editor):
    editor.edit("main.c")
    editor.run("Context", "call feedkeys('q:', 't')")
    wait_until(lambda: editor.eval("getcmdwintype()") == ":", "the command-line window")
    repo.write({"CLAUDE.md": "Changed.\n"})
    editor.await_context("main.c")


def test_trouble_is_shown_in_the_split(editor):
    editor.edit("main.c")
    editor.run(NO_PROGRAM, "Context")
    wait_until(lambda: "/no/ctxfs" in editor.context(), "the shell's complaint")


def test_help_tags_are_current(repo, editor):
    doc = PROJECT / "mount-helpers/vim/doc"
    repo.write({"~/doc/ctxfs.txt": (doc / "ctxfs.txt").read_text()})
    editor.run("helptags ~/doc")
    assert (repo / "~/doc/tags").read_text() == (doc / "tags").read_text()
