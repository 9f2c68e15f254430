"""What a build without the mount says, links and installs. Only ./run names this file, since CTXFS must be one."""

import re
import subprocess
from pathlib import Path

import pytest
from support import CTXFS

LINUX_ONLY = re.compile(rb"libfuse|inotify_(init|add)|memfd_create|statx|/proc/(self|sys|thread-self)")


@pytest.mark.parametrize("words", [["mount"], ["mount", "--foreground", "."], ["mount", "--help"], ["unmount"]])
def test_the_mount_is_refused_in_one_line(repo, words):
    done = repo.run(*words, status=2)
    assert not done.stdout
    assert done.stderr == "ctxfs: this ctxfs was built without the mount, which needs Linux; use 'ctxfs show'\n"


def test_help_does_not_offer_it(repo):
    text = repo.run("--help").stdout
    assert "  show " in text and "mount" not in text


def test_the_program_needs_nothing_of_linux():
    assert not LINUX_ONLY.findall(Path(CTXFS).read_bytes())


def test_nothing_of_the_mount_is_installed(tmp_path):
    subprocess.run(["meson", "install", "-C", Path(CTXFS).parent, "--quiet", "--destdir", tmp_path], check=True)
    assert not [*tmp_path.rglob("mount.fuse.*"), *tmp_path.rglob("*.service")]
    share = tmp_path / "usr/share"
    page = (share / "man/man1/ctxfs.1").read_text()
    assert "budget" in page and not re.findall(r".*\b(?:un)?mount.*", page, re.I)
    for file in ("bash-completion/completions/ctxfs", "fish/vendor_completions.d/ctxfs.fish",
                 "zsh/site-functions/_ctxfs"):
        offers = re.findall(r"(?:-a |_words |^ *')((?:un)?mount|show)\b", (share / file).read_text(), re.M)
        assert offers == ["show"], file


def test_git_leaves_no_temporary_file(repo):
    scratch = repo.root / "scratch"
    scratch.mkdir()
    repo.env["TMPDIR"] = str(scratch)
    repo.write({"CLAUDE.md": "Before.\n"})
    repo.commit()
    repo.write({"CLAUDE.md": "A longer text after.\n"})
    assert "CLAUDE.md" in repo.run("diff", "HEAD", status=1).stdout
    assert not list(scratch.iterdir())
