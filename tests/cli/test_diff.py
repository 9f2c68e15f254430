import os
import random
from collections import Counter

import pytest
from support import scoped

RULE = ".claude/rules/db.md"
FILES = {
    "CLAUDE.md": "Root.\n",
    RULE: scoped("/db/**", text="State every transaction.\n"),
    "db/a.sql": "create table a;\n" * 9,
    "db/b.sql": "create table b;\n",
    "web/app.ts": "app\n",
}


@pytest.fixture
def committed(repo):
    repo.write(FILES)
    repo.commit()
    return repo


def changes(repo, *words):
    groups = repo.json_lines("diff", *words, status=1)
    return [
        (
            group["files"],
            group["example"],
            *([repo.name_of(file) for file in group[key]] for key in ("added", "removed", "changed")),
        )
        for group in groups
    ]


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"db/c.sql": "", "web/app.ts": "changed"},
        {"CLAUDE.md": "<!-- a note -->\n\nRoot.\n"},
        {RULE: FILES[RULE].replace("\n", "\r\n")},
        {
            "CLAUDE.local.md": "Mine.",
            "~/.claude/CLAUDE.md": "Mine.",
            ".gitignore": "x.md",
            ".claude/rules/x.md": "Ignored.",
        },
    ],
    ids=["nothing", "source files", "a comment", "line ends", "private files"],
)
def test_no_difference(committed, change):
    committed.write(change)
    (committed / "db/b.sql").unlink()
    assert committed.run("diff").stdout == ""


def test_paths_gain_lose_and_change_layers(committed):
    committed.write({RULE: scoped("/db/a.sql", "/web/**", text="Shorter.\n")})
    expected = [(1, "db/a.sql", [], [], [RULE]), (1, "db/b.sql", [], [RULE], []), (1, "web/app.ts", [RULE], [], [])]
    assert sorted(changes(committed)) == expected
    committed.commit()
    for revisions in (["HEAD~"], ["HEAD~", "HEAD"], ["HEAD~..HEAD"], ["HEAD~..."]):
        assert sorted(changes(committed, *revisions)) == expected
    assert "transaction" not in committed.run("diff", "HEAD~", status=1).stdout


@pytest.mark.parametrize(
    ("target", "edit", "stage"),
    [
        ("web/a.sql", "", None),
        ("web/z.sql", "", None),
        ("web/z.sql", "", "intend"),
        ("web/z.sql", "more", "add"),
        ("web/z.sql", "more", "commit"),
    ],
)
def test_a_moved_file_loses_its_rules(committed, target, edit, stage):
    (committed / "db/a.sql").unlink()
    committed.write({target: FILES["db/a.sql"] + edit})
    if stage:
        committed.git("add", "-N" if stage == "intend" else "-A", "web" if stage == "intend" else ".")
    if stage == "commit":
        committed.commit()
    revisions = ["HEAD~", "HEAD"] if stage == "commit" else []
    assert changes(committed, *revisions) == [(1, target, [], [RULE], [])]
    assert f"{target}, moved from db/a.sql" in committed.run("diff", *revisions, status=1).stdout


@pytest.mark.parametrize("also_leaves", [False, True])
def test_a_move_between_places_with_the_same_layers_is_not_singled_out(committed, also_leaves):
    committed.git("mv", "db/a.sql", "db/c.sql")
    if also_leaves:
        committed.git("mv", "db/b.sql", "web/b.sql")
    committed.write({RULE: scoped("/db/**", text="State every single transaction.\n")})
    groups = committed.json_lines("diff", status=1)
    moved = [("db/b.sql", 1)] if also_leaves else []
    assert [(group.get("moved_from"), group["files"]) for group in groups] == [*moved, (None, 2 - also_leaves)]


def test_markdown_keeps_names_as_code(committed):
    committed.write({".claude/rules/`@all <b>.md": "New.\n"})
    text = committed.run("diff", "--format", "markdown", status=1).stdout
    assert "  - gains `` .claude/rules/`@all <b>.md ``\n" in text and "At launch: " in text


