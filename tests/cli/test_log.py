"""ctxfs log: the commits that changed what instructions cost."""

import os
import random
import re
import shutil

import pytest
from support import scoped

RULE = ".claude/rules/db.md"


def commit(repo, subject, files=None):
    repo.write(files or {})
    repo.git("add", "-A")
    repo.git("commit", "-q", "--allow-empty", "-m", subject)


def story(repo, *words, **options):
    """Each entry's subject, with the names of its layers."""
    return [
        (entry["subject"], sorted(repo.name_of(layer["file"]) for layer in entry["layers"]))
        for entry in repo.json_lines("log", *words, **options)
    ]


def clone(repo, option):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", option, f"file://{repo.path}", repo / "~/clone")
    return "~/clone"


@pytest.fixture
def grown(repo):
    for number in range(1, 13):
        commit(repo, f"step {number}", {"CLAUDE.md": "word " * (number + 50 * (number > 2))})
    return repo


def test_only_commits_that_change_a_cost_are_listed(repo):
    commit(repo, "root", {"CLAUDE.md": "Root. @docs/a.txt\n", "db/a.sql": "", "web/a.ts": "", "notes.md": "Notes."})
    commit(repo, "code", {"db/a.sql": "select 1", "new/deep/b.c": "", "CLAUDE.local.md": "Mine."})
    commit(repo, "the import appears", {"docs/a.txt": "Imported."})
    commit(repo, "a comment", {"CLAUDE.md": "<!-- why -->\n\nRoot. @docs/a.txt\n"})
    repo.link({"web/CLAUDE.md": "../notes.md"})
    commit(repo, "a link")
    commit(repo, "its target", {"notes.md": "Some longer notes than before."})
    commit(repo, "a rule", {RULE: scoped("db/**")})
    commit(repo, "an idle pattern", {RULE: scoped("db/**", "*.none")})
    commit(repo, "a wider pattern", {RULE: scoped("db/**", "*.ts")})
    commit(repo, "a setting", {".claude/settings.json": {"claudeMdExcludes": ["**/db.md"]}})
    repo.git("mv", "docs", "manual")
    commit(repo, "a rename")
    assert story(repo) == [
        ("a rename", ["docs/a.txt"]),
        ("a setting", [RULE]),
        ("a wider pattern", [RULE]),
        ("a rule", [RULE]),
        ("its target", ["web/CLAUDE.md"]),
        ("a link", ["web/CLAUDE.md"]),
        ("the import appears", ["docs/a.txt"]),
        ("root", ["CLAUDE.md"]),
    ]
    assert "gains 1 path" in repo.run("log").stdout
    assert [subject for subject, _ in story(repo, "HEAD~6..HEAD~4")] == ["a rule", "its target"]
    assert story(repo, "HEAD~4", "^HEAD~6") == story(repo, "HEAD~6..HEAD~4")


def test_a_file_that_two_folders_load_costs_until_both_stop(repo):
    commit(repo, "root", {"a/CLAUDE.md": "@../x.md", "b/CLAUDE.md": "@../x.md", "x.md": "Shared.", "a/f": ""})
    commit(repo, "one stops", {"a/CLAUDE.md": "@../y.md"})
    commit(repo, "both stop", {"b/CLAUDE.md": "@../y.md"})
    entries = repo.json_lines("log")[:2]
    both, one = ([layer for layer in entry["layers"] if layer["file"].endswith("/x.md")] for entry in entries)
    assert (one[0]["after"], one[0]["lost"]) == (one[0]["before"], 2) and both[0]["after"] == 0
    assert [subject for subject, _ in story(repo, "--from", "a")] == ["root"]


def test_a_merge_stands_for_its_branch(repo):
    commit(repo, "root", {"CLAUDE.md": "Root."})
    repo.git("checkout", "-q", "-b", "side")
    commit(repo, "one", {RULE: "One."})
    commit(repo, "two", {"db/CLAUDE.md": "Two."})
    repo.git("checkout", "-q", "main")
    commit(repo, "more", {"CLAUDE.md": "Root, and more."})
    both = [("more", ["CLAUDE.md"]), ("one", [RULE]), ("root", ["CLAUDE.md"]), ("two", ["db/CLAUDE.md"])]
    assert sorted(story(repo, "main", "side")) == both
    repo.git("merge", "-q", "-m", "merge", "side")
    assert story(repo) == [("merge", [RULE, "db/CLAUDE.md"]), ("more", ["CLAUDE.md"]), ("root", ["CLAUDE.md"])]


