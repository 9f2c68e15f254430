import contextlib
import os
import shutil
import signal
import threading

import pytest
from mount.harness import Mount, Namespace, Program, catch_sanitizer_reports, sanitizer_reports, unmount_all

HANG_S = 120


@pytest.fixture
def rounds():
    """How often the freshness tests edit and read."""
    return int(os.environ.get("CTXFS_ROUNDS", 200))


@pytest.fixture
def repo(repo, fuse):
    catch_sanitizer_reports(repo)
    yield repo
    unmount_all(repo)
    if reports := sanitizer_reports(repo):
        pytest.fail(reports, pytrace=False)


@pytest.fixture
def cleanup(repo):
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def mount(repo, cleanup, rounds):
    """mount(*words) mounts until the end of the test."""

    def mount(*words, **options):
        mounted = cleanup.enter_context(contextlib.closing(Mount(repo, *words, **options)))
        # Nothing but its death frees a reader from a daemon that hangs.
        watchdog = threading.Timer(HANG_S + rounds, mounted.daemon.signal, [signal.SIGKILL])
        watchdog.start()
        cleanup.callback(watchdog.cancel)
        return mounted

    return mount


@pytest.fixture
def start(repo, cleanup, need):
    """start(*command) runs a Program until the end of the test."""

    def start(*command, **options):
        need(shutil.which(command[0]), command[0])
        return cleanup.enter_context(contextlib.closing(Program(repo, *command, **options)))

    return start


@pytest.fixture
def namespace(repo, cleanup, need):
    need(repo.call(*Namespace.COMMAND, "true", status=None).returncode == 0, "user namespaces")
    return cleanup.enter_context(contextlib.closing(Namespace(repo)))


@pytest.fixture
def eventless(repo, namespace, cleanup, need):
    """A namespace that sees the home through FUSE, as if it were remote: what the test edits raises no event."""
    need(shutil.which("bindfs"), "bindfs")
    namespace.call("bindfs", "--no-allow-other", "-o", "nonempty,attr_timeout=60", repo.home, repo.home)
    cleanup.callback(namespace.call, "umount", "--lazy", repo.home)
    return namespace
