"""A file system that ignores letter case, as a Mac's does, and what else differs on a Mac."""

import subprocess
import sys

import cases
import pytest
from lsp.editor import Editor
from support import CTXFS, PROJECT, Repository, scoped

RECORDED = PROJECT / "tests/conformance/recorded/caseless/cases.jsonl"


@pytest.fixture
def fusepy(fuse, need):
    need(subprocess.run(["/usr/bin/python3", "-c", "import fusepy"], capture_output=True).returncode == 0, "fusepy")


@pytest.fixture
def caseless(fusepy):
    with cases.empty_root({"ignores_case": True}) as root:
        yield Repository(root)


def findings(repo, *words):
    found = repo.json_lines("check", *words, status=None)
    return sorted((one["code"], repo.name_of(one["file"])) for one in found)


def test_show_agrees_with_the_client(fusepy):
    done = subprocess.run([sys.executable, PROJECT / "tests/conformance/check", CTXFS, RECORDED], capture_output=True,
                          text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_command_sees_a_layer_in_another_case(caseless):
    caseless.write({"src/claude.md": "Nested.\n", "src/a.ts": "", "lib/b.ts": "", "lib/.Claude/Rules/r.md": "Rule.\n"})
    caseless.commit()
    for spelling in ("src/claude.md", "src/CLAUDE.md", "SRC/Claude.md"):
        assert "src/a.ts" in caseless.run("reach", spelling).stdout.split()
        assert caseless.json_lines("why", "src/a.ts", spelling)[0]["loads"] == "access"
    assert "lib/b.ts" in caseless.run("reach", "lib/.Claude/Rules/r.md").stdout.split()
    layers = {caseless.name_of(file) for group in caseless.json_lines("budget") for file in group["layers"]}
    assert layers == {"src/CLAUDE.md", "lib/.claude/rules/r.md"}
    assert "Nested." in caseless.run("grep", "Nested").stdout


def test_a_path_in_another_case_is_no_new_file(caseless):
    """A nested AGENTS.md loads on reading a file, but not on creating one."""
    caseless.write({"src/AGENTS.md": "Nested.\n", "src/a.ts": ""})
    with caseless.mounted() as mount:
        assert "a.ts.context" in [path.name for path in (mount / "src").iterdir()]
        assert "Nested." in (mount / "src/A.TS.context").read_text()
    assert caseless.layers("src/A.TS") == ["src/AGENTS.md"]
    assert caseless.layers("src/b.ts") == []


def test_the_mount_follows_a_layer_in_another_case(caseless):
    caseless.write({"a.ts": ""})
    with caseless.mounted() as mount:
        for text in ("The first text.\n", "The second one.\n"):
            assert text not in (mount / "a.ts.context").read_text()
            caseless.write({"claude.md": text})
            assert text in (mount / "a.ts.context").read_text()


def test_what_clones_share_is_taken_in_exact_case(caseless):
    caseless.write({"CLAUDE.md": "@Guide.md\n", "guide.md": "Guide.\n", "src/claude.md": "Nested.\n", "src/a.ts": ""})
    caseless.commit()
    assert caseless.layers("src/a.ts") == ["CLAUDE.md", "Guide.md", "src/CLAUDE.md"]
    assert caseless.layers("src/a.ts", "--project-only") == ["CLAUDE.md"]
    caseless.run("diff", "HEAD")


@pytest.mark.parametrize("stored, written", [
    (".env", ".ENV"),
    (".git/description", ".GIT/Description"),
    (".claude/settings.local.json", ".claude/Settings.LOCAL.json"),
    ("keys/.ssh/work", "keys/.\u017f\u017fh/work"),  # The long s folds to s.
    ("keys/.kube/work", "keys/.\u212aube/work"),  # The Kelvin sign folds to k.
    ("~/notes.txt", "../NOTES.txt"),
])
def test_text_stays_withheld_in_any_spelling(caseless, stored, written):
    caseless.write({stored: '{"note": "tangerine"}\n', "a.ts": ""})
    caseless.link({"CLAUDE.md": written})
    caseless.write({".claude/CLAUDE.md": f"@../{written}\n"})
    assert "tangerine" in caseless.run("show", "--reveal", "a.ts").stdout
    for words in (["show", "a.ts"], ["show", "--json", "a.ts"], ["grep", "note"], ["check"]):
        assert "tangerine" not in caseless.run(*words, status=None).stdout


def test_the_repository_in_another_case_still_cannot_lead_out(caseless):
    caseless.write({"~/.claude/CLAUDE.md": "@~/REPO/guide.md\n", "guide.md": "@~/notes.txt\n",
                    "~/notes.txt": "tangerine\n"})
    assert "tangerine" in caseless.run("show", "--reveal", "a.ts").stdout
    assert "tangerine" not in caseless.run("show", "a.ts").stdout


def test_right_names_give_no_finding(caseless):
    caseless.write({"CLAUDE.md": "@docs/Guide.md\n", "docs/Guide.md": "Guide.\n", "src/a.ts": "",
                    ".claude/rules/a.md": scoped("src/**"),
                    ".claude/settings.json": {"permissions": {"deny": ["WebFetch"]}},
                    ".claude/skills/one/SKILL.md": "---\ndescription: One\n---\nText.\n"})
    caseless.link({"src/CLAUDE.md": "../docs/Nested.md"})
    caseless.write({"docs/Nested.md": "Nested.\n"})
    assert findings(caseless) == []
    assert "Settings.json" not in caseless.run("show", "--all", "src/a.ts").stdout


def test_check_names_what_linux_would_not_load(caseless):
    caseless.write({"claude.md": "Root.\n", "src/Claude.md": "Nested.\n", "src/a.ts": "", ".Claude/rules/a.md": "A.\n",
                    ".Claude/Settings.json": {"permissions": {"deny": ["WebFetch"]}},
                    ".Claude/skills/one/skill.md": "---\ndescription: One\n---\nText.\n"})
    right = {"claude.md": "CLAUDE.md", "src/Claude.md": "src/CLAUDE.md",
             ".Claude/Settings.json": ".Claude/settings.json",
             ".Claude/skills/one/skill.md": ".Claude/skills/one/SKILL.md", ".Claude": ".claude"}
    caseless.commit()
    assert findings(caseless) == sorted(("file-misnamed", name) for name in right)
    for name, better in right.items():
        caseless.git("mv", name, "between")
        caseless.git("mv", "between", better)
    assert findings(caseless) == []


def test_check_names_a_link_that_linux_would_not_follow(caseless):
    caseless.write({"docs/guide.md": "Guide.\n"})
    caseless.link({"CLAUDE.md": "Docs/guide.md"})
    assert findings(caseless) == [("file-unreadable", "CLAUDE.md")]


def test_check_fixes_an_import_in_another_case(caseless):
    caseless.write({"CLAUDE.md": "See @DOCS/guide.md now.\n", "docs/Guide.md": "@more.md\n", "docs/more.md": "More.\n"})
    assert findings(caseless) == [("import-missing", "CLAUDE.md")]
    caseless.run("check", "--fix")
    assert (caseless / "CLAUDE.md").read_text() == "See @docs/Guide.md now.\n"


def test_a_finding_names_its_file_as_git_does(caseless):
    caseless.write({"claude.md": "@./gone.md\n"})
    assert findings(caseless) == [("file-misnamed", "claude.md"), ("import-missing", "claude.md")]


def test_unsaved_text_counts_under_any_spelling(caseless):
    caseless.write({"claude.md": "Fine.\n"})
    editor = Editor([CTXFS, "lsp"], caseless.path, cwd=caseless.home, env=caseless.env)
    try:
        editor.start()
        for text, more in (("See @./gone.md\n", ["import-missing"]), ("See\n", [])):
            assert sorted(one["code"] for one in editor.type("claude.md", text)) == ["file-misnamed", *more]
    finally:
        editor.end()


@pytest.mark.parametrize("owner", ["", "home/"])
def test_managed_preferences_are_named_as_unread(repo, owner):
    options = ["--managed-dir", repo / "~/Library/Application Support/ClaudeCode"]
    assert "managed preferences" not in repo.run("show", "a.ts", *options).stdout
    repo.write({f"~/Library/Managed Preferences/{owner}com.anthropic.claudecode.plist": "bplist00"})
    assert "does not read managed preferences" in repo.run("show", "a.ts", *options).stdout
