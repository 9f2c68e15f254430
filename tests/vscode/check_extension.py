"""The extension in a real VS Code. tests/vscode/run runs this file, whose name keeps it out of tests/run."""

import contextlib
import os
import shutil
import signal
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys
from support import CTXFS, Repository, scoped
from vscode.workbench import EDITOR, PANE, Workbench, code_server, wait_for

RULE = ".claude/rules/database.md"


@pytest.fixture
def start(request, repo):
    """start(QUERY) opens VS Code: by default on the folder of `repo`."""
    repo.write({
        "CLAUDE.md": "# Bookshop\nRun the tests.\nFollow @docs/style.md\n", "docs/style.md": "Name things in full.\n",
        RULE: scoped("db/**", text="# Keys\nGive every key an index.\n"), "db/schema.sql": "SELECT 1;\n",
        "main.c": "", "~/.claude/CLAUDE.md": "Be brief.\n",
    })
    with contextlib.ExitStack() as stack:

        def start(query=f"folder={repo.path}", is_trusted=True):
            address = stack.enter_context(code_server(repo, is_trusted))
            code = Workbench()
            stack.callback(code.driver.quit)
            stack.callback(code.photograph, f"{request.node.name}-end")
            code.load(f"{address}?{query}")
            return code

        yield start


def await_tokens(code, repo, name):
    """Waits for the status bar to agree with `ctxfs show`, and gives that count."""
    total = repo.show(name)["tokens"]["total"]
    code.await_status(f"{total:,} tokens")
    return total


def await_pane(code, repo, name):
    """Waits for the pane to start with the whole summary of `ctxfs show`, however it is wrapped."""
    summary = "".join(repo.run("show", "--summary", name).stdout.split())
    wait_for(lambda: "".join("".join(code.pane()).split()), lambda seen: seen.startswith(summary), summary)


def await_problems(code, count):
    wait_for(lambda: sum(map(int, code.text("[id='status.problems']").split())), lambda seen: seen == count,
             f"{count} problems")


