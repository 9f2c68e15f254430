"""ctxfs hook, and the plugin that runs it. tests/conformance/record-conversations --hook tries both with the client."""

import json
import os
import subprocess

import pytest
from support import CTXFS, PROJECT, TIMEOUT_S, scoped
from transcript_writer import Transcript

FILES = {"CLAUDE.md": "Root.\n", "src/CLAUDE.md": "Source.\n", ".claude/rules/sql.md": scoped("**/*.sql")}
WRITE = ("Bash", {"command": "echo > src/a.c"})


@pytest.fixture
def talk(repo):
    repo.write(FILES)
    return Transcript(repo.home, repo.path).prompt().launch("CLAUDE.md")


def hook_input(talk, call, call_id, **more):
    return json.dumps({"hook_event_name": "PreToolUse", "transcript_path": str(talk.file), "cwd": str(talk.cwd),
                       "tool_name": call[0], "tool_input": call[1], "tool_use_id": call_id, **more})


def told(repo, output):
    """The files that the hook tells the model to read."""
    if not output:
        return []
    decision = json.loads(output)["hookSpecificOutput"]
    assert (decision["hookEventName"], decision["permissionDecision"]) == ("PreToolUse", "deny")
    return [repo.name_of(line[2:]) for line in decision["permissionDecisionReason"].splitlines()[1:]]


def ask(repo, talk, *calls):
    talk.answer(*calls).save()
    return [told(repo, repo.run("hook", input=hook_input(talk, call, call_id)).stdout)
            for call, call_id in zip(calls, talk.ids)]


def test_refuses_once_for_a_layer_until_the_next_compaction(repo, talk):
    assert ask(repo, talk, WRITE, WRITE) == [["src/CLAUDE.md"]] * 2
    assert repo.run("hook", input=hook_input(talk, WRITE, talk.ids[0])).stdout == ""
    assert ask(repo, talk, WRITE) == [[]]
    assert ask(repo, talk, ("Write", {"file_path": str(repo / "src/q.sql")})) == [[".claude/rules/sql.md"]]
    assert ask(repo, talk.compact().launch("CLAUDE.md"), WRITE) == [["src/CLAUDE.md"]]


def test_passes_what_is_no_miss(repo, talk):
    assert ask(repo, talk, ("Read", {"file_path": str(repo / "src/a.c")}), ("Bash", {"command": "make"})) == [[], []]
    assert ask(repo, talk.layer("src/CLAUDE.md"), WRITE) == [[]]
    assert ask(repo, talk.tool("Read", ".claude/rules/sql.md"), ("Bash", {"command": "echo > q.sql"})) == [[]]


@pytest.mark.parametrize("command", ["test -f x || echo > src/a.c", "make && cd src && echo > a.c; ls"])
def test_refuses_a_change_that_only_may_be_made(repo, talk, command):
    assert ask(repo, talk, ("Bash", {"command": command})) == [["src/CLAUDE.md"]]


def test_waits_for_a_transcript_that_lags(repo, talk):
    talk.answer(("Read", {"file_path": str(repo / "src/a.c")})).save()
    written = len(talk.lines)
    talk.results().layer("src/CLAUDE.md").answer(WRITE)
    late = "".join(talk.lines[written:])
    with talk.file.open("a") as file, subprocess.Popen([CTXFS, "hook"], cwd=repo.path, env=repo.env, text=True,
                                                       stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        print(late[:40], end="", file=file, flush=True)
        hook.stdin.write(hook_input(talk, WRITE, talk.ids[0]))
        hook.stdin.close()
        with pytest.raises(subprocess.TimeoutExpired):
            hook.wait(0.1)
        print(late[40:], end="", file=file, flush=True)
        assert (hook.stdout.read(), hook.wait(TIMEOUT_S)) == ("", 0)


def test_cannot_trap_an_agent_whose_calls_are_never_logged(repo, talk):
    talk.save()
    assert [told(repo, repo.run("hook", input=hook_input(talk, WRITE, call_id)).stdout) for call_id in "ab"] == [
        ["src/CLAUDE.md"], []]


def test_cannot_trap_an_agent_whose_answers_all_look_like_one(repo, talk):
    talk.answer(WRITE, WRITE).save()
    assert repo.run("hook", input=hook_input(talk, WRITE, talk.ids[0])).stdout
    for note in (repo.root / "run/ctxfs-hook").iterdir():
        os.utime(note, (1, 1), follow_symlinks=False)
    assert repo.run("hook", input=hook_input(talk, WRITE, talk.ids[1])).stdout == ""


def test_a_subagent_has_its_own_layers(repo, talk):
    talk.layer("src/CLAUDE.md").save()
    agent = Transcript(repo.home, repo.path, "talk/subagents/agent-1").prompt().answer(WRITE)
    agent.save()
    output = repo.run("hook", input=hook_input(talk, WRITE, agent.ids[0], agent_id="1", agent_type="Explore")).stdout
    assert told(repo, output) == ["CLAUDE.md", "src/CLAUDE.md"]


def test_never_sends_the_model_to_a_secret(repo, talk):
    repo.write({"src/CLAUDE.md": "@.env\n", "src/.env": "KEY=1\n"})
    assert len(repo.layers("src/a.c")) == 3
    assert ask(repo, talk, WRITE) == [["src/CLAUDE.md"]]


def test_any_trouble_lets_the_call_pass(repo, talk):
    talk.answer(WRITE)
    given = hook_input(talk, WRITE, talk.ids[0])
    assert repo.run("hook", input=given).stdout == ""  # There is no transcript.
    talk.save()
    for words, text in (([], ""), ([], "[1"), ([], given.replace("Pre", "Post")), (["--nonsense"], given)):
        assert repo.run("hook", *words, input=text).stdout == ""
    (repo.root / "run/ctxfs-hook").write_text("It cannot keep its notes.")
    assert repo.run("hook", input=given).stdout == ""


@pytest.mark.parametrize("words", ["--project-only hook", "--from src hook", "hook --from", "hook operand",
                                   "hook --from /nowhere"])
def test_a_wrong_command_line_refuses_nothing(repo, words):
    done = repo.run(*words.split(), input="{}")
    assert done.stdout == "" and done.stderr.startswith("ctxfs: ")


def test_other_commands_still_fail_with_hook_among_their_words(repo):
    for words in ("--json show hook", "nonsense hook"):
        assert repo.run(*words.split(), status=2).stderr


def test_the_plugin_runs_the_hook_and_survives_without_ctxfs(repo, talk):
    (entry,) = json.loads((PROJECT / "mount-helpers/claude/hooks/hooks.json").read_text())["hooks"]["PreToolUse"]
    command = entry["hooks"][0]["command"]
    talk.answer(WRITE).save()
    assert told(repo, repo.call("sh", "-c", command, input=hook_input(talk, WRITE, talk.ids[0])).stdout)
    assert repo.call("sh", "-c", f"PATH=/nowhere; {command}").stdout == ""
    extras = repo.show("src/a.c", "--plugin-dir", PROJECT / "mount-helpers/claude")["extras"]
    assert "ctxfs:trim-instructions" in [extra["name"] for extra in extras]
