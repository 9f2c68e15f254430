"""The quick start and the scripts that it calls. apt and the build are stand-ins that note their arguments."""

import os
import shutil
import subprocess

import pytest
from support import CTXFS, PROJECT

HELPERS = PROJECT / "mount-helpers"


def stand_in(repo, name, script=""):
    """Puts a program in front of the real one. Its calls are noted in ~/calls."""
    repo.write({f"~/bin/{name}": f'#!/bin/sh\necho "{name} $*" >>~/calls\n{script}\n'})
    (repo / f"~/bin/{name}").chmod(0o755)
    repo.env["PATH"] = f"{repo / '~/bin'}:{repo.env['PATH']}"


def calls(repo, name):
    return [line.split()[1:] for line in (repo / "~/calls").read_text().splitlines() if line.startswith(name)]


@pytest.fixture
def packages(repo):
    """The build's packages, on a machine where none is installed and the user is root."""
    stand_in(repo, "apt-get")
    stand_in(repo, "id", "echo 0")
    stand_in(repo, "dpkg-query", "echo installed base-files,")
    return repo.call(HELPERS / "install-dependencies", "--dry-run").stdout.split()


@pytest.fixture
def quickstart(repo, packages):
    """The script, in a clone whose build is the executable under test."""
    shutil.copytree(HELPERS, repo / "~/a clone/mount-helpers", ignore=shutil.ignore_patterns("node_modules"))
    repo.link({"~/a clone/build/ctxfs": CTXFS})
    stand_in(repo, "dpkg-query", f"echo installed {', '.join(packages)}")
    stand_in(repo, "meson", "echo noise")
    stand_in(repo, "ninja", "echo noise")
    yield repo / "~/a clone/mount-helpers/quickstart"
    for link in ["~/.cache/ctxfs-example/ctxfs", "ctxfs"]:
        repo.run("unmount", repo / link, status=None)


def test_only_what_is_missing_is_installed(repo, packages):
    present = ", ".join(sorted(set(packages) - {"fuse3", "meson", "pkg-config"}))
    listing = f"installed {present}\nconfig-files meson,\ninstalled pkgconf, pkg-config (= 1)"
    stand_in(repo, "dpkg-query", f"echo '{listing}'")
    repo.call(HELPERS / "install-dependencies", "build")
    update, install = calls(repo, "apt-get")
    assert update[-1] == "update"
    assert install[install.index("install"):] == ["install", "--no-install-recommends", "fuse3", "meson"]


def test_another_user_installs_through_sudo(repo, packages):
    stand_in(repo, "id", "echo 1000")
    stand_in(repo, "sudo")
    repo.call(HELPERS / "install-dependencies", "test")
    assert {"DEBIAN_FRONTEND=noninteractive", "apt-get", "entr", *packages} <= set(calls(repo, "sudo")[-1])
    assert calls(repo, "apt-get") == []


def test_a_failure_of_apt_is_shown(repo, packages):
    stand_in(repo, "apt-get", "echo 'E: no such package'; exit 100")
    assert "E: no such package" in repo.call(HELPERS / "install-dependencies", status=2).stderr


def test_an_unknown_job_installs_nothing(repo, packages):
    assert "unknown job 'tset'" in repo.call(HELPERS / "install-dependencies", "tset", status=2).stderr
    assert calls(repo, "apt-get") == []


def test_the_example(repo):
    repo.call(HELPERS / "example/lay-out", ".")
    assert repo.layers("src/db/schema.sql") == [
        "CLAUDE.md", "docs/style.md", "src/db/CLAUDE.md", ".claude/rules/database.md"]
    assert [repo.name_of(miss["file"]) for miss in repo.show("src/db/schema.sql")["skipped"]] == ["docs/deploy.mdx"]
    assert repo.git("status", "--porcelain") == ""
    assert "not empty" in repo.call(HELPERS / "example/lay-out", ".", status=2).stderr


def test_the_stored_example_instructs_no_agent(repo):
    shutil.copytree(HELPERS / "example/tree", repo.path, dirs_exist_ok=True)
    assert repo.layers("src/db/schema.sql.in") == []


def test_it_mounts_the_example_and_runs_twice(repo, quickstart, fuse):
    first = repo.call(quickstart)
    example = repo / "~/.cache/ctxfs-example"
    assert first.stdout.startswith((example / "ctxfs/src/db/schema.sql.context").read_text())
    assert "noise" not in first.stdout
    (example / "src/db/CLAUDE.md").write_text("My own edit.\n")
    second = repo.call(quickstart)
    assert "My own edit." in second.stdout
    assert first.stderr + second.stderr == ""
    assert calls(repo, "apt-get") == []


def test_it_shows_the_most_expensive_path_and_its_suggestions_work(repo, quickstart, fuse):
    repo.write({"CLAUDE.md": "Everywhere.\n", "it's $(here)/CLAUDE.md": "Only here.\n", "it's $(here)/a.c": ""})
    context, advice = repo.call(quickstart, "it's $(here)").stdout.split("\n---\n")
    assert "Only here." in context
    assert (repo / "ctxfs").is_dir()
    suggestions = "\n".join(line for line in advice.splitlines() if line.startswith("  "))
    assert repo.call("sh", "-ec", suggestions, cwd="~/").stdout.startswith(context)
    assert not (repo / "ctxfs").is_symlink()


def test_a_long_context_is_summarised(repo, quickstart):
    repo.write({"CLAUDE.md": "A line.\n" * 100})
    output = repo.call(quickstart, ".").stdout
    assert "CLAUDE.md" in output and "A line." not in output


def test_an_empty_repository(repo, quickstart, fuse):
    assert "cat ctxfs/.ctxfs/launch.context" in repo.call(quickstart, ".").stdout


def test_without_fuse_it_says_so_and_shows(repo, quickstart, need):
    unshare = ["unshare", "--mount", "--propagation=private", *(["--map-root-user"] if os.geteuid() else [])]
    need(subprocess.run([*unshare, "true"], capture_output=True).returncode == 0, "a private mount namespace")
    hide_device = 'mount --bind -o nodev /dev/null /dev/fuse; exec "$0"'
    done = repo.call(*unshare, "sh", "-c", hide_device, quickstart)
    assert "cannot open /dev/fuse" in done.stderr
    assert "Give every foreign key an index." in done.stdout
    assert "ctxfs show src/db/schema.sql" in done.stdout


def test_a_failed_build_is_shown(repo, quickstart):
    stand_in(repo, "meson", "echo 'no compiler'; exit 1")
    assert "no compiler" in repo.call(quickstart, status=2).stderr


def test_a_wrong_operand_is_refused_before_any_work(repo, quickstart):
    assert "'absent' is not a folder" in repo.call(quickstart, "absent", status=2).stderr
    assert calls(repo, "meson") == []