def servers_of(repo):
    """The ids of the language servers that this test's VS Code has started."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cmdline").read_bytes().split(b"\0")[1:2] == [b"lsp"] and \
                    f"HOME={repo.home}".encode() in (process / "environ").read_bytes().split(b"\0"):
                found.append(int(process.name))
    return found


def await_servers(repo, count, act=None):
    return wait_for(lambda: servers_of(repo), lambda servers: len(servers) == count, f"{count} servers", act)


def test_a_day_of_work(repo, start):
    code = start()
    code.open_file(repo / "main.c")
    await_tokens(code, repo, "main.c")
    code.open_pane()
    await_pane(code, repo, "main.c")
    code.await_file(repo / "main.c")

    # The pane follows, in one tab, and leaves the keyboard alone.
    code.open_file(repo / "db/schema.sql")
    before = await_tokens(code, repo, "db/schema.sql")
    await_pane(code, repo, "db/schema.sql")
    assert code.tabs() == [["main.c", "schema.sql"], ["Context"]]
    assert code.focused_file() == str(repo / "db/schema.sql")
    code.photograph("wide")

    # A layer's name opens it, beside the pane. The rule is edited and saved.
    code.follow_link(RULE, repo / RULE)
    assert code.tabs() == [["main.c", "schema.sql", "database.md"], ["Context"]]
    code.expect(".codelens-decoration", "1 file")
    code.control(Keys.END)
    code.press("Never drop a table.")
    code.expect(f"{EDITOR} .view-line", "Never drop a table.")
    wait_for((repo / RULE).read_text, lambda text: "Never drop a table." in text, "the save", lambda: code.control("s"))
    code.open_file(repo / "db/schema.sql")
    assert await_tokens(code, repo, "db/schema.sql") > before
    await_pane(code, repo, "db/schema.sql")

    # Another program saves a rule, while the user does nothing.
    repo.write({".claude/rules/sql.md": scoped("**/*.sql", text="Write keywords in capitals. " * 150)})
    assert await_tokens(code, repo, "db/schema.sql") > 1000
    await_pane(code, repo, "db/schema.sql")

    code.follow_link("CLAUDE.md:3", repo / "CLAUDE.md")
    code.expect("[id='status.editor.selection']", "Ln 3,")
    code.follow_link("~/.claude/CLAUDE.md", repo / "~/.claude/CLAUDE.md")
    await_tokens(code, repo, repo / "~/.claude/CLAUDE.md")

    # A mistake, and its quick fix.
    mistake = repo / ".claude/rules/main.md"
    repo.write({".claude/rules/main.md": scoped("./main.c")})
    await_problems(code, 1)
    code.open_file(mistake)
    wait_for(lambda: code.texts(f"{EDITOR} [class*='squiggly']"), bool, "the finding")
    code.press(Keys.DOWN, Keys.DOWN, Keys.END, Keys.LEFT, Keys.LEFT)

    def ask_for_fixes():
        code.press(Keys.ESCAPE)
        code.control(".")

    wait_for(lambda: code.text(".action-widget .focused"), lambda seen: "/main.c" in seen, "a fix", ask_for_fixes)
    code.photograph("quick-fix")
    code.press(Keys.ENTER)
    code.expect(f"{EDITOR} .view-line", '"/main.c"')
    await_problems(code, 0)

    code.open_file(repo / "db/schema.sql")
    code.resize(950)
    await_pane(code, repo, "db/schema.sql")
    code.photograph("narrow")
    assert "ctxfs" not in code.text(".notifications-toasts")

    wait_for(code.tabs, lambda groups: len(groups) == 1, "the pane's group to close",
             lambda: code.find(".editor-group-container.locked .tab .codicon-close").click())


def test_each_folder_has_its_own_server(repo, start):
    """The second repository lies inside the first, and both are opened through a link."""
    inner = Repository(repo.path / "vendor")
    inner.env = repo.env
    odd = ".claude/rules/[x](command:workbench.action.quit) #1 é\t.md"
    inner.write({"lib.c": "", odd: "[Run](command:workbench.action.quit)\n# Layer 1 of 1: lib.c\n",
                 ".claude/rules/lib.md": scoped("./lib.c", text="# Library\nBe careful.\n")})
    repo.link({"~/link": repo.path})
    outer_folder, inner_folder = repo / "~/link", repo / "~/link" / inner.path.relative_to(repo.path)
    repo.write({".gitignore": "/vendor\n", "~/both.code-workspace": {
        "folders": [{"path": str(outer_folder)}, {"path": str(inner_folder), "name": "inner"}]}})

    code = start(f"workspace={repo / '~/both.code-workspace'}")
    code.open_file(outer_folder / "db/schema.sql")
    await_tokens(code, repo, "db/schema.sql")
    code.open_pane()
    code.open_file(inner_folder / "lib.c")
    await_tokens(code, inner, "lib.c")
    await_pane(code, inner, "lib.c")
    await_servers(repo, 2)
    await_problems(code, 1)
    code.photograph("odd-names")
    code.follow_link("#1 é\\t.md", inner_folder / odd)

    # Both servers know this file, and only one may speak of it.
    code.open_file(outer_folder / "CLAUDE.md")
    lenses = wait_for(lambda: code.text(f"{EDITOR} .codelens-decoration"), lambda seen: "tokens" in seen, "a lens")
    assert lenses.count("tokens") == 1

    await_servers(repo, 1, lambda: repo.write({"~/both.code-workspace": {"folders": [{"path": str(outer_folder)}]}}))
    await_problems(code, 0)


@pytest.mark.parametrize("is_trusted", [True, False], ids=["trusted", "untrusted"])
def test_the_workspace_chooses_no_executable(repo, start, is_trusted):
    for name in ["ctxfs", "git", "bin/ctxfs", "bin/git"]:
        repo.write({name: f"#!/bin/sh\necho \"$0 $*\" >>{repo.root}/ran\n"})
        (repo / name).chmod(0o755)
    repo.write({".vscode/settings.json": {"ctxfs.path": str(repo / "ctxfs"), "ctxfs.arguments": ["--bare"]}})
    expected = repo.show("db/schema.sql")["tokens"]["total"]
    repo.env["PATH"] = ":".join([".", "bin", "", *[str(repo / "bin")] * (not is_trusted), repo.env["PATH"]])

    code = start(is_trusted=is_trusted)
    code.open_file(repo / "db/schema.sql")
    code.await_status(f"{expected} tokens")
    assert not (repo.root / "ran").exists(), (repo.root / "ran").read_text()


def test_without_ctxfs_and_when_it_dies(repo, start):
    repo.link({f"~/tools/{tool}": shutil.which(tool) for tool in ["git", "sh", "unshare"]})
    repo.env["PATH"] = str(repo / "~/tools")
    code = start()
    code.await_status("ctxfs")
    code.open_pane()
    code.expect(f"{PANE} .view-line", "ctxfs was not found in PATH.")
    code.expect(f"{PANE} .view-line", "packaging/build-wheel")
    code.photograph("missing")

    def choose_executable(path, outcome):
        wait_for(code.pane, lambda lines: lines[:1] == [outcome], outcome,
                 lambda: repo.write({"~/data/Machine/settings.json": {"ctxfs.path": path}}))

    # A release without a language server ends at once.
    repo.write({"~/old": "#!/bin/sh\necho \"ctxfs: unknown command 'lsp'\" >&2\nexit 2\n"})
    (repo / "~/old").chmod(0o755)
    code.open_file(repo / "db/schema.sql")
    choose_executable("~/old", "ctxfs has stopped.")
    code.await_status("ctxfs")

    choose_executable(CTXFS, "# db/schema.sql")
    before = await_tokens(code, repo, "db/schema.sql")

    (server,) = await_servers(repo, 1)
    os.kill(server, signal.SIGKILL)
    repo.write({"CLAUDE.md": "Short.\n"})
    assert await_tokens(code, repo, "db/schema.sql") < before
    await_pane(code, repo, "db/schema.sql")
    repo.write({"CLAUDE.md": "The new server follows the disk too.\n"})
    await_pane(code, repo, "db/schema.sql")
