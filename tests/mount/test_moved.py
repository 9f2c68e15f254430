"""A link is copied and moved with its repository. Commands there act on that repository alone."""

import os
import shutil
import signal

import pytest
from mount.harness import Mount, allow_leaks, mounts_below
from support import wait_until


@pytest.fixture
def original(repo, mount):
    repo.write({"CLAUDE.md": "Original.", "a": ""})
    return mount()


def copy(repo, name="~/copy"):
    repo.call("cp", "-a", repo.path, repo / name, cwd="~/")


def create_at_old_place(repo):
    repo.write({"CLAUDE.md": "Newcomer.", "a": ""})
    repo.git("init", "-q")


def text(repo, folder):
    return (repo / folder / "ctxfs/a.context").read_text()


def assert_nothing_is_left(repo, *daemons):
    for mounted in daemons:
        mounted.daemon.wait()
    assert mounts_below(repo.root) == []
    wait_until(lambda: not any(repo.root.glob("run/ctxfs/*")), "the private folders to go")


def mount_in(repo, folder):
    return Mount(repo, repo / folder, point=f"{folder}/ctxfs", cwd=folder)


@pytest.mark.parametrize("state", ["as it was", "without its link", "restored from a copy"])
def test_unmount_in_a_copy_removes_only_its_link(repo, original, state):
    if state == "restored from a copy":
        copy(repo, "~/backup")
        shutil.rmtree(repo.path)
        (repo / "~/backup").rename(repo.path)
    copy(repo)
    if state == "without its link":
        (repo / "ctxfs").unlink()
    repo.run("unmount", cwd="~/copy")
    assert not os.path.lexists(repo / "~/copy/ctxfs")
    assert "Original." in original.text("a.context")
    assert "no ctxfs is mounted" in repo.run("unmount", cwd="~/copy", status=2).stderr


def test_a_copy_gets_a_mount_of_its_own(repo, original):
    copy(repo)
    repo.write({"~/copy/CLAUDE.md": "Copy."})
    second = mount_in(repo, "~/copy")
    assert "Copy." in text(repo, "~/copy") and "Original." in text(repo, ".")
    repo.run("unmount", cwd="~/copy")
    second.daemon.wait()
    assert "Original." in text(repo, ".")


def rename(repo):
    repo.path.rename(repo / "~/new")


def rename_and_clean(repo):
    rename(repo)
    (repo / "~/new/ctxfs").unlink()


def copy_and_remove(repo):
    """What `mv` does between file systems."""
    copy(repo, "~/new")
    shutil.rmtree(repo.path)


@pytest.mark.parametrize("move", [rename, rename_and_clean, copy_and_remove])
@pytest.mark.parametrize("has_newcomer", [False, True])
@pytest.mark.parametrize("mounts_again", [False, True])
def test_a_moved_repository_leaves_no_daemon(repo, original, move, has_newcomer, mounts_again):
    move(repo)
    if has_newcomer:
        create_at_old_place(repo)
    daemons = [original]
    if mounts_again:
        daemons.append(mount_in(repo, "~/new"))
        assert "Original." in text(repo, "~/new")
        assert mounts_below(repo.root) == [daemons[1].folder]
    repo.run("unmount", cwd="~/new")
    assert not os.path.lexists(repo / "~/new/ctxfs")
    assert_nothing_is_left(repo, *daemons)


@pytest.mark.parametrize("words", [(), ("-o", "list=all")])
def test_a_newcomer_at_the_old_place_keeps_its_mount(repo, original, mount, words):
    rename(repo)
    create_at_old_place(repo)
    newcomer = mount(*words)
    original.daemon.wait()
    assert not (repo / "~/new/ctxfs/a.context").exists()
    repo.run("unmount", cwd="~/new")
    assert "Newcomer." in text(repo, ".")
    repo.run("unmount")
    assert_nothing_is_left(repo, newcomer)


def test_a_copy_at_the_old_place_keeps_the_mount(repo, original):
    rename(repo)
    repo.call("cp", "-a", "new", "repo", cwd="~/")
    repo.run("unmount", cwd="~/new")
    assert "Original." in text(repo, ".")


def test_a_repository_that_comes_back_keeps_its_mount(repo, original):
    rename(repo)
    (repo / "~/new").rename(repo.path)
    assert "already mounted" in repo.run("mount").stderr
    assert mounts_below(repo.root) == [original.folder]


def test_a_renamed_parent(repo):
    repo.write({"~/old/inner/CLAUDE.md": "Inner.", "~/old/inner/a": ""})
    first = mount_in(repo, "~/old/inner")
    (repo / "~/old").rename(repo / "~/new")
    second = mount_in(repo, "~/new/inner")
    assert "Inner." in text(repo, "~/new/inner")
    repo.run("unmount", cwd="~/new/inner")
    assert_nothing_is_left(repo, first, second)


def test_a_renamed_link(repo, original):
    (repo / "ctxfs").rename(repo / "view")
    repo.run("unmount", "view")
    assert not os.path.lexists(repo / "view")
    assert_nothing_is_left(repo, original)


def test_a_mount_point_outside_passes_to_the_renamed_repository(repo, mount):
    allow_leaks(repo)
    repo.write({"CLAUDE.md": "Original.", "a": ""})
    first = mount(".", "../view", point="~/view")
    rename(repo)
    second = mount(".", "../view", point="~/view", cwd="~/new")
    first.close()
    assert mounts_below(repo.root) == [second.folder]
    assert "Original." in second.text("a.context")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_mount_point_below_a_renamed_folder_is_cleaned_up(repo, mount, number):
    mounted = mount(".", "../old/view", point="~/old/view")
    (repo / "~/old").rename(repo / "~/new")
    mounted.daemon.signal(number)
    wait_until(lambda: mounts_below(repo.root) == [], "the mount to go")
