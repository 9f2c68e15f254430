"""The measures on repositories that people have written. Nothing in them is changed."""

import json
import os
import subprocess

from timing import git, heading, medians, row, timer

TARGETS = ["≤ 6×", "≤ 2×", "≤ 2×", "≤ 2×", "≤ 2×", "≤ 2×"]
DIFF_COMMITS = 20
LOG_COMMITS = 200


def cell(ours, theirs):
    return f"{ours / theirs:.1f}× ({ours * 1e3:,.0f} ms)"


def works(*command):
    """Not in a clone that lacks the commits or their files."""
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode in (0, 1)


def one_path(ctxfs, scratch):
    path = json.loads(subprocess.check_output([ctxfs, "budget", "--json"]).splitlines()[0])["example"]
    copy = scratch / "copy.context"
    copy.write_bytes(subprocess.check_output([ctxfs, "show", "--", path]))
    shows = [timer(ctxfs, "show", *words, "--", path) for words in ([], ["--project-only"], ["--agents"])]
    cat, show, project_only, agents = medians(40, timer("cat", copy), *shows)
    return cell(show, cat), cell(project_only, show), cell(agents, show)


def whole_repository(ctxfs):
    diff = [ctxfs, "diff", f"HEAD~{DIFF_COMMITS}", "HEAD"]
    diffs = [timer(*diff)] if works(*diff) else []
    budget, check, *rest = medians(7, timer(ctxfs, "budget"), timer(ctxfs, "check"), *diffs)
    return cell(rest[0], budget) if rest else "", cell(check, budget)


def history(ctxfs):
    if not works(ctxfs, "diff", "HEAD", "HEAD"):
        return ""
    oldest = git(".", "rev-list", "--first-parent", f"-n{LOG_COMMITS + 1}", "HEAD", text=True).split()[-1]
    theirs = ["git", "log", "--first-parent", "--stat", "--no-textconv", "--no-ext-diff", f"{oldest}..HEAD"]
    return cell(*medians(1, timer(ctxfs, "log", f"{oldest}..HEAD"), timer(*theirs))) if works(*theirs) else ""


def measure(ctxfs, scratch, repositories):
    heading("Real repositories", "repository", "`show` / `cat`", "`--project-only` / `show`", "`--agents` / `show`",
            "`diff` / `budget`", "`check` / `budget`", "`log` / `git log`")
    for top in repositories:
        os.chdir(top)
        row(top.name, *one_path(ctxfs, scratch), *whole_repository(ctxfs), history(ctxfs))
    row("target", *TARGETS)
