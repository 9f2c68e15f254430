"""As much of GitHub's runner as the CI recipe and packaging/action need."""

import re

import yaml
from support import PROJECT

ACTION = PROJECT / "packaging/action"
BASH = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c"]


def load_action():
    return yaml.safe_load((ACTION / "action.yml").read_text())


class Runner:
    """Runs one job on a clone of `repo`, and stops at the first step that fails."""

    def __init__(self, repo):
        self.repo, self.workspace = repo, repo / "~/workspace"
        self.summary, self.paths = repo / "~/summary.md", repo / "~/paths"
        self.log, self.failed_step = "", None

    def run_job(self, workflow, more_inputs):
        (job,) = yaml.safe_load(workflow)["jobs"].values()
        for step in job["steps"]:
            if "run" in step:
                self.run_step(step, {})
            elif step["uses"].startswith("actions/checkout@"):
                self.check_out(step["with"])
            else:
                assert PROJECT / re.fullmatch(r"OWNER/ctxfs/(.*)@COMMIT", step["uses"])[1] == ACTION
                self.run_action(step["with"] | more_inputs)
        return self

    def check_out(self, inputs):
        submodules = ["--recurse-submodules", "--shallow-submodules"] if inputs.get("submodules") else []
        self.repo.git("clone", f"--depth={inputs['fetch-depth']}", *submodules, f"file://{self.repo.path}",
                      self.workspace)

    def run_action(self, given):
        action = load_action()
        assert set(given) <= set(action["inputs"])
        inputs = {name: about["default"] for name, about in action["inputs"].items()} | given
        for step in action["runs"]["steps"]:
            self.run_step(step, inputs)

    def run_step(self, step, inputs):
        def expand(text):
            return re.sub(r"\$\{\{ inputs\.(\w+) \}\}", lambda found: inputs[found[1]], text)

        if self.failed_step:
            return
        assert "${{" not in step["run"], "the shell would read this value as code"
        added = self.paths.read_text().splitlines() if self.paths.exists() else []
        variables = {
            "GITHUB_ACTION_PATH": ACTION, "GITHUB_PATH": self.paths, "GITHUB_STEP_SUMMARY": self.summary,
            "PATH": ":".join([*reversed(added), self.repo.env["PATH"]]),
            **{name: expand(value) for name, value in step.get("env", {}).items()},
        }
        done = self.repo.call("env", *(f"{name}={value}" for name, value in variables.items()), *BASH, step["run"],
                              cwd=str(self.workspace / expand(step.get("working-directory", "."))), status=None)
        self.log += done.stdout + done.stderr
        if done.returncode:
            self.failed_step = step.get("id") or step["name"]
