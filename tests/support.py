"""A throwaway home with a repository in it, and the ctxfs under test."""

import contextlib
import fcntl
import json
import os
import pty
import re
import shutil
import struct
import subprocess
import termios
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
CTXFS = str(Path(os.environ.get("CTXFS", PROJECT / "build/ctxfs")).resolve())
TIMEOUT_S = 60
SANITIZER_VARIABLES = ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "LSAN_OPTIONS", "G_SLICE")

# Git's upkeep goes on in the background, and would write to a repository while a test removes it.
GIT_CONFIG = "[maintenance]\nauto = false\n[gc]\nauto = 0\n"


def is_sanitized():
    return bool(re.search(rb"__[at]san_init", Path(CTXFS).read_bytes()))


def scoped(*patterns, text="A rule.\n"):
    """The text of a rule with these paths."""
    return "---\npaths:\n" + "".join(f"  - {json.dumps(pattern)}\n" for pattern in patterns) + "---\n" + text


def unwrapped(text):
    """`text` on one line, with single spaces."""
    return " ".join(text.split())


def wait_until(condition, what, patience_s=15):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + patience_s
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value


class Repository:
    """A git repository at ROOT/home/repo. File names are relative to it; "~/x" is in the home."""

    def __init__(self, root):
        self.root = Path(root)
        self.home = self.root / "home"
        self.path = self.home / "repo"
        self.path.mkdir(parents=True)
        (self.root / "run").mkdir(mode=0o700)
        (self.root / "gitconfig").write_text(GIT_CONFIG)
        self.env = {name: os.environ[name] for name in SANITIZER_VARIABLES if name in os.environ} | {
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.root / "run"),
            "PATH": f"{Path(CTXFS).parent}:{os.environ['PATH']}",
            "LANG": "C.UTF-8",
            "GIT_CONFIG_SYSTEM": str(self.root / "gitconfig"),
        }
        self.git("init", "-q", "-b", "main")

    def __truediv__(self, name):
        return self.home / name[2:] if name.startswith("~/") else self.path / name

    def write(self, files):
        """Writes each name's text, bytes or, for a dictionary, JSON."""
        for name, content in files.items():
            content = json.dumps(content, indent=2) if isinstance(content, dict) else content
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def link(self, links):
        for name, target in links.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).symlink_to(target)

    def call(self, *command, status=0, cwd=".", **options):
        """Runs any command in the repository, and holds it to `status` unless that is None."""
        options = {"stdin": subprocess.DEVNULL, **options} if "input" not in options else options
        done = subprocess.run([str(word) for word in command], cwd=self / cwd, env=self.env, timeout=TIMEOUT_S,
                              capture_output=True, **({"text": True, "errors": "surrogateescape"} | options))
        assert status in (None, done.returncode), f"{command}: status {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def git(self, *words):
        return self.call("git", "-c", "user.name=dev", "-c", "user.email=dev@example.invalid", *words).stdout

    def before_git(self, script):
        """Has `script`, some lines of shell, run before each git command from now on."""
        self.write({"~/bin/git": f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n'})
        (self / "~/bin/git").chmod(0o755)
        self.env["PATH"] = f"{self / '~/bin'}{os.pathsep}{self.env['PATH']}"

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")

    def run(self, *words, **options):
        return self.call(CTXFS, *words, **options)

    def run_on_terminal(self, *words, columns=0):
        """All that the command prints, to a terminal. With 0 columns, its width is not known."""
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 0, columns, 0, 0))
        with subprocess.Popen([CTXFS, *words], cwd=self.path, env=self.env, stdout=theirs, stderr=theirs):
            os.close(theirs)
            output = b""
            with contextlib.suppress(OSError):  # Reading ends with EIO.
                while block := os.read(ours, 65536):
                    output += block
        os.close(ours)
        return output.decode()

    def json_lines(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, "--json", **options).stdout.split("\n") if line]

    def show(self, path, *words):
        """The JSON answer for one path."""
        return self.json_lines("show", path, *words)[0]

    def name_of(self, file):
        return file.replace(f"{self.path}/", "").replace(f"{self.home}/", "~/")

    def layers(self, path, *words):
        return [self.name_of(layer["file"]) for layer in self.show(path, *words)["layers"]]

    @contextlib.contextmanager
    def mounted(self, *words):
        """Mounts at the default place, and gives that."""
        self.run("mount", *words)
        target = (self / "ctxfs").readlink()
        try:
            yield self / "ctxfs"
        finally:
            self.run("unmount", self / "ctxfs", status=None, cwd="~/")
            self.call("fusermount3", "-uzq", target, status=None, cwd="~/")
