import json
import os
import re
import subprocess

import pytest
from support import CTXFS, scoped, unwrapped

DATABASE = {
    "CLAUDE.md": "Use tabs. See @docs/style.md and @docs/db.mdx\n",
    "docs/style.md": "Short functions.\n",
    "docs/db.mdx": "Tables.\n",
    "src/db/CLAUDE.md": "Migrations only go forward.\n",
    ".claude/rules/sql.md": scoped("src/db/**/*.sql", text="State every transaction.\n"),
    "src/db/schema.sql": "",
}


def skipped(repo, path, *words):
    return {repo.name_of(item["file"]): item["code"] for item in repo.show(path, *words)["skipped"]}


def test_json_says_what_loads_and_why(repo):
    repo.write(DATABASE)
    answer = repo.show("src/db/schema.sql")
    assert (answer["path"], answer["launch_dir"], answer["agent"]) == ("src/db/schema.sql", str(repo.path), None)
    assert [(one["scope"], one["kind"], one["loads"], one["compaction"]) for one in answer["layers"]] == [
        ("project", "claude-md", "launch", "returns"),
        ("project", "import", "launch", "returns"),
        ("project", "claude-md", "access", "lost"),
        ("project", "rule", "access", "lost"),
    ]
    imported, rule = answer["layers"][1], answer["layers"][3]
    assert (imported["imported_by"], imported["line"]) == (str(repo / "CLAUDE.md"), 1)
    assert (rule["pattern"], rule["line"], rule["lines"]) == ("src/db/**/*.sql", 3, 1)
    assert skipped(repo, "src/db/schema.sql") == {"docs/db.mdx": "file-type"}


@pytest.mark.parametrize("model", ["v3", "v4.7"])
def test_tokens_are_those_of_the_content(repo, model):
    repo.write(DATABASE)
    answer = repo.show("src/db/schema.sql", "--model", model)
    counts = [repo.run("tokens", "--model", model, "-", input=one["content"]).stdout for one in answer["layers"]]
    assert counts == [f"{one['tokens']}\t-\n" for one in answer["layers"]]
    launch, access = (
        sum(one["tokens"] for one in answer["layers"] if one["loads"] == phase) for phase in ("launch", "access")
    )
    assert [answer["tokens"][key] for key in ("total", "launch", "access", "extras")] == [
        launch + access,
        launch,
        access,
        0,
    ]
    assert answer["tokenizer"] == model


def test_the_model_comes_from_the_settings(repo):
    repo.write({"~/.claude/settings.json": {"model": "claude-sonnet-4-5"}, "a.txt": "Use NASA APIs"})
    assert repo.run("tokens", "a.txt").stdout == "3\ta.txt\n"
    assert repo.run("tokens", "a.txt", "--model", "v4.7").stdout == "8\ta.txt\n"
    repo.write({".claude/settings.json": {"model": "unheard-of"}})
    assert repo.show("a.txt")["tokenizer"] == "v4.7"


def test_the_summary_is_the_start_of_the_text(repo):
    repo.write(DATABASE)
    text, summary = (repo.run("show", *words, "src/db/schema.sql").stdout for words in ([], ["--summary"]))
    assert text.startswith(summary + "\n# Layer 1 of 4: CLAUDE.md\n")
    assert "loaded: 1 docs/db.mdx, imported at CLAUDE.md:1 Claude Code does not import .mdx files" in unwrapped(summary)
    assert "Short functions." not in summary and text.rstrip("~\n").endswith("State every transaction.")


def test_paths_are_from_the_current_folder(repo):
    repo.write(DATABASE)
    assert repo.run("show", "schema.sql", cwd="src/db").stdout == repo.run("show", repo / "src/db/schema.sql").stdout


def test_a_launch_folder_may_be_named_through_a_link(repo):
    repo.write(DATABASE)
    repo.link({"~/alias": "repo"})
    assert repo.layers(repo / "~/alias/src/db/schema.sql", "--from", repo / "~/alias") == repo.layers(
        "src/db/schema.sql"
    )


def test_a_missing_path_is_about_to_be_created(repo):
    repo.write({"src/AGENTS.md": "Nested.\n"})
    assert "does not exist" in repo.run("show", "src/new.c").stdout
    assert skipped(repo, "src/new.c") == {"src/AGENTS.md": "not-on-create"}


@pytest.mark.parametrize(
    ("patterns", "loads"),
    [
        (["src/**"], True),
        (["src/db/*"], True),
        (["src/**/*"], True),
        (["src/db/*.sql"], False),
        (["src/db/?"], False),
        (["src/db/*", "!*.md"], False),
        (["lib/**"], False),
    ],
)
def test_a_folder_gets_what_any_file_in_it_would(repo, patterns, loads):
    repo.write({".claude/rules/r.md": scoped(*patterns), "src/db/CLAUDE.md": "Here.\n"})
    assert repo.layers("src/db") == ["src/db/CLAUDE.md", *[".claude/rules/r.md"] * loads]


