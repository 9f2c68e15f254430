"""What the commands quote of a user's files holds no credential, and nothing that a terminal acts on."""

import json
import random
import re
import string

import pytest
from support import scoped

SETTINGS = ".claude/settings.json"
RULE = ".claude/rules/r.md"


def noise(length):
    return "".join(random.Random(length).choices(string.ascii_letters + string.digits, k=length))


SECRET = noise(36)
TOKEN = "ghp_" + SECRET
MASKED = "ghp_" + "*" * 36
KEY_LINES = re.findall(".{64}", noise(64 * 25))
KEY = "\n".join([f"-----BEGIN RSA {'PRIVATE'} KEY-----", *KEY_LINES, "-----END RSA PRIVATE KEY-----"])


@pytest.mark.parametrize(
    "command",
    [
        "grep Key",
        "grep --json Key",
        "show --sections a.ts",
        "show --summary a.ts",
        "tokens --sections CLAUDE.md",
        *(f"check --format {form}" for form in ("text", "json", "github", "sarif")),
    ],
)
def test_a_pasted_credential_is_masked(repo, command):
    hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"notify {TOKEN}"}]}]}
    repo.write({"CLAUDE.md": f"# Key {TOKEN}\n", RULE: scoped(f"./{TOKEN}/**"), SETTINGS: {"hooks": hooks}, "a.ts": ""})
    said = repo.run(*command.split(), status=None).stdout
    assert MASKED in said and SECRET not in said


def test_grep_finds_a_credential_and_shows_it_only_when_asked(repo):
    repo.write({"CLAUDE.md": f"Schlüssel {TOKEN}, {TOKEN}.\n"})
    assert repo.json_lines("grep", "-F", TOKEN)[0]["text"] == f"Schlüssel {MASKED}, {MASKED}."
    assert TOKEN in repo.run("grep", "--reveal", "ghp_").stdout


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_grep_masks_each_line_of_a_private_key(repo, line_end):
    repo.write({"CLAUDE.md": f"{KEY}\nAfter.\n".replace("\n", line_end)})
    lines = [match["text"] for match in repo.json_lines("grep", ".")]
    assert lines[1:] == ["*" * 64] * len(KEY_LINES) + ["-----END RSA PRIVATE KEY-----", "After."]


def test_a_credential_in_the_place_of_another_is_new(repo):
    repo.write({"CLAUDE.md": f"Use {TOKEN}.\n{KEY}\n"})
    repo.commit()
    repo.write({"CLAUDE.md": f"Intro.\nTake {TOKEN}.\n{KEY}\n".replace("\n", "\r\n")})
    assert repo.json_lines("check", "--since", "HEAD") == []
    repo.write({"CLAUDE.md": f"Use ghp_{SECRET[::-1]}.\n{KEY}\n"})
    (finding,) = repo.json_lines("check", "--since", "HEAD", status=1)
    assert (finding["code"], finding["line"]) == ("secret-pasted", 1)


def test_other_hidden_text_in_the_same_place_is_new(repo):
    repo.write({"CLAUDE.md": "Notes.\U000e0041\U000e0042\n"})
    repo.commit()
    assert repo.json_lines("check", "--since", "HEAD") == []
    repo.write({"CLAUDE.md": "Notes.\U000e0043\U000e0044\n"})
    assert [finding["code"] for finding in repo.json_lines("check", "--since", "HEAD", status=1)] == ["text-hidden"]


def test_a_patch_leaves_out_a_fix_beside_a_credential_in_settings(repo):
    settings = {"permissions": {"deny": ["Write(src/a.ts)", f"Bash(curl -H {TOKEN})"]}}
    repo.write({SETTINGS: json.dumps(settings, indent=2)})
    done = repo.run("check", "--fix", "--dry-run", status=1)
    assert done.stdout == "" and "leaves out" in done.stderr and SECRET not in done.stderr
    repo.run("check", "--fix")
    assert "Edit(src/a.ts)" in (repo / SETTINGS).read_text()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (SETTINGS, '{"env": {\n"A": "DECOY"},\n"permissions": {"deny": ["Write(src/a.ts)"]},\n\n"env": {"B": "b"}}'),
        (RULE, "---\npaths:\n  - **/*.ts\nenv: {A: DECOY}\n---\nText.\n"),
        (RULE, "# Title\n---\npaths: src/**\nenv: {A: DECOY}\n---\nText.\n"),
    ],
    ids=["repeated", "broken", "misplaced"],
)
def test_a_patch_shows_no_variable_that_the_client_overlooks(repo, file, text):
    repo.write({file: text, "src/a.ts": ""})
    done = repo.run("check", "--fix", "--dry-run", status=1)
    assert done.stdout == "" and "leaves out" in done.stderr


@pytest.mark.parametrize("command", ["show a.ts", "grep .", "check", "log", "diff --layers HEAD~1"])
def test_json_escapes_what_a_terminal_or_a_runner_acts_on(repo, command):
    unruly = "\x7f\x9b\u202e\u2028##[error]"
    repo.write({"a.ts": ""})
    repo.commit()
    repo.write({f".claude/rules/£{unruly}….md": f"---\nglobs: x\n---\n# {unruly}\n"})
    repo.commit()
    said = repo.run(*command.split(), "--json", status=None).stdout
    assert not re.search(r"[\x7f\x9b\u202e\u2028]|##\[", said)
    assert f"£{unruly}…" in json.dumps(json.loads(said.splitlines()[0]), ensure_ascii=False)
