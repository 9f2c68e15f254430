"""ctxfs replay: against conversations recorded from the real client, and against written ones."""

import json
import os
import re
from datetime import timedelta

import cases
import pytest
import transcripts
from support import CTXFS, PROJECT, Repository, is_sanitized, scoped
from transcript_writer import Transcript

RECORDED = cases.load(PROJECT / "tests/conformance/conversations.jsonl")
FILES = {"CLAUDE.md": "Root.\n", "src/CLAUDE.md": "Source.\n", "src/a.c": "", "db/q.sql": "",
         ".claude/rules/sql.md": scoped("**/*.sql")}


@pytest.fixture
def talk(repo):
    repo.write(FILES)
    return Transcript(repo.home, repo.path).prompt("a private prompt").launch("CLAUDE.md")


def replay(repo, talk, *words):
    talk.save()
    (answer,) = repo.json_lines("replay", *words, status=None)
    return answer


def misses(repo, talk):
    return [(miss["path"], repo.name_of(miss["layer"]), miss["cause"]) for miss in replay(repo, talk)["misses"]]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_agrees_with_the_requests_of_the_real_client(case, tmp_path):
    root = tmp_path.resolve()
    transcripts.lay_out(case, root)
    answers = transcripts.replay(CTXFS, case, root)
    assert transcripts.held_by_step(answers, root) == transcripts.recorded_by_step(case)
    assert [answer["disagreements"] for answer in answers] == [[]] * len(answers)
    found = [(transcripts.in_checkout(miss["path"]), transcripts.in_checkout(cases.name_of(miss["layer"], root)))
             for answer in answers for miss in answer["misses"]]
    assert sorted(found) == transcripts.recorded_misses(CTXFS, case, root, with_late_rule=True)


def test_each_cause(repo, talk):
    talk.tool("Write", "src/new.c").layer("src/CLAUDE.md").tool("Edit", "src/a.c").shell("echo > db/q.sql")
    talk.compact().launch("CLAUDE.md").tool("Edit", "src/a.c").layer("src/CLAUDE.md").tool("Edit", "db/q.sql")
    talk.tool("Edit", "lib/b.c").answer()
    repo.write({"lib/CLAUDE.md": "Later.\n"})
    os.utime(repo / "lib/CLAUDE.md", (talk.time.timestamp() + 60,) * 2)
    assert misses(repo, talk) == [
        ("src/new.c", "src/CLAUDE.md", "arrived-with-write"), ("db/q.sql", ".claude/rules/sql.md", "shell-write"),
        ("src/a.c", "src/CLAUDE.md", "compacted"), ("db/q.sql", ".claude/rules/sql.md", "never-arrived"),
        ("lib/b.c", "lib/CLAUDE.md", "newer-than-conversation")]
    text = repo.run("replay", status=1).stdout
    assert text.splitlines()[2].startswith("5 misses")
    assert "  - src/CLAUDE.md, for src/new.c at step 1\n  fix: " in text
    assert "| src/CLAUDE.md | access | 2-3, 5-7 " in text


def test_a_path_outside_the_launch_folder(repo):
    repo.write(FILES)
    talk = Transcript(repo.home, repo / "db").prompt().add("attachment", attachment={
        "type": "instructions", "files": [{"path": str(repo / "CLAUDE.md"), "content": "Root."}]})
    assert misses(repo, talk.shell("echo > ../src/a.c")) == [("src/a.c", "src/CLAUDE.md", "outside-launch-folder")]


def test_a_subagent_without_launch_layers(repo, talk):
    agent = Transcript(repo.home, repo.path, "talk/subagents/agent-1").prompt().shell("echo > a")
    agent.save().with_suffix(".meta.json").write_text('{"agentType": "Explore"}')
    assert replay(repo, talk.answer())["misses"] == [
        {"path": "a", "layer": str(repo / "CLAUDE.md"), "cause": "agent-omits", "agent": "Explore", "step": 1}]