def test_paths_come_from_standard_input(repo):
    odd = "line\nfeed.c"
    assert [one["path"] for one in repo.json_lines("show", "--stdin", input="a.c\r\n\nb c\n")] == ["a.c", "b c"]
    assert [one["path"] for one in repo.json_lines("show", "--stdin", "-z", input=f"{odd}\0b")] == [odd, "b"]


def test_project_only_leaves_out_what_other_clones_lack(repo):
    repo.write(
        {
            "~/.claude/CLAUDE.md": "Mine.",
            "~/CLAUDE.md": "Above.",
            "~/note.md": "Outside.",
            "CLAUDE.local.md": "Local.",
            "CLAUDE.md": "Shared. @~/note.md @ignored.md",
            "ignored.md": "Ignored.",
            ".gitignore": "ignored.md\n",
            ".claude/settings.local.json": {"claudeMdExcludes": ["**/a.md"]},
            **{f".claude/rules/{name}.md": name for name in ("c", "a", "ignored", "b")},
        }
    )
    repo.env["CLAUDE_CODE_DISABLE_CLAUDE_MDS"] = "1"
    assert repo.layers("x.c", "--project-only") == ["CLAUDE.md", *(f".claude/rules/{name}.md" for name in "abc")]


def test_a_long_memory_slug_gains_a_hash(repo):
    folder = "/".join(["d" * 100] * 2)
    repo.write({f"{folder}/a.c": ""})
    repo.git("init", "-q", folder)
    path, number = str(repo / folder), 0
    for unit in path:
        number = (31 * number + ord(unit) + 2**31) % 2**32 - 2**31
    number, digits = abs(number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    memory = f"~/.claude/projects/{re.sub('[^A-Za-z0-9]', '-', path)[:200]}-{digits}/memory/MEMORY.md"
    repo.write({memory: "Remembered."})
    assert repo.layers(f"{folder}/a.c", "--from", folder) == [memory]


def test_bad_files_are_named_and_spoil_nothing_else(repo):
    repo.write({"CLAUDE.md": "Fine.", ".claude/rules/big.md": "x" * (4 * 2**20 + 1), ".claude/settings.json": "{,}"})
    repo.link({".claude/rules/gone.md": "nowhere.md", ".claude/rules/loop.md": "loop.md"})
    os.mkfifo(repo / "CLAUDE.local.md")
    assert repo.layers("a.c") == ["CLAUDE.md"]
    assert skipped(repo, "a.c") == {
        ".claude/settings.json": "void",
        ".claude/rules/big.md": "too-large",
        "CLAUDE.local.md": "not-a-file",
        ".claude/rules/gone.md": "broken-link",
        ".claude/rules/loop.md": "broken-link",
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"---\npaths:\n- **/*.ts\n---\nx", "not valid YAML at line 3"),
        (b"---\nglobs: src/**\n---\nx", 'not "globs"'),
        ("Text.".encode("utf-16"), "UTF-16"),
        ("café".encode("latin-1"), "not valid UTF-8"),
        (b"\xef\xbb\xbf<!-- note -->\nx", "byte order mark"),
        (b"---\rpaths: src/**\r---\rx", "CR line ends"),
    ],
)
def test_a_misread_file_loads_with_its_cause(repo, content, cause):
    repo.write({".claude/rules/r.md": content})
    (layer,) = repo.show("a.c")["layers"]
    assert layer["loads"] == "launch" and cause in layer["reason"]


def test_names_and_text_stay_text(repo):
    name = os.fsdecode(b".claude/rules/a|b\n\x1b[31m\xff.md")
    repo.write({name: "\x1b]0;title\x07 nul\0here\n"})
    assert "  .claude/rules/a|b\\n\\033[31m\\377.md\n" in repo.run("show", "--summary", "a.c").stdout
    assert repo.show("a.c")["layers"][0]["content"] == "\x1b]0;title\x07 nul\0here"
    assert "\x1b]0;title\x07" in repo.run("show", "a.c").stdout
    on_terminal = repo.run_on_terminal("show", "a.c")
    assert "\\u001b]0;title\\u0007" in on_terminal and "\x1b" not in on_terminal
    assert json.loads(repo.run_on_terminal("show", "--json", "a.c")) == repo.show("a.c")


