"""Each code of `check` is raised by its mistakes and by nothing like them, and is documented."""

import re

import pytest
from finding_cases import CODES, set_up
from support import PROJECT


def documented():
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| (error|warning|note) \|", (PROJECT / "docs/findings.md").read_text())
    return dict(rows)


@pytest.mark.parametrize(
    ("code", "files"),
    [
        pytest.param(code, files, id=f"{code}-{number}")
        for code, set_ups in CODES.items()
        for number, files in enumerate(set_ups[:-1])
    ],
)
def test_a_mistake_raises_its_code(repo, code, files):
    set_up(repo, files)
    severity = documented()[code]
    (finding,) = repo.json_lines("check", status=int(severity == "error"))
    assert (finding["code"], finding["severity"]) == (code, severity)
    assert finding["fix"] and finding["line"] >= 1
    repo.run("check", "--strict", status=int(severity != "note"))
    assert repo.run("check", "--strict", "--disable", f"memory-cut,{code}").stdout == ""


@pytest.mark.parametrize("code", CODES)
def test_a_sound_set_up_raises_nothing(repo, code):
    set_up(repo, CODES[code][-1])
    assert repo.json_lines("check") == []


def test_numbered_rules_out_of_order(repo):
    rules = {f".claude/rules/{number}-rule.md": f"Rule {number}." for number in (3, 9, 1, 7, 5, 2, 8, 4, 6)}
    repo.write(rules)
    assert repo.layers("a.c") != sorted(rules), "this file system lists by name"
    assert [finding["code"] for finding in repo.json_lines("check")] == ["rule-order"]
    repo.write({"CLAUDE.md": "\n".join(f"@{name}" for name in sorted(rules))})
    assert repo.json_lines("check") == []


def test_every_code_is_tested_and_documented():
    table = (PROJECT / "include/ctxfs/engine/finding_codes.def").read_text()
    implemented = re.findall(r'(?m)^FINDING\(\w+, "([a-z-]+)"', table)
    tested_apart = ["history-missing", "layer-lost", "memory-left-behind", "rule-order"]
    tested_apart += ["mention-error", "read-too-large", "result-too-large"]  # in test_gemini.py
    assert sorted(implemented) == sorted(documented()) == sorted([*CODES, *tested_apart])
