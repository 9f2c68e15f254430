"""ctxfs grep."""

import pytest
from support import scoped


@pytest.fixture
def shop(repo):
    repo.write({
        "CLAUDE.md": "<!-- Never in\na comment. -->\n\nIntro.\r\nNever push (to main).\r\n",
        ".claude/rules/sql.md": scoped("*.sql", "Never/**", text="\nNever drop a table.\nÉcrivez.\n"),
        ".claude/rules/unused.md": scoped("*.none", text="Never loads.\n"),
        "README.md": "Never read.\n", "a.sql": "", "b.sql": "",
    })
    return repo


def test_it_finds_only_text_that_loads(shop):
    assert shop.run("grep", "Never").stdout.splitlines() == [
        "CLAUDE.md:5: (at launch, 6 paths) Never push (to main).",
        ".claude/rules/sql.md:7: (on access, 2 paths) Never drop a table.",
    ]
    assert shop.json_lines("grep", "dr[aeiou]p|nothing") == [
        {"file": str(shop / ".claude/rules/sql.md"), "line": 7, "text": "Never drop a table.", "loads": "access",
         "files": len(shop.run("reach", "sql").stdout.splitlines())}]


@pytest.mark.parametrize(("words", "status"), [
    (["never"], 1), (["-i", "never"], 0), (["-i", "éCRIVEZ"], 0), (["(to"], 2), (["-F", "(to"], 0),
    (["-F", "N.ver"], 1), ([r"main\)\.$"], 0), (["--", "-x"], 1), (["\udcff"], 2)], ids=ascii)
def test_options_and_exit_statuses(shop, words, status):
    done = shop.run("grep", *words, status=status)
    assert (bool(done.stdout), len(done.stderr.splitlines())) == (status == 0, status == 2)


def test_withheld_text_is_not_searched(repo):
    repo.write({".env": "KEY=hunter2\n"})
    repo.link({"CLAUDE.md": ".env"})
    done = repo.run("grep", "hunter2", status=1)
    assert done.stdout == "" and "1 withheld layer left out" in done.stderr
    assert "KEY=hunter2" in repo.run("grep", "--reveal", "hunter2").stdout


@pytest.mark.parametrize("pattern", ["(a+)+$", "(a|b)*$", r"\w*\w\d"])
def test_a_hostile_pattern_ends(repo, pattern):
    repo.write({"CLAUDE.md": "a" * 1_000_000 + "!"})
    assert "simplify it" in repo.run("grep", pattern, status=2).stderr


def test_lines_stay_text(repo):
    repo.write({"CLAUDE.md": "é" * 500 + " nul\0 \x1b[2J found ##[error] " + "é" * 500})
    assert repo.json_lines("grep", "found")[0]["text"] == (repo / "CLAUDE.md").read_text()
    for output in (repo.run("grep", "found").stdout, repo.run_on_terminal("grep", "found", columns=60)):
        assert "found" in output and "\x1b[2J" not in output and "##[" not in output