def test_nothing_that_git_is_configured_with_is_run(committed):
    trap = f"touch {committed / '~/ran'}; cat"
    for key in (
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.x.textconv",
        "filter.x.clean",
        "filter.x.smudge",
    ):
        committed.git("config", key, trap)
    committed.write(
        {
            ".gitattributes": "* filter=x diff=x\n",
            "CLAUDE.md": "New.\n",
            "web/b.sql": FILES["db/b.sql"],
            "web/.claude/skills/s/SKILL.md": "x",
            ".claude/rules/gone.md": scoped("gone/x/**"),
        }
    )
    (committed / "db/b.sql").unlink()
    for words in (["diff"], ["check"], ["budget"], ["reach", "CLAUDE.md"], ["show", "--project-only", "web/app.ts"]):
        assert not committed.run(*words, status=None).stderr
    assert not (committed / "~/ran").exists()


def test_an_object_that_git_lacks_is_trouble(committed):
    name = committed.git("rev-parse", "HEAD:CLAUDE.md").strip()
    (committed / f".git/objects/{name[:2]}/{name[2:]}").unlink()
    assert "lacks the object" in committed.run("diff", status=2).stderr


def random_state(rng):
    folders = ["", "db/", "web/", "web/ui/"]
    texts = ["One.\n", "Two words.\n", "See @../docs/x.md\n", "See @docs/x.md\n"]
    names = [folder + name for folder in folders for name in ("CLAUDE.md", "AGENTS.md", ".claude/rules/r.md")]
    files = {folder + name: folder + name for folder in folders for name in ("a.sql", "b.ts")}
    files |= {
        name: rng.choice(["", scoped("*.sql", text=""), scoped("ui/**", text="")]) + rng.choice(["", "", *texts])
        for name in names
    }
    return files | {"docs/x.md": rng.choice(texts[:2]), "docs/r.md": rng.choice(texts[:2])}


def show_checkout(repo, revision, paths):
    """Each path's total and layers in a real checkout."""
    folder = repo / f"~/{revision}"
    repo.git("worktree", "add", "-q", "--detach", folder, revision)
    answers = repo.json_lines("show", "--project-only", *paths, cwd=f"~/{revision}")
    return [
        (
            one["tokens"]["total"],
            {(os.path.relpath(layer["file"], folder), layer["loads"], layer["content"]) for layer in one["layers"]},
        )
        for one in answers
    ]


@pytest.mark.parametrize("seed", range(12))
def test_diff_agrees_with_two_checkouts(repo, seed):
    rng = random.Random(seed)
    repo.link({".claude/rules/linked.md": "../../docs/r.md"})
    for tag in ("old", "new"):
        repo.write(random_state(rng))
        repo.commit()
        repo.git("tag", tag)
    paths = repo.git("ls-files").split()

    expected = Counter()
    for (before, old), (after, new) in zip(show_checkout(repo, "old", paths), show_checkout(repo, "new", paths)):
        had, has, differing = ({name for name, *_ in layers} for layers in (old, new, old ^ new))
        if differing:
            gained, lost, changed = (tuple(sorted(names)) for names in (has - had, had - has, differing & had & has))
            expected[before, after, gained, lost, changed] += 1
    assert expected
    for revisions in (["old", "new"], ["old"]):
        assert expected == {
            (
                group["before"],
                group["after"],
                *(tuple(map(repo.name_of, group[key])) for key in ("added", "removed", "changed")),
            ): group["files"]
            for group in repo.json_lines("diff", *revisions, status=1)
        }


def test_a_new_file_with_an_old_name_is_no_move(committed):
    (committed / "db/a.sql").unlink()
    committed.write({"web/a.sql": "something else"})
    assert committed.run("diff").stdout == ""


def test_a_sparse_checkout_is_no_change(committed):
    committed.write({"CLAUDE.md": "@docs/a.md", "docs/a.md": "A.", "db/CLAUDE.md": "Db."})
    committed.write({"db/.claude/rules/r.md": "R."})
    committed.commit()
    whole = committed.json_lines("budget", "--project-only")
    committed.git("sparse-checkout", "set", "web", ".claude")
    assert not (committed / "docs").exists()
    assert committed.run("diff").stdout == committed.run("check").stdout == ""
    assert committed.json_lines("budget", "--project-only") == whole


def test_an_agent_need_only_be_in_a_revision(committed):
    committed.write({".claude/agents/r.md": "---\nname: r\ndescription: d\nomitClaudeMd: true\n---\n"})
    committed.commit()
    (committed / ".claude/agents/r.md").unlink()
    committed.run("diff", "--agent", "r", "HEAD", "HEAD")
    assert "unknown agent" in committed.run("diff", "--agent", "r", "HEAD~", "HEAD~", status=2).stderr
