"""Values that make the client ignore a whole settings file. tests/unit/settings tries every row of the table."""

import json
import random

import pytest
import settings_keys

# A launch in s/ reads all four.
FILES = ["~/.claude/settings.json", "s/.claude/settings.json", "s/.claude/settings.local.json",
         ".claude/settings.local.json"]
PROJECT_FILE = FILES[1]


def void_files(repo):
    return {repo.name_of(item["file"]): item for item in repo.show("s/a.ts", "--from", "s")["skipped"]
            if item["code"] == "void"}


def test_every_scope_is_judged_by_the_table(repo):
    rng = random.Random(1)
    for _ in range(25):
        trials = {file: rng.choice(settings_keys.all_trials()) for file in FILES}
        repo.write({file: trial.value for file, trial in trials.items()})
        assert set(void_files(repo)) == {file for file, trial in trials.items() if trial.voids}, trials


def test_a_valid_random_setting_voids_nothing(repo):
    rng = random.Random(2)
    for _ in range(25):
        repo.write({file: settings_keys.random_setting(rng, valid=True) for file in FILES})
        assert void_files(repo) == {}


@pytest.mark.parametrize("settings", [
    {"sandbox": {"excludedCommands": "secret"}},
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "secret"}]}]}},
    {"PreToolUse": [{"hooks": [{"type": "command", "command": "secret"}]}]},
])
def test_a_void_file_denies_nothing_and_its_value_is_not_quoted(repo, settings):
    deny = {"permissions": {"deny": ["Read(CLAUDE.md)"]}}
    repo.write({"s/CLAUDE.md": "Be brief.\n", PROJECT_FILE: deny})
    assert repo.layers("s/a.ts", "--from", "s") == []
    repo.write({PROJECT_FILE: deny | settings})
    assert repo.layers("s/a.ts", "--from", "s") == ["s/CLAUDE.md"]
    reason = void_files(repo)[PROJECT_FILE]["reason"]
    assert "must be" in reason and "secret" not in reason


def test_a_managed_file_is_never_void(repo):
    repo.write({"~/managed/managed-settings.json": {"claudeMd": "Be brief.", "verbose": 7}})
    answer = repo.show("a.ts", "--managed-dir", repo / "~/managed")
    assert [layer["content"].strip() for layer in answer["layers"]] == ["Be brief."]


@pytest.mark.parametrize(("opening", "closing", "is_void"), [("[", "]", True), ('{"a":', "}", False)])
def test_deeply_nested_hooks_are_judged(repo, opening, closing, is_void):
    repo.write({PROJECT_FILE: '{"hooks":' + opening * 900 + json.dumps({"hooks": [7]}) + closing * 900 + "}"})
    assert (PROJECT_FILE in void_files(repo)) == is_void


@pytest.mark.parametrize("ending, is_read", [
    (b"", True), (b"\n", True),  # an odd last byte
    (b"\0\0 \0", False), (b"\x3d\xd8", False), (b"\x3d\xd8\0\0", False), (b"\0\xde \0", False),  # NUL; half a pair
])
def test_settings_in_utf16(repo, ending, is_read):
    text = '\ufeff{"claudeMdExcludes": ["**/é😀.md"]}'
    repo.write({"s/.claude/rules/é😀.md": "Be brief.\n", PROJECT_FILE: text.encode("utf-16-le") + ending})
    assert (repo.layers("s/a.ts", "--from", "s") == []) == is_read
