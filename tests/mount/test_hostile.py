"""Trees that could hang or crash a daemon. One that hangs is killed by the fixture, and reads then fail."""

import json
import os
import socket

import pytest
from mount.harness import repeating
from support import scoped

PLACES = ("CLAUDE.md", "src/CLAUDE.md", ".claude/rules/a.md", ".claude/settings.json", "imported.md")


def bind_socket(path):
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path))


def make_huge(path):
    with open(path, "wb") as file:
        file.truncate(1 << 40)


MAKERS = {
    "fifo": os.mkfifo,
    "socket": bind_socket,
    "device": lambda path: path.symlink_to("/dev/zero"),
    "loop": lambda path: path.symlink_to(path.name),
    "huge": make_huge,
    "folder": os.mkdir,
}


def assert_answers(mounted, path="src/a"):
    assert (mounted / f"{path}.context").read_bytes() == mounted.shown(path)
    assert "(sound layer)" in mounted.text(f"{path}.context")


def walk(mounted):
    return mounted.repo.call("find", f"{mounted.point}/", "-type", "f", "-printf", "%P\\n").stdout.splitlines()


@pytest.fixture
def project(repo):
    repo.write({".claude/CLAUDE.md": "(sound layer) @../imported.md", "src/a": "", ".claude/rules/other.md": "Other."})
    return repo


@pytest.mark.parametrize("maker", MAKERS)
def test_what_is_no_text_spoils_nothing_else(project, mount, maker):
    mounted = mount()
    for name in PLACES:
        MAKERS[maker](project / name)
        assert_answers(mounted)
    assert "src/a.context" in walk(mounted)


@pytest.mark.parametrize(
    "text",
    [
        "---\npaths: " + "[" * 40000 + "\n---\nDeep YAML.",
        scoped("{a,b}" * 40),
        "> " * 20000 + "@a <!-- -->",
        "x" * (5 << 20),
    ],
    ids=["yaml", "braces", "markdown", "size"],
)
def test_a_file_past_a_limit_is_named(project, mount, text):
    mounted = mount()
    project.write({".claude/rules/bomb.md": text})
    assert_answers(mounted)
    skipped = json.loads(mounted.text("src/a.context.json"))["skipped"]
    assert ".claude/rules/bomb.md" in [project.name_of(item["file"]) for item in skipped]


def test_a_file_that_looks_half_saved_for_ever(project, mount):
    project.link({"~/.claude/CLAUDE.md": "/sys/devices/system/cpu/possible"})  # claims a size that it does not have
    assert_answers(mount())


def test_dates_far_off(project, mount):
    mounted = mount()
    for seconds in (-(2**31), 2**34):
        os.utime(project / ".claude/CLAUDE.md", (seconds, seconds))
        assert_answers(mounted)


def test_links_into_the_mount(project, mount):
    mounted = mount()
    project.link({
        "CLAUDE.md": "ctxfs/src/a.context",
        "src/CLAUDE.md": mounted / "src/a.context",
        "imported.md": "ctxfs/.ctxfs/launch.context",
        ".claude/rules/all": "../../ctxfs",
        ".claude/settings.json": mounted / ".ctxfs/status.json",
        "src/inside": mounted / "src",
        "src/above": mounted.folder.parent,
        "src/round": f"/proc/self/root{mounted.folder}",
    })
    project.write({"CLAUDE.local.md": "@ctxfs/src/a.context"})
    assert_answers(mounted)
    assert mounted.names("src") == ["a.context"]
    for name in ("src/inside", "src/round", f"src/above/{mounted.folder.name}/src"):
        assert not (mounted / name).exists()
    assert "src/a.context" in walk(mounted)


def test_two_mounts_that_link_into_each_other(project, mount):
    project.write({"~/other/a": ""})
    one, other = mount(), mount("../other", point="~/other/ctxfs")
    project.link({"CLAUDE.md": other / "a.context", "~/other/CLAUDE.md": one / "src/a.context"})
    assert_answers(one)
    assert "(sound layer)" not in other.text("a.context")


def test_a_folder_that_keeps_turning_into_a_link_into_the_mount(project, mount, rounds):
    project.write({"imported.md": "@src/deep/down/a.md", "parked/down/a.md": "Down."})
    mounted = mount()

    def swap():
        (project / "parked").rename(project / "src/deep")
        (project / "src/deep").rename(project / "parked")
        (project / "src/deep").symlink_to(mounted.folder)
        (project / "src/deep").unlink()

    with repeating(swap):
        for _ in range(10 * rounds):
            assert "(sound layer)" in mounted.text("src/a.context")


def test_a_walk_of_a_web_of_links_ends(project, mount):
    packages = range(30)
    project.write({f"store/{number}/index.md": f"Package {number}." for number in packages})
    project.link({f"store/{one}/uses/{other}": f"../../{other}" for one in packages for other in packages})
    project.link({"self": ".", "src/up": "..", "top": "/", ".claude/rules/store": "../../store"})
    mounted = mount()
    assert sum(name.startswith("store/") for name in walk(mounted)) == len(packages)
    assert_answers(mounted, "self/src/up/store/1/uses/2/uses/1/index.md")
    assert not (mounted / ("self/" * 50 + "src/a.context")).exists()


def test_a_tree_deeper_than_a_path_can_be(project, mount):
    project.call("mkdir", "-p", "/".join(["d" * 100] * 60))
    mounted = mount()
    assert "src/a.context" in walk(mounted)
    project.call("rm", "-r", "d" * 100)
    assert_answers(mounted)


def test_what_cannot_be_read(project, mount, namespace):
    """The daemon runs without the capabilities by which root reads everything."""
    project.write({"src/CLAUDE.md": "(locked layer)", "closed/a": ""})
    namespace.entry += ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    mounted = mount(namespace=namespace)
    for _ in range(2):
        (project / "src/CLAUDE.md").chmod(0)
        (project / "closed").chmod(0)
        assert "Permission denied" in mounted.text("src/a.context")
        assert mounted.names("closed") == []
        (project / "src/CLAUDE.md").chmod(0o644)
        (project / "closed").chmod(0o755)
        assert "(locked layer)" in mounted.text("src/a.context")
        assert mounted.names("closed") == ["a.context"]
