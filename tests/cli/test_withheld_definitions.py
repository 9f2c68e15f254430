"""No word of an agent, skill, command or output style is printed if its file is withheld, not even its name."""

import json
import re

import pytest
from lsp.editor import Editor, position_of
from support import CTXFS
from transcript_writer import Transcript

NAME = "decoy-name"
SETTINGS = ".claude/settings.json"
AGENT = ".claude/agents/x.md"
SKILL = ".claude/skills/x/SKILL.md"
STYLE = ".claude/output-styles/x.md"
LINKS = [AGENT, SKILL, f"src/{SKILL}", ".claude/commands/x.md", STYLE]
HOOKS = {event: [{"matcher": "Read|decoy", "hooks": [{"type": "command", "command": "decoy-program decoy"}]}]
         for event in ("PreToolUse", "decoyEvent")}
TEXT = f"""---
name: {NAME}
description: decoy description
when_to_use: decoy use
model: decoy-model
tools: Read, Edit, Skill, decoy, Bsah(decoy)
allowedTools: decoy
skills: decoy-skill
memory: project
hooks: {json.dumps(HOOKS)}
---
# decoy heading

See `src/decoy.ts`, @decoy.md and `npm run decoy`.
"""
TEXTS = {
    "plain": TEXT,
    "scoped": TEXT.replace("memory:", 'paths: ["[decoya].ts", "./decoy", "!decoy"]\nmemory:'),
    "broken": TEXT.replace("memory: project", 'decoy: [*decoy "\n\tdecoy: {'),
}


def hook_for(matcher):
    return {"SubagentStart": [{"matcher": matcher, "hooks": [{"type": "command", "command": "greet"}]}]}


def lay_out(repo, link, text=TEXT, real=".env"):
    repo.write({"CLAUDE.md": "Notes.", "src/a.ts": "", "package.json": {"scripts": {}}})
    repo.write({"~/.claude.json": {"projects": {str(repo.path): {"hasTrustDialogAccepted": True}}}})
    repo.commit()
    repo.write({real: text})
    repo.link({link: "../" * link.count("/") + real.replace("~", "..")})
    repo.commit()


def said_by_commands(repo, link):
    commands = [["show", "src/a.ts"], ["show", "--all", "src/a.ts"], ["show", "--agents", "src/a.ts"],
                ["show", "--sections", "src/a.ts"], ["why", "src/a.ts", link], ["why", "CLAUDE.md", link],
                ["check"], ["budget"], ["grep", "."], ["diff"], ["diff", "--layers"], ["diff", "HEAD~"], ["log"],
                ["show", "--agent", "nobody", "src/a.ts"], ["show", "--agent", AGENT, "src/a.ts"]]
    commands += [[*command, "--json"] for command in commands]
    commands += [["reach", link], ["check", "--fix", "--dry-run"], ["check", "--format", "sarif"],
                 ["budget", "--format", "html"]]
    runs = [repo.run(*command, status=None) for command in commands]
    assert [done.stderr for done in runs if done.returncode > 1 and "unknown agent" not in done.stderr] == []
    return "".join(done.stdout + done.stderr for done in runs)


def said_by_server(repo, link, text):
    editor = Editor([CTXFS, "lsp"], repo.path, cwd=repo.home, env=repo.env)
    try:
        editor.start().ask("ctxfs/context", "src/a.ts")
        editor.ask("textDocument/codeLens", link)
        for part in NAME, "decoy heading", "decoy.md":
            editor.ask("textDocument/hover", link, position=position_of(text, part))
        for diagnostic in editor.diagnostics(link):
            editor.actions(link, diagnostic)
        return json.dumps(editor.heard)
    finally:
        editor.end()


@pytest.mark.parametrize("real", [".env", "~/notes.txt"])
@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("link", LINKS)
def test_nothing_is_quoted(repo, link, kind, real):
    lay_out(repo, link, TEXTS[kind], real)
    repo.write({real: TEXTS[kind].replace("See", "Read")})
    repo.write({"~/.claude/settings.json": {"outputStyle": NAME}, SETTINGS: {"hooks": hook_for("d" + NAME[2:])}})
    said = said_by_commands(repo, link) + said_by_server(repo, link, TEXTS[kind])
    assert re.findall(".{0,60}decoy.{0,30}", said, re.IGNORECASE) == []


def test_reveal_prints_the_name_and_the_hooks(repo):
    lay_out(repo, AGENT)
    answer = repo.show("src/a.ts", "--agent", NAME, "--reveal")
    assert (answer["agent"], answer["guards"]["hooks"][0]["command"]) == (NAME, "decoy-program")
    assert repo.show("src/a.ts", "--agent", NAME)["guards"]["hooks"][0]["command"] == "(private)"


@pytest.mark.parametrize("settings", [{}, {"agent": NAME}, {"permissions": {"deny": [f"Agent({NAME})"]}},
                                      {"outputStyle": NAME}])
def test_the_real_name_still_decides_and_is_counted(repo, settings):
    lay_out(repo, AGENT)
    repo.link({STYLE: "../../.env"})
    repo.write({"~/.claude/settings.json": settings})
    assert repo.show("src/a.ts")["tokens"] == repo.show("src/a.ts", "--reveal")["tokens"]
    assert NAME not in repo.run("show", "--all", "src/a.ts").stdout


def test_the_launch_report_of_a_mount_has_no_name(repo, fuse):
    lay_out(repo, AGENT)
    repo.link({STYLE: "../../.env"})
    repo.write({"~/.claude/settings.json": {"outputStyle": NAME}, SETTINGS: {"hooks": hook_for("d.*name")}})
    with repo.mounted("-o", f"agent={NAME}") as mount:
        launch = (mount / ".ctxfs/launch.json").read_text()
    assert json.loads(launch)["output_style"] == STYLE
    assert "greet" in launch and "decoy" not in launch


@pytest.mark.parametrize("asked", [NAME, AGENT])
def test_the_file_stands_for_the_name_of_an_agent(repo, asked):
    lay_out(repo, AGENT)
    repo.write({SETTINGS: {"hooks": hook_for("d.*name")}})
    answer = repo.show("src/a.ts", "--agent", asked)
    assert (answer["agent"], [extra["name"] for extra in answer["extras"]]) == (AGENT, [AGENT])
    assert NAME not in repo.run("show", "src/a.ts", "--agent", asked).stdout
    assert "names no agent" not in repo.run("check", status=1).stdout


def test_replay_does_not_take_the_name_from_a_transcript(repo):
    lay_out(repo, AGENT)
    Transcript(repo.home, repo.path).prompt().answer().save()
    agent = Transcript(repo.home, repo.path, "talk/subagents/agent-1").prompt().shell("echo > a")
    agent.save().with_suffix(".meta.json").write_text(json.dumps({"agentType": NAME}))
    (answer,) = repo.json_lines("replay", status=1)
    assert (answer["agents"][1]["agent"], answer["misses"][0]["agent"]) == (AGENT, AGENT)
