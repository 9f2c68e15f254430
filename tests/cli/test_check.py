"""What a finding says and which line it names, and what only looks like a mistake."""

import re

import pytest
from finding_cases import RULE, SETTINGS, agent, paths, permissions, set_up


def test_an_accident_is_reported_with_its_line_and_waste(repo):
    set_up(repo, {RULE: "---\nnote: x\nglobs: src/**\n---\nConfidential words.\n"})
    tokens = repo.show("a.c")["tokens"]["launch"]
    first, second, _, totals = repo.run("check", status=1).stdout.splitlines()
    assert totals == "1 error, 0 warnings, 0 notes."
    assert re.fullmatch(rf"\.claude/rules/r\.md:3: error: .*\({tokens} tokens\).* \[front-matter-foreign\]", first)
    assert second.startswith("  fix: ") and "Confidential" not in first + second


def test_github_annotations_cannot_be_forged(repo):
    repo.write({".claude/rules/a,b:%\n::error::x.mdc": "x"})
    (line,) = repo.run("check", "--format", "github").stdout.splitlines()
    assert line.startswith(
        "::warning file=.claude/rules/a%2Cb%3A%25\\n%3A%3Aerror%3A%3Ax.mdc,line=1,title=rule-extension::"
    )
    assert "%0Afix: " in line


def test_a_missing_import_is_pointed_at_the_file_meant(repo):
    repo.write({".claude/CLAUDE.md": "@docs/a.md\n@notes.md\n", "docs/a.md": "a", ".claude/NOTES.md": "n"})
    findings = repo.json_lines("check", status=1)
    fixes = {one["line"]: one["fix"].split(";")[0] for one in findings}
    assert fixes == {1: "write @../docs/a.md", 2: "write @NOTES.md"}


def test_what_a_fresh_clone_lacks_is_no_finding(repo):
    repo.write({f"p{number}/CLAUDE.md": f"Package {number}. @gen/api.md" for number in range(120)})
    repo.write({".gitignore": "gen/\ndist/\nmine.md\n", "mine.md": "Mine.", "CLAUDE.md": "@vendor/a.md"})
    repo.write(paths("dist/**"))
    repo.link({".claude/rules/shared": "../../vendor/rules", ".claude/rules/linked.md": "../../mine.md"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    assert repo.json_lines("check") == repo.json_lines("check", "--project-only") == []


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "@.env.local", ".env.local": "x"},
        {"CLAUDE.md": "@.env", ".env": "x", **permissions(deny=["Read(.env)"])},
    ],
)
def test_no_fix_lets_a_secret_in(repo, files):
    repo.write(files)
    (finding,) = repo.json_lines("check", status=None)
    assert finding["fix"].startswith("remove the import")


def test_a_repeated_rule_is_found_on_its_own_line(repo):
    repo.write(permissions(allow=["Read(a)"], deny=["Read(a)"]))
    (finding,) = repo.json_lines("check")
    assert finding["line"] == 4 and f"{SETTINGS}:7" in finding["message"]


@pytest.mark.parametrize("name", ["data/a,b.csv", "a:*", "$HOME/x", " x", "{a,b}.txt"])
@pytest.mark.parametrize("ignored", [False, True])
def test_a_rule_that_matches_an_odd_name_is_not_dead(repo, name, ignored):
    file = name.replace("*", "1")
    repo.write({file: "", ".gitignore": "data/\n" * ignored} | permissions(deny=[f"Read({name})"]))
    is_denied = repo.show(file)["guards"]["read"] == "deny"
    assert is_denied and repo.json_lines("check") == []


def test_a_rule_for_an_ignored_file_is_not_dead_in_a_fresh_clone(repo):
    repo.write({".gitignore": "data/\n"} | permissions(deny=["Read(data/a,b.csv)"]))
    assert repo.json_lines("check") == []


def test_lines_are_not_guessed(repo):
    repo.write({SETTINGS: '{"permissions": {"deny": [\n"Read(x)",\n"Write(caf\\u00e9)"\n]}}'})
    repo.write(agent("hooks:\n  PostToolUse:\n    - hooks: [{type: command, command: x}]\n      matcher: edit"))
    findings = repo.json_lines("check", "--project-only", status=1)
    assert [(one["code"], one["line"]) for one in findings] == [("hook-dead", 7), ("permission-dead", 3)]
