"""On a terminal, text for people fits the width."""

import re

import pytest
from support import scoped
from transcript_writer import Transcript

LONG_NAME = "services/billing/invoices/templates/quarterly/summary.html"


def plain_lines(output):
    return re.sub(r"\033\[\d*m", "", output).splitlines()


@pytest.fixture
def shop(repo):
    repo.write({LONG_NAME: ""})
    repo.commit()
    repo.write({"CLAUDE.md": f"# {'Shop and more ' * 9}\n\n{'Be brief. ' * 30} @docs/of/long/ago/gone.md\n",
                ".claude/rules/html.md": scoped("**/*.html")})
    talk = Transcript(repo.home, repo.path).prompt("Go.").launch("CLAUDE.md").tool("Write", LONG_NAME)
    talk.answer()
    talk.save()
    return repo


@pytest.mark.parametrize("columns", [40, 60, 80])
@pytest.mark.parametrize("words", [["--help"], ["check", "--help"], ["show", "--no-such-option-at-all"]], ids=" ".join)
def test_help_and_complaints_wrap_and_lose_no_word(shop, words, columns):
    lines = plain_lines(shop.run_on_terminal(*words, columns=columns))
    piped = shop.run(*words, status=None)
    assert max(map(len, lines)) <= columns
    assert " ".join(lines).split() == (piped.stdout + piped.stderr).split()


@pytest.mark.parametrize("columns", [60, 80, 120])
@pytest.mark.parametrize("command", [
    "budget", f"show --summary {LONG_NAME}", f"show --sections {LONG_NAME}", f"show --agents {LONG_NAME}",
    f"why a.c b.c {LONG_NAME} html", "grep brief", "tokens --sections CLAUDE.md", "check", "diff",
    "budget --max 1", "log", "replay", "replay --all", f"show --summary --together a.c {LONG_NAME}"])
def test_every_command_fits(shop, command, columns):
    lines = plain_lines(shop.run_on_terminal(*command.split(), columns=columns))
    assert lines and not lines[0].startswith("ctxfs:")
    assert [line for line in lines if len(line) > columns and line.strip(" -:,") != LONG_NAME] == []
