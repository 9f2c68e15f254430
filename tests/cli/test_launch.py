"""The options that describe a launch, and what a whole request costs. Recordings hold the rest."""

import json

import pytest
from support import unwrapped

DENY = {"permissions": {"deny": ["Edit(a.ts)"], "allow": ["Read"]}, "env": {"TOKEN": "DECOY"}}
AGENT = "---\nname: a\ndescription: Reviews changes.\n---\nReview with care.\n"


def test_added_is_the_sum_of_its_parts(repo):
    repo.write({"CLAUDE.md": "Notes.", ".claude/agents/a.md": AGENT, ".claude/skills/s/SKILL.md": "A skill."})
    answer = repo.show("a.ts")
    tokens = answer["tokens"]
    parts = [tokens[key] for key in ("total", "extras", "agents", "framing")]
    assert all(parts) and tokens["added"] == sum(parts) and answer["client"] == "claude"
    assert f"adds {tokens['added']} to a request" in unwrapped(repo.run("show", "a.ts").stdout.split("\n\n")[1])
    assert repo.json_lines("budget")[0]["tokens"] == tokens["total"]


def test_a_main_agent_replaces_the_clients_prompt(repo):
    repo.write({".claude/agents/a.md": AGENT})
    before = repo.show("a.ts")["tokens"]
    repo.write({".claude/settings.json": {"agent": "a"}})
    after = repo.show("a.ts")["tokens"]
    prompt = int(repo.run("tokens", "-", input="Review with care.").stdout.split()[0])
    assert after["agents"] == before["agents"] + prompt and after["client"] < before["client"]


def test_the_clients_part_is_not_guessed(repo):
    repo.env["ANTHROPIC_MODEL"] = "in-house-7b"
    assert repo.show("a.ts")["tokens"]["client"] is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--bare"], "--bare"), (["--safe-mode"], "--safe-mode"), (["--setting-sources", "user"], "--setting-sources")],
)
def test_why_names_the_option_that_turns_a_layer_off(repo, options, cause):
    repo.write({"CLAUDE.md": "Notes."})
    (verdict,) = repo.json_lines("why", "a.ts", "CLAUDE.md", *options, status=1)
    assert (verdict["code"], verdict["fix"]) == ("switched-off", f"drop {cause}")


@pytest.mark.parametrize("options", [["--settings", "gone.json"], ["--settings", "{x"], ["--setting-sources", "all"]])
def test_a_launch_that_would_not_start_is_refused(repo, options):
    assert len(repo.run("show", "a.ts", *options, status=2).stderr.splitlines()) == 1


def test_named_settings_count_with_project_only(repo):
    repo.write({"~/more.json": DENY, "a.ts": ""})
    assert repo.show("a.ts", "--project-only", "--settings", "../more.json")["guards"]["edit"] == "deny"


def test_mount_options_may_hold_commas(repo, fuse):
    repo.write({"CLAUDE.md": "A.", "CLAUDE.local.md": "B.", "~/.claude/CLAUDE.md": "C.", "a.ts": ""})
    with repo.mounted("-o", f"setting-sources=user,local,settings={json.dumps(DENY)},list=all") as mount:
        answer = json.loads((mount / "a.ts.context.json").read_text())
        assert [layer["content"] for layer in answer["layers"]] == ["C.", "B."]
        assert answer["guards"]["edit"] == "deny"
        assert "DECOY" not in (mount / ".ctxfs/status.json").read_text()


@pytest.mark.parametrize("name", ["more.json", "~/.claude.json"])
def test_a_variable_in_a_file_is_watched(repo, fuse, name):
    repo.write({"more.json": {}, "a.ts": ""})
    with repo.mounted("--settings", "more.json") as mount:
        assert json.loads((mount / "a.ts.context.json").read_text())["tokenizer"] == "v4.7"
        repo.write({name: {"env": {"ANTHROPIC_MODEL": "claude-sonnet-4-5"}}})
        assert json.loads((mount / "a.ts.context.json").read_text())["tokenizer"] == "v3"


def test_a_second_mount_with_another_user_folder_is_refused(repo, fuse):
    with repo.mounted():
        repo.run("mount")
        repo.env["CLAUDE_CONFIG_DIR"] = str(repo / "~/other")
        assert "other options" in repo.run("mount", status=2).stderr
