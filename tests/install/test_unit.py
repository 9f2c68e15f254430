"""The systemd user unit. No service manager runs here: the tests run the unit's commands as it would."""

import configparser
import json
import os
import shutil
import signal

import pytest
from support import CTXFS, wait_until


@pytest.fixture
def unit(repo, staged):
    """The installed unit, but naming the executable under test."""
    text = staged.find("ctxfs@.service").read_text()
    repo.write({"~/ctxfs@.service": text.replace(str(staged.destination_of("bin/ctxfs")), CTXFS)})
    return repo / "~/ctxfs@.service"


def service_of(unit):
    parser = configparser.ConfigParser(interpolation=None)
    parser.optionxform = str
    parser.read(unit)
    return parser["Service"]


def run_steps(repo, unit, *steps, options=""):
    for step in steps:
        line = service_of(unit)[step]
        words = [word.replace("%f", str(repo.path)).replace("${CTXFS_OPTIONS}", options) for word in line.split()]
        repo.call(words[0].removeprefix("-"), *words[1:], cwd="~/", status=None if line.startswith("-") else 0)


def status_of(repo):
    return json.loads((repo / "ctxfs/.ctxfs/status.json").read_text())


def test_systemd_accepts_it(repo, unit, need):
    need(shutil.which("systemd-analyze"), "systemd-analyze")
    instance = repo.call("systemd-escape", "--path", "--template", unit.name, repo.path).stdout.strip()
    verdict = repo.call("systemd-analyze", "--user", "--man=no", "verify", unit.with_name(instance))
    assert "ctxfs@" not in verdict.stdout + verdict.stderr


def test_it_has_no_setting_that_could_stop_or_hide_the_mount(unit):
    assert set(service_of(unit)) == {"Type", "Environment", "ExecStartPre", "ExecStart", "ExecStopPost", "Restart"}


def test_start_and_stop(repo, unit, fuse):
    try:
        run_steps(repo, unit, "ExecStartPre", "ExecStart")
        os.kill(status_of(repo)["pid"], signal.SIGTERM)
        wait_until(lambda: not (repo / "ctxfs").is_symlink(), "the link to go")
    finally:
        run_steps(repo, unit, "ExecStopPost")


def test_it_takes_over_from_a_mount_made_by_hand(repo, unit, fuse):
    with repo.mounted():
        run_steps(repo, unit, "ExecStartPre", "ExecStart", options="agent=Explore")
        assert status_of(repo)["options"]["agent"] == "Explore"
        run_steps(repo, unit, "ExecStopPost")
        assert not (repo / "ctxfs").is_symlink()
