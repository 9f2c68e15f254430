"""What the recordings cannot hold: how extras and guards are shown, and what is never shown."""

import json
import random

import pytest
from support import scoped, unwrapped


def definition(body="Body.\n", **keys):
    return "---\n" + "".join(f"{key.replace('_', '-')}: {value}\n" for key, value in keys.items()) + "---\n" + body


def hook(command, matcher="Edit|Write", **keys):
    return {"PostToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **keys}]}]}


def test_extras_have_a_sum_of_their_own(repo):
    repo.write({"CLAUDE.md": "Root.", "src/a.c": ""})
    before = repo.show("src/a.c")["tokens"]
    repo.write(
        {
            ".claude/skills/deploy/SKILL.md": definition(description="Ships it"),
            "src/.claude/skills/lint/SKILL.md": definition(description="Lints it"),
            ".claude/skills/secret/SKILL.md": definition(description="Manual", disable_model_invocation="true"),
        }
    )
    answer = repo.show("src/a.c")
    assert [(one["name"], one["loads"]) for one in answer["extras"]] == [("deploy", "launch"), ("lint", "access")]
    assert answer["tokens"]["total"] == before["total"]
    assert answer["tokens"]["extras"] == sum(one["tokens"] for one in answer["extras"])
    assert [item["code"] for item in answer["skipped"]] == ["hidden"]
    text = repo.run("show", "--summary", "src/a.c").stdout
    assert f"With {answer['tokens']['extras']} of extras" in text
    assert "listed on access: {0} tokens {0} lint".format(answer["extras"][1]["tokens"]) in unwrapped(text)


def test_like_agents_share_a_launch_and_keep_their_own_figures(repo):
    chance = random.Random(1)
    choices = {"model": ["haiku", "claude-haiku-4-5", "inherit"], "tools": ["Read", "Skill", "Read, Skill"],
               "omitClaudeMd": ["true"], "skills": ["one", "gone"], "memory": ["project"]}
    repo.write({"CLAUDE.md": "Use NASA APIs.", "src/CLAUDE.md": "Nested.", "src/a.c": ""})
    repo.write({f"{folder}.claude/skills/{name}/SKILL.md": definition(description="Uses NASA APIs")
                for folder, name in (("", "one"), ("src/", "two"))})
    for number in range(60):
        fields = {key: chance.choice(values) for key, values in choices.items() if chance.random() < 0.4}
        repo.write({f".claude/agents/a{number}.md": definition(name=f"a{number}", description="Helps", **fields),
                    f".claude/agent-memory/a{number}/MEMORY.md": "Remember. " * number})
    lines = repo.run("show", "--agents", "src/a.c").stdout.split("\n")
    rows = [line.replace("|", " ").split() for line in lines if line.startswith("| ")][1:]
    answers = repo.json_lines("show", "--agents", "src/a.c")
    keys = ("total", "launch", "access", "extras")
    assert len(rows) > 60
    assert rows == [[one["agent"] or "(main)", *(str(one["tokens"][key]) for key in keys)] for one in answers]


def test_the_agents_table_has_what_each_gets_and_lacks(repo):
    repo.write(
        {
            "CLAUDE.md": "Root.",
            ".claude/rules/c.md": scoped("*.c"),
            "a.c": "",
            ".claude/agents/reviewer.md": definition(name="reviewer", description="Reviews", omitClaudeMd="true"),
            ".claude/agents/broken.md": definition(name="broken"),
        }
    )
    text = repo.run("show", "--agents", "a.c").stdout
    rows = {
        row[1]: row[2:]
        for row in ([cell.strip() for cell in line.split("|")] for line in text.split("\n") if "| " in line)
    }
    groups = [unwrapped(paragraph) for paragraph in text.split("\n\n")]
    assert groups[2].startswith("- (main), general-purpose") and groups[2].endswith(" gets: 2 layers")
    assert "- Explore, Plan gets: 1 layer lacks: CLAUDE.md" in groups
    assert "- reviewer gets: 1 layer, its prompt lacks: CLAUDE.md" in groups
    assert "Not an agent: .claude/agents/broken.md" in text
    for answer in repo.json_lines("show", "--agents", "a.c")[1:]:
        assert answer["layers"] == repo.show("a.c", "--agent", answer["agent"])["layers"]
        assert int(rows[answer["agent"]][0]) == answer["tokens"]["total"]


def test_compaction_loses_the_access_layers(repo):
    repo.write({"CLAUDE.md": "Root.", ".claude/rules/c.md": scoped("*.c"), "a.c": ""})
    answer = repo.show("a.c", "--after-compact")
    assert [repo.name_of(one["file"]) for one in answer["layers"]] == ["CLAUDE.md"]
    assert [(repo.name_of(one["file"]), one["code"]) for one in answer["skipped"]] == [
        (".claude/rules/c.md", "compacted")
    ]


def test_guards_name_the_deciding_rule(repo):
    repo.write({"legacy/a.c": "", "a.c": "", ".claude/settings.json": {"permissions": {"deny": ["Edit(/legacy/**)"]}}})
    assert repo.show("legacy/a.c")["guards"] == {
        "read": "default",
        "edit": "deny",
        "hooks": [],
        "rules": [
            {"rule": "Edit(/legacy/**)", "effect": "deny", "file": str(repo / ".claude/settings.json"), "line": 4}
        ],
    }
    text = unwrapped(repo.run("show", "legacy/a.c").stdout)
    assert "edit: deny, by Edit(/legacy/**) at .claude/settings.json:4." in text
    assert "No permission rule or hook applies" in repo.run("show", "a.c").stdout


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("/opt/bin/notify --token hunter2", "notify"),
        ("TOKEN=hunter2 notify", "notify"),
        ("TOKEN='a hunter2' notify;hunter2", "notify"),
        ("TOKEN=$(echo hunter2) notify", "sh"),
        ("notify 'hunter2", "sh"),
        ("T=1;notify hunter2", "sh"),
        ("URL=x&&curl https://example.invalid/hunter2", "sh"),
    ],
)
@pytest.mark.parametrize("settings", ["~/.claude/settings.json", ".claude/settings.local.json"])
def test_a_private_hook_is_shown_by_its_program_alone(repo, settings, command, shown):
    repo.write({"a.c": "", settings: {"hooks": hook(command)}})
    assert [one["command"] for one in repo.show("a.c")["guards"]["hooks"]] == [shown]
    assert "hunter2" not in repo.run("show", "a.c").stdout


