"""On a terminal, text for people fits the width."""

import re

import pytest
from support import scoped

LONG_NAME = "services/billing/invoices/templates/quarterly/summary.html"


def plain_lines(output):
    return re.sub(r"\033\[\d*m", "", output).splitlines()


@pytest.fixture
def shop(repo):
    repo.write({"CLAUDE.md": "# Shop\n\nBe brief.\n", ".claude/rules/html.md": scoped("**/*.html"), LONG_NAME: ""})
    return repo


@pytest.mark.parametrize("columns", [40, 60, 80])
@pytest.mark.parametrize("words", [["--help"], ["check", "--help"], ["show", "--no-such-option-at-all"]], ids=" ".join)
def test_help_and_complaints_wrap_and_lose_no_word(shop, words, columns):
    lines = plain_lines(shop.run_on_terminal(*words, columns=columns))
    piped = shop.run(*words, status=None)
    assert max(map(len, lines)) <= columns
    assert " ".join(lines).split() == (piped.stdout + piped.stderr).split()


@pytest.mark.parametrize("columns", [60, 80, 120])
def test_a_table_gives_up_its_frame_before_it_runs_over(shop, columns):
    lines = plain_lines(shop.run_on_terminal("budget", columns=columns))
    assert max(map(len, lines)) <= columns
    assert any("summary.html" in line for line in lines)
