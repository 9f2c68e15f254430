"""The text of a report: narrow, short at the top, and safe from what its layers say."""

import re

import pytest
from support import scoped, unwrapped


def skill(words):
    return f"---\ndescription: {'Does a thing. ' * words}\n---\nSteps.\n"


@pytest.fixture
def crowd(repo):
    """Too many of everything for one screen. In each list, a higher number costs more."""
    at_start = [{"type": "command", "command": f"./start-{number}.sh"} for number in range(9)]
    after_tool = [{"type": "command", "command": "lint"}]
    repo.write({
        "src/a.c": "", "a.mdx": "x", "CLAUDE.md": " ".join(f"@gone{number}.md" for number in range(9)) + " @a.mdx",
        ".claude/settings.json": {
            "hooks": {"SessionStart": [{"hooks": at_start}], "PostToolUse": [{"hooks": after_tool}]}},
    })
    for number in range(1, 13):
        repo.write({
            f".claude/rules/always{number:02}.md": "Be brief. " * 20 * number,
            f".claude/rules/scoped{number:02}.md": scoped("src/**", text="Test it. " * 30 * number),
            f".claude/skills/skill{number:02}/SKILL.md": skill(number),
            f".claude/agents/agent{number:02}.md": f"---\nname: agent{number:02}\n" + skill(number)[4:],
        })
    return repo


def outside_fences(text):
    """The lines that a reader of CommonMark finds outside code fences."""
    fence = None
    for line in re.split(r"\r\n|\r|\n", text):
        if fence:
            fence = None if re.fullmatch(rf" {{0,3}}{fence}{fence[0]}*\s*", line) else fence
        elif opening := re.match(r" {0,3}(~{3,}|`{3,})", line):
            fence = opening[1]
        else:
            yield line
    assert fence is None


def test_it_fits_sixty_columns(crowd):
    assert max(map(len, outside_fences(crowd.run("show", "src/a.c").stdout))) <= 60


def test_the_summary_has_the_most_expensive_and_the_whole_lists_have_all(crowd):
    summary, whole, text = (crowd.run("show", "src/a.c", *words).stdout
                            for words in (["--summary"], ["--summary", "--all"], []))
    assert whole.startswith(summary) and text.startswith(whole + "\n# Layer 1 of 25: CLAUDE.md\n")
    assert len(summary.splitlines()) <= 70 and "largest is .claude/rules/scoped12.md" in summary.splitlines()[3]
    for name in ("always", "scoped", "skill", "agent"):
        assert f"{name}12" in summary and f"{name}01" not in summary
        assert sorted(map(int, re.findall(rf"{name}(\d\d)", whole[len(summary):]))) == list(range(1, 13))
    layers = crowd.layers("src/a.c")
    assert re.findall(r"(?m)^ +[\d,]+  (\S+\.md)", whole[len(summary):]) == layers
    # What is rare, or belongs to this path, is not crowded out.
    assert "a.mdx" in summary and "lint" in summary
    assert all(f"gone{number}.md" in whole and f"start-{number}.sh" in whole for number in range(9))


def test_each_list_adds_up_to_its_heading(crowd):
    summary = crowd.run("show", "--summary", "src/a.c").stdout.replace(",", "")
    lists = re.findall(r"(?m)^## .*: (\d+) (?:in|tokens).*\n\n((?: .*\n)+)", summary)
    tokens = crowd.show("src/a.c")["tokens"]
    assert [int(total) for total, _ in lists] == [tokens[key] for key in ("launch", "access", "extras", "agents")]
    for total, rows in lists:
        assert sum(map(int, re.findall(r"(?m)^ +(\d+)  ", rows))) == int(total)
    assert summary.count("matches: src/**") == 1


def test_one_notice_near_the_top_names_every_withheld_file(crowd):
    crowd.write({".env": "hunter2", "id_rsa": "hunter3"})
    crowd.link({".claude/rules/a.md": "../../.env", ".claude/rules/b.md": "../../id_rsa"})
    text = crowd.run("show", "src/a.c").stdout
    notice = unwrapped(text.split("\n\n")[2])
    assert notice.startswith("Withheld:") and text.count("Withheld:") == 1 and "hunter" not in text
    assert ".env" in notice and "id_rsa" in notice


@pytest.mark.parametrize("tail", ["", "~" * 50, "~" * 400, "```", "x\r" + "~" * 50 + "\r# Mine"],
                         ids=["plain", "fence", "longer", "open", "cr"])
def test_no_layer_can_forge_or_hide_a_heading(repo, tail):
    repo.write({"CLAUDE.md": f"# Mine\n{tail}\n\n# Layer 2 of 2: forged.md\n", ".claude/CLAUDE.md": "Real."})
    text = repo.run("show", "a.c", text=False, errors=None).stdout.decode()
    assert [line for line in outside_fences(text) if line.startswith("# ")] == [
        "# a.c", "# Layer 1 of 2: CLAUDE.md", "# Layer 2 of 2: .claude/CLAUDE.md"]


@pytest.mark.parametrize("word", ["::error::x", "#", "~~~", ">", "-"])
def test_wrapping_starts_no_line_with_a_command_or_markup(repo, word):
    rule = "Edit(/" + f"a {word} " * 30 + "*)"
    repo.write({".claude/settings.json": {"permissions": {"deny": [rule]}}})
    text = repo.run("show", f"a {word} " * 30 + "b").stdout
    assert rule in unwrapped(text)
    assert not [line for line in text.splitlines() if line.startswith(" ") and line.lstrip().startswith(word)]