def test_a_shared_hook_is_shown_and_never_run(repo):
    repo.write({"a.c": "", ".claude/settings.json": {"hooks": hook("touch ran")}})
    text = repo.run("show", "a.c").stdout
    assert "touch ran on edit, PostToolUse Edit|Write" in unwrapped(text) and "never runs or counts" in text
    assert not (repo / "ran").exists()


def test_no_secret_is_printed(repo, fuse):
    web_hook = {"type": "http", "url": "https://example.invalid/hunter2", "headers": {"Key": "hunter2"}}
    servers = {
        "db": {"command": "db", "args": ["hunter2"], "env": {"KEY": "hunter2"}},
        "web": {"type": "http", "url": "https://example.invalid/?hunter2", "headers": {"Key": "hunter2"}},
    }
    repo.write(
        {
            "a.c": "",
            ".mcp.json": '{"hunter2',
            "~/.claude.json": {"mcpServers": servers},
            ".claude/settings.json": {"env": {"KEY": "hunter2"}, "hooks": {"PreToolUse": [{"hooks": [web_hook]}]}},
            ".claude/settings.local.json": {
                "permissions": {"deny": ["Bash(curl:*)"], "allow": ["Bash(curl -u hunter2)", "bash(hunter2)"]}
            },
        }
    )
    with repo.mounted() as mount:
        texts = [
            (mount / name).read_text() for name in (".ctxfs/launch.context", ".ctxfs/launch.json", "a.c.context.json")
        ]
    findings = repo.run("check", status=1).stdout
    assert "allow-overridden" in findings and "hunter2" not in "".join(texts) + findings
    assert [server["name"] for server in json.loads(texts[1])["mcp_servers"]] == ["db", "web"]
    assert "db web these 2: ~/.claude.json" in unwrapped(texts[0])
    assert "of the model's context window of 1,000,000 tokens" in unwrapped(texts[0])


def test_the_new_inputs_are_watched(repo, fuse):
    repo.write({"src/a.c": "", ".claude/agents/helper.md": definition(name="helper", description="Helps")})
    edits = [
        {".claude/skills/one/SKILL.md": definition(description="First")},
        {".claude/skills/one/SKILL.md": definition(description="Second")},
        {"~/.claude/commands/git/commit.md": "Commits.\n"},
        {"src/.claude/skills/two/SKILL.md": definition(description="Nested")},
        {".gitignore": "src/\n"},
        {".claude/agents/helper.md": definition(name="helper", description="Helps", skills="one", memory="user")},
        {"~/.claude/agent-memory/helper/MEMORY.md": "Remember.\n"},
        {".claude/settings.json": {"permissions": {"allow": ["Edit(src/**)"]}, "hooks": hook("lint")}},
        {"~/.claude.json": {"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}},
    ]
    with repo.mounted("--agent", "helper") as mount:
        before = (mount / "src/a.c.context.json").read_text()
        for edit in edits:
            repo.write(edit)
            after = (mount / "src/a.c.context.json").read_text()
            assert after != before and json.loads(after) == repo.show("src/a.c", "--agent", "helper"), edit
            before = after
        assert json.loads((mount / ".ctxfs/launch.json").read_text())["mcp_servers"] == []
        repo.write(
            {
                ".mcp.json": {"mcpServers": {"db": {"command": "db"}}},
                ".claude/settings.local.json": {"enableAllProjectMcpServers": True, "outputStyle": "learning"},
            }
        )
        launch = json.loads((mount / ".ctxfs/launch.json").read_text())
        assert (launch["mcp_servers"][0]["name"], launch["output_style"]) == ("db", "Learning")
