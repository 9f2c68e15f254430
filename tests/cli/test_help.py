"""What a newcomer who types the wrong thing is told."""

import pytest


@pytest.mark.parametrize("words, message", [
    (["chekc"], "did you mean 'check'?"),
    (["sho", "a"], "did you mean 'show'?"),
    (["x" * 1000], "see 'ctxfs --help'"),
    (["check", "CLAUDE.md"], "check takes no operand, such as 'CLAUDE.md'"),
])
def test_mistakes_get_advice(repo, words, message):
    assert message in repo.run(*words, status=2).stderr


def test_help_takes_a_command(repo):
    assert repo.run("help", "check").stdout == repo.run("check", "--help").stdout
    assert repo.run("help", "nothing").stdout == repo.run("--help").stdout


@pytest.mark.parametrize("command, option, meaning", [
    ("check", "--format", "text, json, github or sarif"),
    ("diff", "--format", "text, json or markdown"),
    ("replay", "--all", "every conversation"),
    ("budget", "--all", "list everything"),
])
def test_an_option_is_explained_once_and_for_its_command(repo, command, option, meaning):
    (line,) = (line for line in repo.run(command, "--help").stdout.split("\n") if line.strip().startswith(option))
    assert meaning in line


def test_a_loose_skill_is_told_its_place(repo):
    skill = "---\ndescription: Ships.\n---\nShip.\n"
    repo.write({".claude/skills/ship.md": skill})
    (finding,) = repo.json_lines("check")
    assert finding["fix"] == "move it to .claude/skills/ship/SKILL.md"
    (repo / ".claude/skills/ship.md").unlink()
    repo.write({".claude/skills/ship/SKILL.md": skill})
    assert repo.json_lines("check") == []