def test_no_miss_for_a_refused_call_or_a_layer_that_was_read(repo, talk):
    talk.tool("Edit", "src/a.c", is_error=True).shell("echo > src/a.c", is_error=True)
    talk.tool("Read", "src/CLAUDE.md").tool("Edit", "src/a.c")
    talk.shell("cat .claude/rules/sql.md").shell("echo > db/q.sql").shell("echo > /elsewhere/q.sql").save()
    assert "No misses" in repo.run("replay").stdout


@pytest.mark.parametrize(("rest", "is_held"), [("2>/dev/null", True), ("2>&1", True), (">/dev/null", False),
                                               ("1>/dev/null", False), ("&>/dev/null", False), ("| head", False)])
def test_cat_gives_a_layer_only_if_the_model_sees_its_output(repo, talk, rest, is_held):
    talk.shell(f"ls >/dev/null; cat src/CLAUDE.md {rest}").shell("echo > src/a.c")
    assert len(misses(repo, talk)) == (not is_held)


def test_a_read_in_the_same_answer_comes_too_late(repo, talk):
    path = {"file_path": str(repo / "src/a.c")}
    talk.answer(("Read", path), ("Edit", path)).results().layer("src/CLAUDE.md")
    assert misses(repo, talk) == [("src/a.c", "src/CLAUDE.md", "arrived-with-write")]


@pytest.mark.parametrize(("command", "changed", "is_read"), [
    ("sed -i 's/a > b/c/' src/a src/b", "a b", True),
    ("sed -E -e s/a/b/ --in-place=.bak src/a", "a", True),
    ("sed -nEi.tef s/a/b/ src/a", "a", True),
    ("sed -i '' s/a/b/ src/a", "a", True),
    ("sed -i .bak src/no src/a", "a", True),
    ("echo ${X} \"${Y}\" > src/a", "a", True),
    ("echo ${X:- > src/no }", "", False),
    ("echo $[ 1 > src/no ]", "", False),
    ("sed -n 1p src/a", "", True),
    ("echo 'a > src/no' \\> src/no 2>&1 >>src/a 2> \"src/b\" # > src/no", "a b", True),
    ("cat <<'END' >src/a\necho > src/no\nEND\necho &>src/b", "a b", True),
    ("echo | tee -a src/a src/b >/dev/null", "a b", True),
    ("cp -r x src/a; mv y src; cp u v src/; cp -t src w", "a u v w y", True),
    ("cd src && X=1 /bin/sed -i s/a/b/ a", "a", True),
    ("cd $DIR && echo > src/a", "", False),
    ("echo > src/$NAME; sed -i s/a/b/ src/*.c; echo > src/a", "a", False),
    ("make > src/a", "a", False),
    ("echo > src/a; echo $(echo > src/no)", "a", False),
    ("(cd db; echo > src/no)", "", False),
    ("if false; then echo > src/no; fi", "", False),
    ("[[ a > src/no ]]", "", False),
    ("echo 'open > src/no", "", False),
    ("test -f x || echo > src/no", "", False),
    ("test -f x || echo | tee src/no", "", False),
    ("echo > src/a || echo > src/no; echo > src/b", "a b", False),
    ("test -f x || echo > src/no && echo > src/a", "a", False),
    ("test -f x && echo | tee src/a &&\n  ls\n# done\n", "a", True),
    ("test -f x && echo > src/no; ls", "", False),
    ("test -f x && echo > src/no || true", "", False),
    ("test -f x && echo > src/no &", "", False),
    ("test -f x && echo > src/no && (ls)", "", False),
    ("mkdir -p src && cd src && echo > a; ls", "a", True),
    ("cd src & echo > no", "", False),
    ("test -d x || cd src; echo > no", "", False),
    ("test -f x || cat src/CLAUDE.md", "", False),
])
def test_shell_commands(repo, talk, command, changed, is_read):
    answer = replay(repo, talk.shell(command))
    assert sorted(miss["path"] for miss in answer["misses"]) == [f"src/{name}" for name in changed.split()]
    assert answer["not_known"]["shell_commands"] == (not is_read)


