"""mount(8) and fstab, on a machine with ctxfs installed and two users: all inside a private mount namespace."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import wait_until

UIDS = {"root": 0, "ada": 61001, "bob": 61002}
STRANGER = 61003  # has no account
BAD_INVOCATION, MOUNT_FAILURE = 1, 32

# Ends with the namespace ready, and holds it until standard input closes.
SET_UP = """
set -eu
root=$1 program_dir=$2 bindir=$3 helper_dir=$4
lay_over() { mount -t overlay -o "lowerdir=$1:$2" overlay "$2"; }
unmount_all() { umount --all --lazy --no-canonicalize --types fuse.ctxfs; }
mount -t tmpfs tmpfs /run
unmount_all # these copies would keep other daemons alive
trap unmount_all EXIT
lay_over "$program_dir" "$bindir"
lay_over "$helper_dir" /sbin
lay_over "$root/etc" /etc
mknod -m 666 /run/fuse c 10 229 # as udev has it
mount --bind /run/fuse /dev/fuse
echo ready
cat
"""


class Machine:
    """Each user has a home with private instructions and an empty folder `context`. The repository is ada's."""

    def __init__(self, repo, holder):
        self.repo = repo
        self.enter = ["nsenter", f"--target={holder.pid}", "--mount"]

    def context_of(self, user):
        return self.repo.root / user / "context"

    def run(self, user, *command, **options):
        become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups", "--reset-env"]
        return self.repo.call(*self.enter, *(become if user != "root" else []), *command, **options)

    def mount(self, user, *words, **options):
        """Root mounts the repository on this user's folder."""
        return self.run("root", "mount", "-t", "fuse.ctxfs", *words, self.repo.path, self.context_of(user), **options)

    def mounts(self):
        return self.run("root", "findmnt", "-nt", "fuse.ctxfs", "-o", "TARGET", status=None).stdout.splitlines()

    def add_to_fstab(self, user, options):
        with open(self.repo.root / "etc/fstab", "a") as fstab:
            print(self.repo.path, self.context_of(user), "fuse.ctxfs", options, 0, 0, file=fstab)

    def read(self, user, name):
        return json.loads(self.run(user, "cat", self.context_of(user) / name).stdout)

    def texts(self, user):
        return [layer["content"].strip() for layer in self.read(user, "main.c.context.json")["layers"]]


def make_users(repo):
    repo.root.chmod(0o755)
    for user in UIDS:
        home = repo.root / user
        repo.write({f"{home}/.claude/CLAUDE.md": f"Private to {user}.\n"})
        (home / "context").mkdir()
        repo.call("chown", "-R", f"{UIDS[user]}:{UIDS[user]}", home)
        home.chmod(0o700)
    repo.write({
        f"{repo.root}/etc/passwd": "".join(f"{u}:x:{uid}:{uid}::{repo.root}/{u}:/bin/sh\n" for u, uid in UIDS.items()),
        f"{repo.root}/etc/group": "".join(f"{user}:x:{uid}:\n" for user, uid in UIDS.items()),
        f"{repo.root}/etc/fstab": "",
    })


