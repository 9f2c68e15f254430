"""packaging/action, beyond what tests/recipes runs of it."""

import re
import shutil

import pytest
import yaml
from recipes.manual import block
from recipes.runner import ACTION, Runner, load_action
from support import PROJECT


@pytest.fixture
def lint(repo, need):
    """Gives actionlint's complaints about a workflow, in a repository that has the action."""
    need(shutil.which("actionlint"), "actionlint")
    shutil.copytree(ACTION, repo / "packaging/action")

    def lint(workflow):
        repo.write({".github/workflows/test.yml": workflow})
        done = repo.call("actionlint", status=None)
        assert bool(done.returncode) == bool(done.stdout), done.stderr
        return done.stdout

    return lint


def test_the_recipe_passes_actionlint(lint):
    recipe = block("A CI job")
    local = re.sub(r"OWNER/ctxfs(.*)@COMMIT", r".\1", recipe)
    assert lint(recipe) == lint(local) == ""
    assert 'input "basline" is not defined' in lint(local.replace("baseline:", "basline:"))


def test_the_steps_pass_actionlint(lint):
    """actionlint reads steps only in a workflow, so they are put in one."""
    action = load_action()
    workflow = yaml.safe_dump({
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"action": {"runs-on": "ubuntu-24.04", "steps": action["runs"]["steps"]}},
    })
    assert lint(workflow) == ""
    assert 'property "limit" is not defined' in lint(workflow.replace("inputs.max", "inputs.limit"))


def test_the_action_provides_ctxfs_where_there_is_none(repo):
    """Its build finds nothing left to do, since ./run has made build/ctxfs."""
    repo.commit()
    repo.write({"CLAUDE.md": "Be brief.\n"})
    repo.commit()
    folders = repo.env["PATH"].split(":")
    repo.env["PATH"] = ":".join(folder for folder in folders if not shutil.which("ctxfs", path=folder))
    job = Runner(repo).run_job(block("A CI job"), {"baseline": ""})
    assert job.failed_step is None, job.log
    assert job.paths.read_text() == f"{PROJECT / 'build'}\n" and "CLAUDE.md" in job.summary.read_text()