@pytest.mark.parametrize("rest", ["false && echo > src/b", "echo > src/b\n# done", "(false)"])
def test_a_failed_command_counts_only_as_far_as_it_must_have_run(repo, talk, rest):
    talk.shell(f"echo > src/a; {rest}", text="Exit code 1", is_error=True)
    answer = replay(repo, talk)
    assert ([miss["path"] for miss in answer["misses"]], answer["not_known"]["shell_commands"]) == (["src/a"], 1)


def test_the_start_of_a_background_command_proves_no_condition(repo, talk):
    command = "echo > src/a; test -f x && echo > src/b"
    answer = replay(repo, talk.answer(("Bash", {"command": command, "run_in_background": True})).results())
    assert ([miss["path"] for miss in answer["misses"]], answer["not_known"]["shell_commands"]) == (["src/a"], 1)


def test_a_command_starts_where_the_last_one_ended(repo, talk):
    talk.answer(("Bash", {"command": "cd src"})).cwd = repo / "src"
    assert misses(repo, talk.results().shell("echo > a.c")) == [("src/a.c", "src/CLAUDE.md", "shell-write")]


def test_a_prompt_starts_a_step_even_if_answers_share_an_id(repo, talk):
    talk.answer().prompt().answer()
    talk.lines = [re.sub(r"msg-\d+", "msg", line) for line in talk.lines]
    assert replay(repo, talk)["requests"] == 2


def test_cost_and_rewrites(repo, talk):
    read = ("Read", {"file_path": str(repo / "src/a.c")})
    talk.answer(read, read, written=1000).results().layer("src/CLAUDE.md").answer(written=50, cached=1000)
    talk.time += timedelta(minutes=6)
    talk.answer(written=1060).answer(model="claude-sonnet-5-6", written=1070)
    talk.compact().launch("CLAUDE.md").answer(model="claude-sonnet-5-6", written=300, cached=500)
    answer = replay(repo, talk)
    tokens = [layer["tokens"] for layer in repo.show("src/a.c")["layers"]]
    assert [(layer["tokens"], layer["requests"], layer["paid"]) for layer in answer["layers"]] == [
        (tokens[0], 5, 5 * tokens[0]), (tokens[1], 3, 3 * tokens[1])]
    assert (answer["requests"], answer["usage"]) == (5, {
        "input_tokens": 5, "cache_creation_input_tokens": 3480, "cache_read_input_tokens": 1500, "output_tokens": 10})
    assert [(row["cause"], row["tokens"]) for row in answer["rewrites"]] == [
        ("launch", 1000), ("compaction", 300), ("model", 1060), ("pause", 1050)]


def test_disagreements_are_only_about_files_that_have_not_changed(repo, talk):
    talk.version = "9.0.0"
    talk.tool("Read", "src/a.c").layer(".claude/rules/sql.md").answer()
    assert [(row["path"], repo.name_of(row["layer"]), row["expected"]) for row in replay(repo, talk)["disagreements"]] \
        == [("src/a.c", "src/CLAUDE.md", True), ("src/a.c", ".claude/rules/sql.md", False)]
    assert "This is Claude Code 9.0.0" in repo.run("replay").stdout
    for name in ("src/CLAUDE.md", ".claude/rules/sql.md"):
        os.utime(repo / name, (talk.time.timestamp() + 60,) * 2)
    assert replay(repo, talk)["disagreements"] == []


def test_says_what_it_assumed(repo):
    repo.write(FILES)
    talk = Transcript(repo.home, repo / ".claude/worktrees/gone", version="2.1.241").prompt().shell("echo > src/a.c")
    assert misses(repo, talk) == [("src/a.c", "src/CLAUDE.md", "shell-write")]
    text = repo.run("replay", status=1).stdout
    assert "lacks its launch layers" in text and "worktrees/gone is gone" in text