@pytest.fixture
def machine(repo, staged, fuse, need):
    can_unshare = subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode == 0
    need(can_unshare and "overlay" in Path("/proc/filesystems").read_text(), "root, to mount in a namespace")
    need(shutil.which("fusermount3"), "fusermount3")
    make_users(repo)
    repo.write({"CLAUDE.md": "Shared.\n", "main.c": ""})
    repo.call("chown", "-R", UIDS["ada"], ".")
    folders = [staged.find("bin/ctxfs"), staged.destination_of("bin/ctxfs"), staged.find("mount.fuse.ctxfs")]
    command = ["unshare", "--mount", "--propagation=private", "sh", "-c", SET_UP, "sh", repo.root]
    with subprocess.Popen(command + [file.parent for file in folders], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "ready\n"
        yield Machine(repo, holder)


def test_root_mounts_for_the_owner_and_nobody_else_enters(machine):
    machine.mount("ada")
    assert machine.texts("ada") == ["Private to ada.", "Shared."]
    refusal = machine.run("root", "cat", machine.context_of("ada") / "main.c.context", status=1)
    assert "Permission denied" in refusal.stderr
    machine.run("root", "umount", machine.context_of("ada"))
    assert machine.mounts() == []


def test_nothing_of_root_reaches_the_daemon(machine, repo):
    repo.env |= {"HOME": str(repo.root / "root"), "CLAUDE_CONFIG_DIR": str(repo.root / "root/.claude")}
    repo.write({"CLAUDE.md": f"@{repo.root}/root/.claude/CLAUDE.md\n"})
    machine.mount("ada")
    assert machine.texts("ada") == ["Private to ada.", f"@{repo.root}/root/.claude/CLAUDE.md"]
    status = Path(f"/proc/{machine.read('ada', '.ctxfs/status.json')['pid']}/status").read_text().splitlines()
    identities = {word for line in status if line.startswith(("Uid:", "Gid:", "Groups:")) for word in line.split()[1:]}
    assert identities == {str(UIDS["ada"])}


@pytest.mark.parametrize("option, user", [
    ("setuid=bob", "bob"), ("user=bob", "bob"), (f"setuid={UIDS['bob']}", "bob"), ("setuid=root", "root")])
def test_root_names_the_user(machine, option, user):
    machine.mount(user, "-o", option)
    assert machine.texts(user) == [f"Private to {user}.", "Shared."]


def test_fstab_passes_options_on_and_mounts_once(machine):
    machine.add_to_fstab("ada", "defaults,ro,noatime,nofail,x-systemd.after=home.mount,list=all,model=v3")
    machine.run("root", "mount", "-a")
    machine.run("root", "mount", "-a")
    assert machine.mounts() == [str(machine.context_of("ada"))]
    options = machine.read("ada", ".ctxfs/status.json")["options"]
    assert (options["list"], options["model"]) == ("all", "v3")


def test_a_user_mounts_a_user_line_for_themselves(machine):
    machine.add_to_fstab("bob", "user,noauto")
    machine.run("bob", "mount", machine.context_of("bob"))
    assert machine.texts("bob") == ["Private to bob.", "Shared."]
    machine.run("bob", "umount", machine.context_of("bob"))
    assert machine.mounts() == []


def test_a_user_cannot_mount_for_another(machine):
    machine.add_to_fstab("bob", "user,noauto,setuid=ada")
    refusal = machine.run("bob", "mount", machine.context_of("bob"), status=BAD_INVOCATION)
    assert "only root can mount for 'ada'" in refusal.stderr


def test_an_owner_without_an_account_does_not_become_root(machine, repo):
    os.chown(repo.path, STRANGER, -1)
    assert "setuid=USER" in machine.mount("root", status=BAD_INVOCATION).stderr
    assert machine.mounts() == []


@pytest.mark.parametrize("user, options, status, message", [
    ("ada", "setuid=nemo", BAD_INVOCATION, "there is no user 'nemo'"),
    ("ada", "allow_other", MOUNT_FAILURE, "allow_other is refused"),
    ("ada", "colour=red", MOUNT_FAILURE, "unknown mount option 'colour'"),
    ("bob", "defaults", MOUNT_FAILURE, "cannot mount for the user 'ada'"),
])
def test_refusal(machine, user, options, status, message):
    assert message in machine.mount(user, "-o", options, status=status).stderr
    assert machine.mounts() == []


def test_fake_mounts_nothing(machine):
    assert "for ada" in machine.mount("ada", "--fake", "--verbose").stdout
    assert machine.mounts() == []


def test_a_mount_point_inside_the_repository_is_a_link(machine, repo):
    machine.run("root", "mount", "-t", "fuse.ctxfs", repo.path, repo / "ctxfs")
    assert (repo / "ctxfs").readlink().is_relative_to(repo.root / "ada")
    assert "Private to ada." in machine.run("ada", "cat", repo / "ctxfs/main.c.context").stdout
    machine.run("root", "umount", repo / "ctxfs")
    wait_until(lambda: not (repo / "ctxfs").is_symlink(), "the link to go")


def test_odd_names_stay_text(machine, repo):
    repo.path = repo.path.rename(repo.home / "a b,$(c) *")
    machine.mount("ada")
    assert machine.read("ada", ".ctxfs/status.json")["repository"] == str(repo.path)
