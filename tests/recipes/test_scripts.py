"""The recipes of docs/editors.md, on the example repository."""

import os
import re
import shutil
import signal
import subprocess

import pytest
from recipes.manual import block
from support import PROJECT, wait_until

SCHEMA = "src/db/schema.sql"
DEARER = {"src/db/CLAUDE.md": "Change the schema only through a new migration, and test it in both directions.\n"}
CHEAPER = {"src/db/CLAUDE.md": "Migrate.\n"}
MISTAKEN = {".claude/rules/database.md": "---\nglobs: src/db/**\n---\nIndex.\n"}


@pytest.fixture
def shop(repo):
    repo.call(PROJECT / "mount-helpers/example/lay-out", ".")
    return repo


@pytest.fixture
def mounted(shop, fuse):
    with shop.mounted():
        yield shop


@pytest.fixture
def gated(shop):
    """With its one near miss mended, and a baseline committed."""
    shop.write({"CLAUDE.md": "Follow @docs/style.md\n"})
    shop.call("sh", "-ec", block("A baseline"))
    shop.commit()
    return shop


def total(repo, path):
    return repo.show(path)["tokens"]["total"]


def test_the_most_expensive_paths(mounted):
    odd = "src/db/a b: 'c'.txt"
    mounted.write({odd: ""})
    listing = mounted.call("sh", "-ec", block("The most expensive paths")).stdout
    rows = [line.split("\t") for line in listing.splitlines()]
    costs = {name.removeprefix("ctxfs/").removesuffix(".context.tokens"): int(tokens) for tokens, name in rows}
    assert costs == {path: total(mounted, path) for path in [odd, *mounted.git("ls-files").splitlines()]}
    assert list(costs.values()) == sorted(costs.values(), reverse=True)
    assert next(iter(costs)) == SCHEMA


def test_a_query_with_jq(mounted, need):
    need(shutil.which("jq"), "jq")
    tokens = {mounted.name_of(layer["file"]): layer["tokens"] for layer in mounted.show(SCHEMA)["layers"]}
    assert mounted.call("sh", "-ec", block("A query with jq")).stdout.splitlines() == [
        f"{tokens[name]}\t{mounted / name}" for name in ["src/db/CLAUDE.md", ".claude/rules/database.md"]]


def test_a_loop_with_entr(mounted, need):
    need(shutil.which("entr"), "entr")
    log = mounted / "~/log"
    with open(log, "w") as output:
        loop = subprocess.Popen(["sh", "-ec", block("A loop with entr")], cwd=mounted.path, env=mounted.env,
                                stdout=output, start_new_session=True)
    try:
        for edit in [{}, DEARER, CHEAPER]:
            mounted.write(edit)
            wait_until(lambda: log.read_text().split()[-1:] == [str(total(mounted, SCHEMA))], "entr to print the total")
    finally:
        os.killpg(loop.pid, signal.SIGTERM)
        loop.wait()


def commit_with_hook(repo, *words, **options):
    """All that the commit prints."""
    repo.write({".git/hooks/pre-commit": block("A pre-commit hook")})
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    done = repo.call("git", "-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "commit", "-qm", "Edit",
                     *words, **options)
    return done.stdout + done.stderr


@pytest.mark.parametrize("how", ["staged", "all", "named"])
@pytest.mark.parametrize("edit, complaint", [(CHEAPER, None), (DEARER, "baseline"), (MISTAKEN, "error:")])
def test_a_pre_commit_hook(gated, edit, complaint, how):
    gated.write(edit)
    if how == "staged":
        gated.git("add", "-A")
    words = {"staged": [], "all": ["-a"], "named": list(edit)}[how]
    output = commit_with_hook(gated, *words, status=1 if complaint else 0)
    assert complaint in output if complaint else output == ""


def test_the_hook_passes_over_what_is_not_in_the_commit(gated):
    gated.write(MISTAKEN)
    gated.git("add", "-A")
    gated.write({"notes.txt": "", **DEARER})
    gated.git("add", "notes.txt")
    assert commit_with_hook(gated, "notes.txt", status=0) == ""


def test_the_hook_works_in_a_linked_worktree(gated):
    gated.git("worktree", "add", "-q", gated / "~/linked")
    gated.write({f"~/linked/{name}": text for name, text in MISTAKEN.items()})
    assert "error:" in commit_with_hook(gated, "-a", status=1, cwd="~/linked/src")


def test_the_hook_passes_over_an_old_error_and_an_old_excess(gated):
    gated.write({**MISTAKEN, ".ctxfs.yaml": "budget:\n  - max: 1\n"})
    gated.call("sh", "-ec", block("A baseline"))
    gated.commit()
    gated.write(CHEAPER)
    assert commit_with_hook(gated, "-a", status=0) == ""


@pytest.mark.parametrize("text, status", [("Be brief.", 0), ("@gone.md", 1)])
def test_the_hook_judges_a_first_commit(repo, text, status):
    repo.write({"CLAUDE.md": text})
    repo.git("add", "-A")
    output = commit_with_hook(repo, status=status)
    assert "[import-missing]" in output if status else output == ""


def run_ci_job(repo):
    """Checks out as the job does, and gives the result of each of ctxfs's steps by its command."""
    job = block("A CI job")
    submodules = ["--recurse-submodules", "--shallow-submodules"] if "submodules: recursive" in job else []
    repo.git("clone", "--depth=2", *submodules, f"file://{repo.path}", repo / "~/checkout")
    repo.call("bash", "-ec", re.search(r"run: (git .*)", job)[1], cwd="~/checkout")
    repo.env["GITHUB_STEP_SUMMARY"] = str(repo / "~/summary.md")
    steps = re.findall(r"^ +run: (ctxfs (\w+) .*)", job, re.M)
    return {name: repo.call("bash", "-ec", line, cwd="~/checkout", status=None) for line, name in steps}


@pytest.mark.parametrize("edit, failed_step", [(CHEAPER, None), (DEARER, "budget"), (MISTAKEN, "check")])
def test_a_ci_job(gated, edit, failed_step):
    gated.write(edit)
    gated.commit()
    results = run_ci_job(gated)
    assert list(results) == ["diff", "check", "budget"]
    assert next((name for name, done in results.items() if done.returncode), None) == failed_step
    assert ("::error file=.claude/rules/database.md" in results["check"].stdout) == (failed_step == "check")
    assert next(iter(edit)) in (gated / "~/summary.md").read_text()


def test_a_ci_job_sees_a_submodule_grow(gated):
    gated.git("config", "--global", "protocol.file.allow", "always")
    gated.git("init", "-q", gated / "~/team")
    for text in ("Short.", "No longer short at all."):
        gated.write({"~/team/rule.md": text})
        gated.git("-C", gated / "~/team", "add", "-A")
        gated.git("-C", gated / "~/team", "commit", "-qm", "Change")
        if text == "Short.":
            gated.git("submodule", "add", f"file://{gated / '~/team'}", ".claude/rules/team")
            gated.call("sh", "-ec", block("A baseline"))
        gated.git("submodule", "update", "--remote")
        gated.commit()
    assert {name: done.returncode for name, done in run_ci_job(gated).items()} == {"diff": 0, "check": 0, "budget": 1}
    assert "changes `.claude/rules/team/rule.md`" in (gated / "~/summary.md").read_text()