def test_a_terminal_gets_colour_and_bars(repo):
    repo.write(DATABASE)
    assert re.search("\x1b\\[34m█+", repo.run_on_terminal("show", "--summary", "src/db/schema.sql"))
    repo.env["NO_COLOR"] = "1"
    plain = repo.run_on_terminal("show", "--summary", "src/db/schema.sql")
    assert "█" in plain and "\x1b" not in plain


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([], "--help"),
        (["frob"], "--help"),
        (["show"], "name a path"),
        (["show", "--frob", "a"], "--help"),
        (["show", "a", "--from"], "needs a value"),
        (["show", "a", "--from", "nowhere"], "not a folder"),
        (["show", "a", "--add-dir", "nowhere"], "not a folder"),
        (["show", ""], "empty"),
        (["show", "a", "--agent", "nobody"], "Explore"),
        (["show", "a", "--model", "gpt"], "v4.7"),
        (["show", "a", "--json", "--summary"], "choose one"),
        (["tokens"], "usage"),
        (["tokens", "nothing"], "cannot read"),
        (["why", "a"], "usage"),
        (["why", "a", "nothing.md"], "unknown layer"),
        (["reach", "nothing.md"], "unknown layer"),
        (["budget", "--max", "many"], "whole number"),
        (["budget", "--update-baseline"], "--baseline"),
        (["check", "--disable", "nonsense"], "unknown code"),
        (["check", "--format", "xml"], "github"),
        (["diff", "nonsense"], "revision 'nonsense'"),
        (["show", "a", "--agent", "\x1b[2J\n"], "\\033[2J\\n"),
    ],
)
def test_a_wrong_argument_gets_one_line(repo, words, advice):
    done = repo.run(*words, status=2)
    assert not done.stdout and done.stderr.count("\n") == 1 and advice in done.stderr


def test_a_full_disk_is_trouble(repo):
    assert "cannot write" in repo.call("sh", "-c", "ctxfs show a.c > /dev/full", status=2).stderr


def test_a_path_may_lead_through_a_link_to_the_repository(repo):
    repo.write(DATABASE)
    repo.link({"~/alias": "repo"})
    assert repo.show(repo / "~/alias/src/db/schema.sql") == repo.show("src/db/schema.sql")


@pytest.mark.parametrize("name", [".claude", ".claude/rules", ".claude/rules/r.md"])
def test_what_cannot_be_read_is_named(repo, name):
    repo.write({"CLAUDE.md": "Fine.", ".claude/rules/r.md": "Locked."})
    (repo / name).chmod(0)
    # Without these two, root is held to permissions like anyone.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.getuid() == 0 else []
    answer = json.loads(repo.call(*plain, "ctxfs", "show", "--json", "a.c").stdout)
    verdict = json.loads(repo.call(*plain, "ctxfs", "why", "--json", "a.c", ".claude/rules/r.md", status=1).stdout)
    (repo / name).chmod(0o700)
    assert [layer["content"] for layer in answer["layers"]] == ["Fine."]
    assert [(repo.name_of(one["file"]), one["code"]) for one in answer["skipped"]] == [(name, "unreadable")]
    assert verdict["code"] == "unreadable"


@pytest.mark.parametrize("options", [[], ["--project-only"]])
def test_standard_input_is_answered_from_the_latest_text(repo, options):
    command = [CTXFS, "show", "--json", "--stdin", *options]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    edits = [{"CLAUDE.md": "One."}, {"CLAUDE.md": "Two."}, {"src/CLAUDE.md": "Three."}, {"CLAUDE.md": ""}]
    with subprocess.Popen(command, cwd=repo.path, env=repo.env, **pipes) as show:
        for edit in edits:
            repo.write(edit)
            print("src/a.c", file=show.stdin, flush=True)
            assert json.loads(show.stdout.readline()) == repo.show("src/a.c", *options)


@pytest.mark.parametrize("name", ["::error::x", " ::error::x", "\u00a0::warning", ":", "##[error]x", "a ###[group]"])
def test_no_name_is_a_command_to_a_ci_runner(repo, name):
    skill = "---\ndescription: " + "Long. " * 30 + "\n---\n"
    repo.write({f"{name}/CLAUDE.md": "@./missing.md @./gone.md", f"{name}/f": "", f"x/{name}": ""})
    repo.write({f".claude/skills/{name}{number}/SKILL.md": skill for number in range(20)})
    repo.write({"CLAUDE.md": "Notes."})
    commands = [["check"], ["reach", "CLAUDE.md"], ["show", "--summary", f"{name}/f"], ["budget"], ["diff", "HEAD"]]
    repo.git("commit", "--allow-empty", "-qm", "Nothing")
    for command in commands:
        output = repo.run(*command, status=None).stdout
        assert output and not re.search(r"(?m)^\s*::|##\[", output), output


def test_a_subagent_is_counted_for_its_own_model(repo):
    agent = "---\nname: old\ndescription: D\nmodel: claude-haiku-4-5\n---\nWork.\n"
    repo.write({"CLAUDE.md": "Use NASA APIs", ".claude/agents/old.md": agent})
    older = repo.show("a", "--model", "v3")["tokens"]["total"]
    assert older != repo.show("a")["tokens"]["total"]
    for options in [], ["--model", "opus"]:
        answer = repo.show("a", "--agent", "old", *options)
        assert (answer["tokenizer"], answer["tokens"]["total"]) == ("v3", older)
    assert repo.show("a", "--agent", "old", "--model", "v4.7")["tokenizer"] == "v4.7"
