"""How a mount starts, lasts and ends."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from mount.harness import allow_leaks, mount_table, mounts_below, repeating
from support import CTXFS, TIMEOUT_S, wait_until

NOBODY = 65534


def is_cleaned_up(repo):
    return not mounts_below(repo.root) and not (repo / "ctxfs").is_symlink() and not any(repo.root.glob("run/ctxfs/*"))


def kill_without_cleaning(mounted):
    for process in [*mounted.daemon.children(), mounted.daemon]:
        process.signal(signal.SIGKILL)
        process.wait()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_leaves_nothing_behind(repo, mount, number):
    mounted = mount()
    (janitor,) = mounted.daemon.children()
    with open(mounted / ".ctxfs/launch.context"):
        mounted.daemon.signal(number)
        mounted.daemon.wait()
        janitor.wait()
    assert is_cleaned_up(repo)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_signal_while_watchers_are_being_told(repo, mount, start, number):
    repo.write({f"src/{name}": "" for name in range(3000)})
    for attempt in range(3):
        mounted = mount()
        watcher = start("inotifywait", "-m", "-e", "modify", mounted / "src")
        watcher.hear("established")
        repo.write({"CLAUDE.md": f"Save {attempt}."})
        watcher.hear("MODIFY")
        mounted.daemon.signal(number)
        mounted.daemon.wait()
        wait_until(lambda: is_cleaned_up(repo), "the mount to go")


@pytest.mark.parametrize("point", ["ctxfs", "~/view"])
def test_a_dead_mount_is_replaced(repo, mount, point):
    repo.write({"a": ""})
    kill_without_cleaning(mount(".", repo / point, point=point))
    assert len(mounts_below(repo.root)) == 1
    assert mount(".", repo / point, point=point).text("a.context")
    assert len(mounts_below(repo.root)) == 1


@pytest.mark.parametrize("point", ["ctxfs", "~/view"])
def test_a_dead_mount_is_unmounted(repo, mount, point):
    kill_without_cleaning(mount(".", repo / point, point=point))
    repo.run("unmount", repo / point)
    assert is_cleaned_up(repo)


@pytest.mark.parametrize("point", ["ctxfs", "~/view"])
def test_no_command_waits_for_a_stopped_daemon(repo, mount, point):
    allow_leaks(repo)
    repo.write({"a": ""})
    old = mount(".", repo / point, point=point)
    with old.daemon.stopped():
        assert "does not answer" in repo.run("mount", ".", repo / point, status=2).stderr
        repo.run("unmount", repo / point)
        assert is_cleaned_up(repo)
        mount(".", repo / point, point=point)
    old.close()
    assert (repo / point / "a.context").read_text()


def test_a_link_that_outlived_a_reboot_is_replaced(repo, mount):
    repo.link({"ctxfs": repo.root / "gone/ctxfs/repo-0123456789ab"})
    assert mount().names() == [".ctxfs"]


def test_already_mounted(repo, mount):
    mounted = mount()
    assert "already mounted" in repo.run("mount").stderr
    for words in (["--agent", "Plan"], ["-o", "list=all"], ["-o", "max-watches=3"], ["-f"]):
        assert "already mounted" in repo.run("mount", *words, status=2).stderr
    assert mounts_below(repo.root) == [mounted.folder]


def test_another_repository_is_mounted_there(repo, mount):
    (repo / "~/other").mkdir()
    mount(".", "../view", point="~/view")
    assert str(repo.path) in repo.run("mount", "../other", "../view", status=2).stderr


def test_mounts_at_once_make_one(repo, mount):
    with ThreadPoolExecutor() as pool:
        messages = sorted(pool.map(lambda _: repo.run("mount").stderr, range(4)))
    assert messages[0] == "" and all("already mounted" in message for message in messages[1:])
    assert mounts_below(repo.root) == [mount().folder]


def test_a_mount_is_found_from_another_runtime_folder(repo, mount):
    mounted = mount()
    (repo.root / "other").mkdir()
    repo.env["XDG_RUNTIME_DIR"] = str(repo.root / "other")
    assert "already mounted" in repo.run("mount").stderr
    repo.run("unmount")
    mounted.daemon.wait()
    assert is_cleaned_up(repo)


def test_a_mount_is_found_after_git_clean_took_its_link(repo, mount):
    mounted = mount()
    repo.git("clean", "-fdxq")
    assert "already mounted" in repo.run("mount").stderr
    assert (repo / "ctxfs").readlink() == mounted.folder
    repo.git("clean", "-fdxq")
    repo.run("unmount")
    mounted.daemon.wait()
    assert is_cleaned_up(repo)


def test_a_busy_mount_makes_way_for_the_next(repo, mount):
    repo.write({"CLAUDE.md": "Old.", "a": ""})
    old = mount()
    with open(old / "a.context") as file:
        repo.run("unmount")
        repo.write({"CLAUDE.md": "New."})
        new = mount()
        assert "Old." in file.read()
    old.daemon.wait()
    assert "New." in (repo / "ctxfs/a.context").read_text()
    assert mounts_below(repo.root) == [new.folder]


def test_an_ending_daemon_spares_what_took_its_place(repo, mount, namespace):
    allow_leaks(repo)
    mounted = mount(".", "../view", point="~/view", namespace=namespace)
    with open(mounted / ".ctxfs/launch.context"):
        namespace.call(CTXFS, "unmount", "../view")
        namespace.call("mount", "-t", "tmpfs", "none", "../view")
        mounted.close()
    namespace.call("mountpoint", "../view")


@pytest.mark.parametrize("options", ["defaults", "project-only", "max-watches=0"])
def test_the_repository_goes_and_comes_back(repo, mount, options):
    repo.write({"CLAUDE.md": "First.", "src/a": ""})
    shutil.copytree(repo.path, repo / "~/copy")
    mounted = mount("-o", options)
    assert "First." in mounted.text("src/a.context")
    shutil.rmtree(repo.path)
    assert mounted.names() == [".ctxfs"]
    assert not (mounted / "src/a.context").exists()
    assert "First." not in mounted.text(".ctxfs/launch.context")
    (repo / "~/copy").rename(repo.path)
    assert "First." in mounted.text("src/a.context")
    repo.write({"CLAUDE.md": "Second."})
    assert "Second." in mounted.text("src/a.context")


def test_a_mount_is_unmounted_after_its_repository_has_gone(repo, mount):
    mounted = mount()
    shutil.rmtree(repo.path)
    repo.run("unmount", "repo/ctxfs", cwd="~/")
    mounted.daemon.wait()
    assert is_cleaned_up(repo)


def test_the_daemon_keeps_nothing_of_its_caller(repo, mount):
    reader, writer = os.pipe()
    repo.run("mount", pass_fds=[writer])
    os.close(writer)
    pid = mount().daemon.pid
    os.set_blocking(reader, False)
    with open(reader, "rb") as pipe:
        wait_until(lambda: pipe.read() == b"", "the pipe to be closed")
    assert os.readlink(f"/proc/{pid}/cwd") == "/"
    assert os.getsid(pid) == pid


def test_a_caller_without_standard_streams(repo, mount):
    repo.call("sh", "-c", 'exec "$0" mount <&- >&- 2>&-', CTXFS)
    assert mounts_below(repo.root) == [mount().folder]


@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "unmount"])
def test_the_foreground_logs_to_stderr(repo, start, ending):
    daemon = start("env", "--default-signal", CTXFS, "mount", "-f", "-o", "max-watches=0")
    daemon.hear(f"^ctxfs: serving '{repo.path}'")
    assert os.listdir(repo / "ctxfs") == [".ctxfs"]
    daemon.hear("cannot be watched")
    repo.run("unmount") if ending == "unmount" else daemon.process.send_signal(signal.Signals[ending])
    daemon.hear("^ctxfs: unmounted")
    assert daemon.process.wait(TIMEOUT_S) == 0
    assert is_cleaned_up(repo)


def test_the_background_logs_to_syslog(repo, mount, namespace):
    """The namespace gets a /dev of its own, where the test plays the logger."""
    devices = repo.root / "dev"
    devices.mkdir()
    for name in ("fuse", "null"):
        (devices / name).touch()
        namespace.call("mount", "--bind", f"/dev/{name}", devices / name)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as logger:
        logger.bind(str(devices / "log"))
        logger.settimeout(TIMEOUT_S)
        namespace.call("mount", "--rbind", devices, "/dev")
        mounted = mount(namespace=namespace)
        assert f"ctxfs[{mounted.daemon.pid}]: serving '{repo.path}'" in logger.recv(4096).decode()
        mounted.close()
        assert "]: unmounted" in logger.recv(4096).decode()


def test_only_the_mounting_user_can_enter(repo, mount):
    assert mount().folder.parent.stat().st_mode & 0o077 == 0
    mounted = mount(".", "../view", point="~/view")
    (options,) = [options for folder, _, options in mount_table() if folder == mounted.folder]
    assert f"user_id={os.getuid()}" in options and "allow_other" not in options
    if os.getuid() == 0:  # no one else can play another user
        stranger = {"user": NOBODY, "group": NOBODY, "cwd": repo.home, "capture_output": True, "env": {}}
        repo.home.chmod(0o755)
        assert subprocess.run(["ls", "."], **stranger).returncode == 0
        assert b"Permission denied" in subprocess.run(["cat", "view/.ctxfs/launch.context"], **stranger).stderr


def test_a_busy_old_daemon_ends_without_the_mount_that_replaced_it(repo, mount):
    allow_leaks(repo)
    repo.write({"a": ""})
    new = mount(".", repo / "~/view", point="~/view")
    for _ in range(12):  # The signal must come during a read of the device.
        old, folder = new, os.open(new.path, os.O_RDONLY)
        repo.run("unmount", repo / "~/view")
        new = mount(".", repo / "~/view", point="~/view")

        def ask(folder=folder):
            with contextlib.suppress(OSError):
                os.close(os.open("a.context", os.O_RDONLY, dir_fd=folder))

        with repeating(ask):
            time.sleep(0.01)
            old.close()
        os.close(folder)
        assert new.text("a.context")
