"""Where a mount goes, what it leaves in the repository, and what is refused."""

import os
import resource
import shutil
import tarfile

import pytest
from mount.harness import mounts_below
from support import CTXFS

NOBODY = 65534
PAGE_BYTES = resource.getpagesize()


def refusal(done):
    assert done.returncode == 2
    assert done.stdout == "" and done.stderr.startswith("ctxfs: ") and done.stderr.count("\n") == 1
    return done.stderr


def test_nothing_copies_the_mount_with_the_repository(repo, mount):
    repo.write({"~/.claude/CLAUDE.md": "Private.", "a": ""})
    assert not mount().folder.is_relative_to(repo.path)
    repo.git("add", "-A")
    assert repo.git("status", "--porcelain") == "A  a\n"
    repo.call("tar", "-cf", repo / "~/all.tar", "--exclude=.git", ".")
    with tarfile.open(repo / "~/all.tar") as archive:
        assert sorted(archive.getnames()) == [".", "./a", "./ctxfs"]


def test_git_is_told_once_and_unmounting_leaves_nothing_else(repo, mount):
    repo.write({".git/info/exclude": "mine"})
    for _ in range(2):
        mounted = mount()
        repo.run("unmount")
        assert os.listdir(repo.path) == [".git"]
        assert not mounted.folder.exists()
        mounted.daemon.wait()
    assert (repo / ".git/info/exclude").read_text() == "mine\n/ctxfs\n"


@pytest.mark.parametrize("point", ["new/deep/point", "a b[*]", "line\nfeed", "empty"])
def test_a_mount_point_inside_is_a_link(repo, mount, point):
    (repo / "empty").mkdir()
    shutil.rmtree(repo / ".git/info")
    mount(".", point, point=point)
    assert (repo / point).is_symlink()
    assert repo.git("status", "--porcelain") == ""
    repo.run("unmount", point)
    assert not os.path.lexists(repo / point)


def test_a_mount_point_outside_is_mounted_directly(repo, mount):
    repo.write({"a": ""})
    mounted = mount(".", "../new/a b", point="~/new/a b")
    assert mounts_below(repo.root) == [repo / "~/new/a b"]
    assert mounted.names() == [".ctxfs", "a.context"]
    assert sorted(os.listdir(repo.path)) == [".git", "a"]
    repo.run("unmount", "../new/a b/")
    assert mounts_below(repo.root) == []


def test_a_link_from_outside_cannot_put_the_mount_inside(repo, mount):
    repo.link({"~/door": repo.path})
    mount(".", "../door/view", point="view")
    assert mounts_below(repo.path) == []


def test_the_default_is_gits_root(repo):
    repo.write({"src/a": ""})
    repo.run("mount", cwd="src")
    assert (repo / "ctxfs/src/a.context").exists()
    repo.run("unmount", cwd="src")
    assert mounts_below(repo.root) == []


def test_a_linked_worktree(repo, mount):
    repo.write({"CLAUDE.md": "Main.", "a": ""})
    repo.commit()
    repo.git("worktree", "add", "-q", "../linked")
    repo.write({"~/linked/CLAUDE.md": "Linked."})
    main, linked = mount(), mount("../linked", point="~/linked/ctxfs")
    assert "Main." in main.text("a.context") and "Linked." in linked.text("a.context")
    assert repo.git("-C", "../linked", "status", "--porcelain") == " M CLAUDE.md\n"
    assert (repo / ".git/info/exclude").read_text().count("/ctxfs\n") == 1


def test_a_folder_without_git_and_with_an_odd_name(repo, mount):
    name = "~/a, b\\c=d"
    repo.write({f"{name}/CLAUDE.md": "Plain.", f"{name}/a": ""})
    assert "Plain." in mount(repo / name, point=f"{name}/ctxfs").text("a.context")
    assert "already mounted" in repo.run("mount", repo / name).stderr
    assert sorted(os.listdir(repo / name)) == ["CLAUDE.md", "a", "ctxfs"]


def test_options_of_fstab_are_taken(mount):
    assert mount("-o", "ro,noexec,nosuid,nodev,user,x-systemd.automount,list=all").status()["options"]["list"] == "all"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((".", "full"), "is not empty"),
        ((".", "../full"), "is not empty"),
        ((".", "full/file"), "is in the way"),
        ((".", "../full/file"), "is in the way"),
        ((".", "link"), "is in the way"),
        ((".", "full/file/below"), "cannot create"),
        ((".", "."), "would hide the repository"),
        ((".", ".."), "would hide the repository"),
        ((".", "../above"), "would hide the repository"),
        ((".", ""), "would hide the repository"),
        (("missing",), "is not a folder"),
        (("full/file",), "is not a folder"),
        ((".", "a", "b"), "too many"),
        (("-o", "allow_other"), "is refused"),
        (("-o", "allow_root"), "is refused"),
        (("-o", "colour"), "unknown mount option"),
        (("-o", "list=some"), "choose all or context"),
        (("-o", "list"), "needs a value"),
        (("-o", "max-watches=-1"), "whole number"),
        (("--agent", "nobody"), "unknown agent"),
        (("--model", "nothing"), "unknown model"),
    ],
)
def test_refusals(repo, words, message):
    repo.write({"full/file": "", "~/full/file": ""})
    repo.link({"link": "full", "~/above": "."})
    exclude = (repo / ".git/info/exclude").read_text()
    assert message in refusal(repo.run("mount", *words, status=None))
    assert mounts_below(repo.root) == []
    assert sorted(os.listdir(repo.path)) == [".git", "full", "link"]
    assert (repo / ".git/info/exclude").read_text() == exclude