def test_a_transcript_that_names_no_folder_of_this_system(repo):
    repo.write(FILES)
    talk = Transcript(repo.home, "C:\\repo").prompt().answer(("Edit", {"file_path": "C:\\repo\\src\\a.c"})).results()
    agent = Transcript(repo.home, talk.cwd, "talk/subagents/agent-1").prompt().answer()
    agent.save().with_suffix(".meta.json").write_text('{"agentType": "Explore"}')
    answer = replay(repo, talk, talk.file)
    assert (answer["not_known"]["launch_folder"], answer["not_known"]["skipped_lines"]) == ("", 1)
    assert (answer["layers"], answer["disagreements"]) == ([], [])
    assert "names no folder" in repo.run("replay", talk.file).stdout


def test_a_layer_without_a_name_is_counted(repo, talk):
    for path in ("", 7):
        talk.add("attachment", attachment={"type": "nested_memory", "path": path, "content": {"content": "Text."}})
    answer = replay(repo, talk.answer())
    assert (len(answer["layers"]), answer["not_known"]["skipped_lines"]) == (1, 2)


def test_all_says_that_a_folder_is_gone(repo):
    Transcript(repo.home, repo / "old").prompt().answer().save()
    assert "old is gone" in repo.run("replay", "--all").stdout


def test_the_transcript_of_a_subagent_stands_for_its_conversation(repo, talk):
    agent = Transcript(repo.home, repo.path, "talk/subagents/agent-1").prompt().shell("echo > src/a.c")
    answer = replay(repo, talk.answer(), agent.save())
    assert (answer["conversation"], [miss["path"] for miss in answer["misses"]]) == ("talk", ["src/a.c"])


def test_choosing_conversations(repo, talk):
    other = Repository(repo.root / "other")
    Transcript(repo.home, other.path, "abc-elsewhere").prompt().answer().save()
    os.utime(Transcript(repo.home, repo / "src", "abd-older").prompt().answer().save(), (1, 1))
    talk.shell("echo > src/a.c").save()

    def ids(*words):
        return [answer["conversation"] for answer in repo.json_lines("replay", *words, status=None)]

    assert (ids(), ids("--all")) == (["talk"], ["talk", "abd-older"])
    assert ids("abc", talk.file) == ["abc-elsewhere", "talk"]
    assert "2 conversations" in repo.run("replay", "ab", status=2).stderr
    assert "no conversation" in repo.run("replay", "zz", status=2).stderr
    assert "holds no conversation" in repo.run("replay", "CLAUDE.md", status=2).stderr
    os.mkfifo(repo / "pipe")
    assert "not a regular file" in repo.run("replay", "./pipe", status=2).stderr
    ranking = repo.run("replay", "--all", status=1).stdout
    assert "| src/CLAUDE.md     |      1 |" in ranking
    assert ranking.endswith("## Never loaded\n\n- .claude/rules/sql.md\n- src/CLAUDE.md\n")


def test_prints_nothing_private_and_escapes_names(repo, talk):
    talk.shell("private --command > 'src/\x1b[2J\n::error::x'").answer().save()
    for words in ([], ["--json"], ["--all"]):
        done = repo.run("replay", *words, status=1)
        assert not any(text in done.stdout + done.stderr for text in ("private", "\x1b", "\n::"))


def test_bad_lines_are_counted_and_memory_stays_flat(repo, talk):
    too_long = '{"type": "user", "x": "' + "y" * (80 << 20) + '"}\n'
    talk.lines += ['{"type": "of-tomorrow"}\r\n', "\n", "not JSON\n", too_long]
    talk.shell("echo > src/a.c").lines.append('{"type": "assistant", "mess')
    talk.save()
    limit = "unlimited" if is_sanitized() else 80 << 10
    answer = json.loads(repo.call("sh", "-c", f"ulimit -d {limit}; exec ctxfs replay --json", status=1).stdout)
    assert (answer["not_known"]["skipped_lines"], answer["not_known"]["unknown_records"]) == (3, 1)
    assert len(answer["misses"]) == 1