def change_at_random(repo, rng):
    folder = rng.choice(["", "", "db/", "web/ui/"])
    name = folder + rng.choice(["CLAUDE.md", "AGENTS.md", ".claude/rules/r.md", ".claude/rules/sub/s.md", "x.md"])
    if rng.random() < 0.15:
        shutil.rmtree(repo / rng.choice([".claude", "db", "web"]), ignore_errors=True)
    if os.path.lexists(repo / name):
        (repo / name).unlink()
    text = "word " * rng.randint(1, 9) + rng.choice(["", "@x.md", "@../x.md", "@db/x.md"])
    kind = rng.random()
    if kind < 0.15 and not name.endswith("x.md"):
        repo.link({name: os.path.relpath(repo / "x.md", (repo / name).parent)})
    elif kind < 0.8:
        repo.write({name: scoped("*.c", text=text) if "rules" in name and rng.random() < 0.5 else text})
    commit(repo, name, {"a.c": "", "db/a.c": "", "web/ui/a.c": ""})


@pytest.mark.parametrize("seed", range(3))
def test_the_log_agrees_with_each_checkout(repo, seed):
    rng = random.Random(seed)
    expected, before, launch_before = [], {}, 0
    for _ in range(25):
        change_at_random(repo, rng)
        answers = repo.json_lines("show", "--project-only", "a.c", "db/a.c", "web/ui/a.c")
        after = {layer["file"]: layer["tokens"] for answer in answers for layer in answer["layers"]}
        launch = answers[0]["tokens"]["launch"]
        sizes = {(file, before.get(file, 0), after.get(file, 0)) for file in before | after}
        sizes = {size for size in sizes if size[1] != size[2]}
        if sizes or launch != launch_before:
            expected.insert(0, (repo.git("rev-parse", "HEAD").strip(), launch_before, launch, sizes))
        before, launch_before = after, launch

    found = []
    for entry in repo.json_lines("log"):
        sizes = {(one["file"], one["before"], one["after"]) for one in entry["layers"] if one["before"] != one["after"]}
        if sizes or entry["launch_before"] != entry["launch_after"]:
            found.append((entry["commit"], entry["launch_before"], entry["launch_after"], sizes))
    assert found == expected and len(found) > 8


def test_a_screen_has_the_newest_and_the_largest_rise(grown):
    def steps(*words):
        return [int(number) for number in re.findall(r'"step (\d+)"', grown.run("log", *words).stdout)]

    assert steps()[:7] == [12, 11, 10, 9, 8, 7, 3] and len(steps()) == 8
    assert steps("--all") == list(range(12, 0, -1))
    commit(grown, "a long subject " * 20, {"CLAUDE.md": "Short."})
    lines = re.sub(r"\033\[\d*m", "", grown.run_on_terminal("log", columns=60)).splitlines()
    assert max(map(len, lines)) <= 60 and len(lines) <= 45


def test_a_shallow_clone_says_where_it_ends(grown):
    there = clone(grown, "--depth=3")
    assert [subject for subject, _ in story(grown, cwd=there)] == ["step 12", "step 11"]
    assert "git fetch --unshallow" in grown.run("log", cwd=there).stderr
    assert not grown.run("log", "HEAD~..", cwd=there).stderr


def test_a_partial_clone_makes_nothing_up(grown):
    done = grown.run("log", "--json", cwd=clone(grown, "--filter=blob:none"))
    assert done.stdout == "" and "partial clone" in done.stderr


def test_a_submodule_is_followed_and_its_absence_is_told(repo):
    def in_origin(text):
        repo.write({"~/origin/r.md": text})
        for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Change"]):
            repo.git("-C", repo / "~/origin", *words)

    commit(repo, "root", {"CLAUDE.md": "Root."})
    in_origin("A rule.")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo / "~/origin", ".claude/rules/shared")
    commit(repo, "add")
    in_origin("A much longer rule.")
    repo.git("-C", ".claude/rules/shared", "pull", "-q")
    commit(repo, "update")
    assert story(repo)[:2] == [(subject, [".claude/rules/shared/r.md"]) for subject in ("update", "add")]
    there = clone(repo, "--no-tags")
    assert [subject for subject, _ in story(repo, cwd=there)] == ["root"]
    assert "git submodule update" in repo.run("log", cwd=there).stderr


def test_subjects_and_names_stay_text(repo):
    subject = "::error::\033[2J\r%s"
    commit(repo, subject, {"a\n::error::\033[2J/CLAUDE.md": "Odd."})
    text = repo.run("log").stdout
    assert "\033" not in text and not re.search(r"(?m)^\s*::", text)
    assert story(repo) == [(subject, ["a\n::error::\033[2J/CLAUDE.md"])]


def test_no_commits_and_no_such_revision(repo):
    assert repo.json_lines("log") == []
    commit(repo, "root")
    assert "nonsense" in repo.run("log", "nonsense", status=2).stderr
    repo.run("log", "--", "--output=written", status=2)
    assert not (repo / "written").exists()
