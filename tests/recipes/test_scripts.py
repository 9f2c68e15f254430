"""The recipes of docs/editors.md, on the example repository."""

import os
import shutil
import signal
import subprocess

import pytest
from recipes.manual import block
from recipes.runner import Runner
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


def run_ci_job(repo, **inputs):
    """Runs the recipe, with more inputs for the action."""
    return Runner(repo).run_job(block("A CI job"), inputs)


@pytest.mark.parametrize("edit, failed_step", [(CHEAPER, None), (DEARER, "budget"), (MISTAKEN, "check")])
def test_a_ci_job(gated, edit, failed_step):
    gated.write(edit)
    gated.commit()
    job = run_ci_job(gated)
    assert job.failed_step == failed_step
    assert ("::error file=.claude/rules/database.md" in job.log) == (failed_step == "check")
    assert next(iter(edit)) in job.summary.read_text()


@pytest.mark.parametrize("inputs, failed_step", [
    ({"max": "1"}, "budget"),
    ({"max": "1000"}, None),
    ({"options": "--model=opus\n\n  --from=src\n"}, None),
    ({"options": "--model=opus\n--agent=nobody\n"}, "diff"),
])
def test_the_inputs_of_the_action(gated, inputs, failed_step):
    assert run_ci_job(gated, baseline="", base="HEAD", **inputs).failed_step == failed_step


def test_the_action_needs_no_older_commit_without_a_base(gated):
    job = run_ci_job(gated, base="")
    assert job.failed_step is None and not job.summary.exists()


@pytest.mark.parametrize("name, failed_step", [("base", "diff"), ("options", "diff"), ("baseline", "budget"),
                                               ("max", "budget")])
def test_an_input_of_the_action_stays_text(gated, name, failed_step):
    gated.commit()
    text = '--x"; touch ~/ran; "$(touch ~/ran)`touch ~/ran` *'
    job = run_ci_job(gated, **{name: text})
    assert job.failed_step == failed_step and "$(touch ~/ran)`touch ~/ran` *" in job.log
    assert not (gated / "~/ran").exists()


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
    job = run_ci_job(gated)
    assert job.failed_step == "budget"
    assert "changes `.claude/rules/team/rule.md`" in job.summary.read_text()
