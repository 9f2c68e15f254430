"""Real mounts, their daemons, and the ways to read and to watch them."""

import contextlib
import itertools
import json
import mmap
import os
import re
import select
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import CTXFS, TIMEOUT_S, wait_until

HERE = Path(__file__).resolve().parent


def mount_table(pid="self"):
    """The type and options of each mount, by folder. A folder with two mounts is listed twice."""
    for line in Path(f"/proc/{pid}/mountinfo").read_text(errors="surrogateescape").splitlines():
        before, after = line.split(" - ")
        folder = re.sub(r"\\(\d{3})", lambda code: chr(int(code[1], 8)), before.split(" ")[4])
        yield Path(folder), after.split(" ")[0], after.split(" ")[2].split(",")


def mounts_below(folder):
    return [place for place, _, _ in mount_table() if place.is_relative_to(folder)]


def unmount_all(repo):
    for folder in mounts_below(repo.root):
        subprocess.run(["fusermount3", "-uzq", folder], check=False)


def catch_sanitizer_reports(repo):
    """A daemon has no stderr, so its reports go to files, which sanitizer_reports() reads."""
    extras = {"ASAN": "", "UBSAN": ":halt_on_error=1", "TSAN": f":suppressions={HERE / 'tsan.supp'}"}
    for name, extra in extras.items():
        repo.env[f"{name}_OPTIONS"] = f"{repo.env.get(f'{name}_OPTIONS', '')}:log_path={repo.root}/run/report{extra}"
    repo.env["G_SLICE"] = "always-malloc"


def allow_leaks(repo):
    """For a daemon that a signal ends after its place was taken: libfuse frees the place's name only by unmounting."""
    repo.env["ASAN_OPTIONS"] += ":detect_leaks=0"


def sanitizer_reports(repo):
    return "".join(file.read_text() for file in (repo.root / "run").glob("report.*"))


def replace(path, text):
    """Saves by rename."""
    draft = path.with_name(path.name + ".draft")
    draft.write_text(text)
    draft.rename(path)


@contextlib.contextmanager
def repeating(action, at_most=None):
    """Runs `action` in another thread, at least once and until the block ends."""
    done = threading.Event()

    def repeat():
        for times in itertools.count(1):
            action()
            if done.is_set() or times == at_most:
                return

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(repeat)
        try:
            yield
        finally:
            done.set()
        work.result()


def read_to_end(path):
    with open(path, "rb", buffering=0) as file:
        return b"".join(iter(lambda: file.read(4096), b""))


def read_by_size(path):
    with open(path, "rb", buffering=0) as file:
        return file.read(os.fstat(file.fileno()).st_size)


def read_mapped(path):
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as pages:
        return pages[:]


READERS = (read_to_end, read_by_size, read_mapped)


class Process:
    """Any process, held so that its id cannot come to mean another."""

    def __init__(self, pid):
        self.pid = pid
        self.handle = os.pidfd_open(pid)

    def __del__(self):
        os.close(self.handle)

    def signal(self, number):
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self.handle, number)

    def has_ended(self, patience_s=0):
        return bool(select.select([self.handle], [], [], patience_s)[0])

    def wait(self):
        assert self.has_ended(TIMEOUT_S), f"process {self.pid} does not end"

    def children(self):
        return [Process(int(stat.parent.name)) for stat in Path("/proc").glob("[0-9]*/stat")
                if self._fields(stat)[1:2] == [str(self.pid)]]

    @contextlib.contextmanager
    def stopped(self):
        self.signal(signal.SIGSTOP)
        try:
            threads = list(Path(f"/proc/{self.pid}/task").glob("*/stat"))
            wait_until(lambda: all(self._fields(stat)[0] in "TD" for stat in threads), "the process to stop")
            yield
        finally:
            self.signal(signal.SIGCONT)

    @staticmethod
    def _fields(stat):
        try:
            return stat.read_bytes().rpartition(b")")[2].decode().split()
        except OSError:
            return []


class Namespace:
    """A user and mount namespace, in which any user is root and mounts and limits are private.

    It starts with a copy of every mount, also those of tests that run in parallel. Until it closes, that keeps their
    daemons alive after an unmount, unless the folder is removed too. So a test must not wait for the daemon of a
    mount point outside the repository to end by itself.
    """

    COMMAND = ("unshare", "--map-root-user", "--mount")

    def __init__(self, repo):
        self.repo = repo
        self.holder = subprocess.Popen([*self.COMMAND, "sh", "-c", "echo; read _"], stdin=subprocess.PIPE,
                                       stdout=subprocess.PIPE)
        assert self.holder.stdout.readline()
        self.entry = ["nsenter", f"--target={self.holder.pid}", "--user", "--mount", "--preserve-credentials",
                      "env", f"--chdir={repo.path}"]

    def call(self, *command, **options):
        return self.repo.call(*self.entry, *command, **options)

    def view(self, path):
        """What the absolute `path`, which holds no link, is inside."""
        return Path(f"/proc/{self.holder.pid}/root{path}")

    def close(self):
        self.holder.communicate()


class Mount:
    """What `ctxfs mount WORDS` makes at `point`. `mount / name` is a path in it."""

    def __init__(self, repo, *words, point="ctxfs", namespace=None, **options):
        self.repo = repo
        self.point = repo / point
        (namespace or repo).call(CTXFS, "mount", *words, **options)
        self.folder = self.point.readlink() if self.point.is_symlink() else self.point
        self.path = namespace.view(self.folder) if namespace else self.folder
        self.daemon = Process(self.status()["pid"])

    def __truediv__(self, name):
        return self.path / name

    def text(self, name):
        return (self / name).read_text(errors="surrogateescape")

    def names(self, folder="."):
        return sorted(os.listdir(self / folder))

    def status(self):
        return json.loads(self.text(".ctxfs/status.json"))

    def shown(self, *words):
        """The bytes of `ctxfs show`, which works from the disk alone."""
        return os.fsencode(self.repo.run("show", *words).stdout)

    def close(self):
        """Waits for the daemon, since that is when a sanitizer reports leaks."""
        self.daemon.signal(signal.SIGTERM)
        ended = self.daemon.has_ended(TIMEOUT_S)
        self.daemon.signal(signal.SIGKILL)
        assert ended, "the daemon does not end"


class Program:
    """A command that runs beside the test. `lines` is all that it has printed."""

    def __init__(self, repo, *command, feed=""):
        self.process = subprocess.Popen([str(word) for word in command], cwd=repo.path, env=repo.env, text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        with self.process.stdin:
            self.process.stdin.write(feed)
        self.lines = []
        self.heard = 0
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()

    def _listen(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self.lines.append(line.rstrip("\n"))

    def hear(self, pattern):
        """Waits for a line that has `pattern`. Returns the lines between the last one heard and that."""

        def end():
            return next((at + 1 for at in range(self.heard, len(self.lines)) if re.search(pattern, self.lines[at])), 0)

        try:
            start, self.heard = self.heard, wait_until(end, repr(pattern))
        except AssertionError as failure:
            raise AssertionError(f"{failure} after {self.lines[self.heard:]}") from None
        return self.lines[start : self.heard - 1]

    def close(self):
        self.process.kill()
        self.process.wait()
