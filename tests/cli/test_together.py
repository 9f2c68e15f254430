"""ctxfs show --together: one conversation that touches several paths."""

import pytest
from support import scoped

SKILL = '---\ndescription: Migrates.\npaths: "**/*.sql"\n---\nSteps.\n'


@pytest.fixture
def task(repo):
    repo.write({"CLAUDE.md": "Root.\n", "src/CLAUDE.md": "Source. @gone.md\n", "db/CLAUDE.md": "Database.\n",
                ".claude/rules/sql.md": scoped("**/*.sql"), ".claude/skills/migrate/SKILL.md": SKILL,
                ".claude/settings.json": {"permissions": {"deny": ["Edit(db/**)"]}},
                "src/a.c": "", "src/q.sql": "", "db/q.sql": ""})
    return lambda *words, **options: repo.json_lines("show", "--together", *words, **options)


def brought(repo, answer):
    return [(repo.name_of(layer["file"]), layer.get("first_path")) for layer in answer["layers"]]


def test_each_layer_counts_once_with_the_path_that_brings_it(repo, task):
    (answer,) = task("src/a.c", "db/q.sql", "src/q.sql", "src/a.c")
    assert answer["paths"] == ["src/a.c", "db/q.sql", "src/q.sql", "src/a.c"] and "path" not in answer
    assert brought(repo, answer) == [("CLAUDE.md", None), ("src/CLAUDE.md", "src/a.c"), ("db/CLAUDE.md", "db/q.sql"),
                                     (".claude/rules/sql.md", "db/q.sql")]
    assert answer["tokens"]["total"] == sum(layer["tokens"] for layer in answer["layers"])
    assert [extra["name"] for extra in answer["extras"]] == ["migrate"]
    assert [repo.name_of(entry["file"]) for entry in answer["skipped"]] == ["src/gone.md"]
    assert answer["guards"]["edit"] == "deny"
    text = repo.run("show", "--together", "--summary", "src/a.c", "db/q.sql").stdout
    assert text.startswith("# 2 paths together\n") and "src/CLAUDE.md (first with src/a.c)" in text


def test_one_path_costs_what_it_does_alone(repo, task):
    assert task("src/q.sql")[0]["tokens"] == repo.show("src/q.sql")["tokens"]


def test_a_layer_that_was_read_does_not_load(repo, task):
    assert brought(repo, task("db/CLAUDE.md", "db/x.c")[0]) == [("CLAUDE.md", None)]


def test_paths_from_standard_input(repo, task):
    assert task("--stdin", input="src/a.c\r\ndb/q.sql\n") == task("src/a.c", "db/q.sql")
    assert brought(repo, task("--stdin", input="")[0]) == [("CLAUDE.md", None)]


def test_names_that_git_quotes(repo, task):
    names = ["db/\u00e9.sql", 'src/"a"\t\\']
    repo.write(dict.fromkeys(names, ""))
    listed = repo.call("git", "ls-files", "--others", "--cached", "--", "db/\u00e9*", 'src/"*').stdout
    assert listed.startswith('"') and task("--stdin", input=listed) == task(*names)
    for name in ('"a"', '"a\\"'):
        assert task("--stdin", input=name)[0]["paths"] == [name]
    assert task("--stdin", "--null", input='"a\\t"')[0]["paths"] == ['"a\\t"']


def test_after_a_compaction_only_the_launch_is_left(repo, task):
    assert brought(repo, task("--after-compact", "src/a.c", "db/q.sql")[0]) == [("CLAUDE.md", None)]


def test_no_total_if_a_path_is_bad(repo, task):
    assert task("src/a.c", "", status=2) == []