def test_a_runtime_folder_inside_the_repository_is_refused(repo):
    repo.env["XDG_RUNTIME_DIR"] = str(repo / "run")
    assert "XDG_RUNTIME_DIR" in refusal(repo.run("mount", status=None))
    assert os.listdir(repo.path) == [".git"]


@pytest.mark.parametrize("kind", ["missing", "file", "below a file", "relative", "empty", "read-only", "taken"])
def test_an_unusable_runtime_folder_gives_way_to_the_cache(repo, mount, namespace, kind):
    repo.write({"~/file": "", "~/taken/ctxfs": "", "run/a": ""})
    namespace.call("mount", "-t", "tmpfs", "-o", "ro", "none", repo.root / "run")
    repo.env["XDG_RUNTIME_DIR"] = str({
        "missing": repo / "~/missing", "file": repo / "~/file", "below a file": repo / "~/file/1000", "relative": "run",
        "empty": "", "read-only": repo.root / "run", "taken": repo / "~/taken",
    }[kind])
    mounted = mount(namespace=namespace)
    assert mounted.folder.parent == repo / "~/.cache/ctxfs"
    assert mounted.text("run/a.context") and not (repo / "~/missing").exists()
    namespace.call(CTXFS, "unmount")
    assert os.listdir(repo / "~/.cache/ctxfs") == []


def test_another_users_runtime_folder_is_not_used(repo, mount):
    if os.getuid() == 0:
        os.chown(repo.root / "run", NOBODY, NOBODY)
    else:
        repo.env["XDG_RUNTIME_DIR"] = "/tmp"
    repo.env["XDG_CACHE_HOME"] = str(repo / "~/cache")
    assert mount().folder.parent == repo / "~/cache/ctxfs"


def test_without_a_runtime_or_cache_folder(repo):
    repo.write({"~/.cache": ""})
    repo.env["XDG_RUNTIME_DIR"] = str(repo / "~/missing")
    assert "XDG_RUNTIME_DIR" in refusal(repo.run("mount", status=None))


@pytest.mark.parametrize("room", [0, 1, 4])
@pytest.mark.parametrize("ending", ["", "\n"])
def test_a_full_disk_leaves_gits_exclude_file_as_it_was(repo, namespace, room, ending):
    mine = ("mine\n" * PAGE_BYTES)[: PAGE_BYTES - room - 2].ljust(PAGE_BYTES - room - len(ending), "x") + ending
    namespace.call("mount", "-t", "tmpfs", "-o", f"size={PAGE_BYTES}", "none", ".git/info")
    exclude = namespace.view(repo / ".git/info/exclude")
    exclude.write_text(mine)
    assert "No space left" in refusal(namespace.call(CTXFS, "mount", status=None))
    assert exclude.read_text() == mine
    assert os.listdir(repo.path) == [".git"]


def test_a_limit_on_file_size_leaves_gits_exclude_file_as_it_was(repo):
    repo.write({".git/info/exclude": "mine\n"})
    assert "too large" in refusal(repo.call("prlimit", "--fsize=8", CTXFS, "mount", status=None))
    assert (repo / ".git/info/exclude").read_text() == "mine\n"
    assert mounts_below(repo.root) == []


def test_without_the_fuse_device(repo, namespace):
    namespace.call("mount", "-t", "tmpfs", "none", "/dev")
    message = refusal(namespace.call(CTXFS, "mount", status=None))
    assert "/dev/fuse" in message and "ctxfs show" in message
    assert os.listdir(repo.path) == [".git"]


def test_without_the_right_to_mount(repo, namespace):
    namespace.entry += ["setpriv", "--bounding-set=-sys_admin"]
    message = refusal(namespace.call(CTXFS, "mount", status=None))
    assert "cannot mount at" in message and "SYS_ADMIN" in message
    assert os.listdir(repo.path) == [".git"]
    assert os.listdir(repo.root / "run/ctxfs") == []


def test_a_refusal_by_apparmor_comes_with_its_remedies(repo, namespace):
    """A script plays fusermount3, and says what that says under AppArmor."""
    repo.write({"~/refuse": "#!/bin/sh\necho 'fusermount3: mount failed: Permission denied' >&2; exit 1\n"})
    (repo / "~/refuse").chmod(0o755)
    namespace.call("mount", "--bind", repo / "~/refuse", shutil.which("fusermount3"))
    namespace.entry += ["setpriv", "--bounding-set=-sys_admin"]
    message = refusal(namespace.call(CTXFS, "mount", status=None))
    assert "--security-opt apparmor=unconfined" in message and "/etc/apparmor.d/local/fusermount3" in message


def test_unmount_needs_a_mount(repo):
    repo.link({"ctxfs": "elsewhere"})
    assert "no ctxfs is mounted" in refusal(repo.run("unmount", status=None))
    assert (repo / "ctxfs").is_symlink()


def test_unmount_leaves_other_file_systems_alone(repo, namespace):
    (repo / "~/other").mkdir()
    namespace.call("mount", "-t", "tmpfs", "none", "../other")
    assert "no ctxfs is mounted" in refusal(namespace.call(CTXFS, "unmount", "../other", status=None))
    namespace.call("mountpoint", "../other")
