"""What a mount shows."""

import errno
import json
import os
import shutil
import stat
import tarfile

import pytest
from mount.harness import READERS
from support import scoped

NAME_MAX = 255


@pytest.fixture
def project(repo):
    repo.write({
        "~/.claude/CLAUDE.md": "Private words.",
        "CLAUDE.md": "Über alles. " * 2000,
        "src/CLAUDE.md": "Nested.",
        ".claude/rules/sql.md": scoped("**/*.sql"),
        "src/a.c": "",
        "src/b.sql": "",
    })
    return repo


def assert_same_as_show(mounted, path, *words):
    answer = mounted.shown("--json", *words, "--", path)
    expected = {"": mounted.shown(*words, "--", path), ".json": answer,
                ".tokens": b"%d\n" % json.loads(answer)["tokens"]["total"]}
    for suffix, text in expected.items():
        file = mounted / f"{path}.context{suffix}"
        assert file.stat().st_size == len(text)
        assert [read(file) for read in READERS] == [text] * len(READERS)


@pytest.mark.parametrize("path", ["src/a.c", "src/b.sql", "src/CLAUDE.md", "CLAUDE.md", "src"])
def test_files_hold_the_bytes_of_show(project, mount, path):
    assert_same_as_show(mount(), path)


@pytest.mark.parametrize(
    "option",
    ["agent=Explore", "model=v3", "from=src", "project-only", "after-compact", "managed-dir=src", "add-dir=.."],
)
def test_launch_options(project, mount, option):
    assert_same_as_show(mount("-o", option), "src/b.sql", f"--{option}")


def test_reads_at_any_offset(project, mount):
    mounted = mount()
    text = mounted.shown("src/b.sql")
    with open(os.open(mounted / "src/b.sql.context", os.O_RDONLY | os.O_DIRECT), "rb") as file:
        for offset in (0, 3, 11, 500, 4095, len(text) - 1, len(text), len(text) + 9):
            assert os.pread(file.fileno(), 700, offset) == text[offset : offset + 700]


def test_listing(project, mount):
    project.write({".gitignore": "ignored", "ignored/x": "", "module/.git": "gitdir: nowhere", "module/y": ""})
    mounted = mount()
    assert mounted.names() == ".claude .ctxfs .gitignore.context CLAUDE.md.context ignored module src".split()
    assert mounted.names("src") == ["CLAUDE.md.context", "a.c.context", "b.sql.context"]
    assert mounted.names("module") == ["y.context"]


def test_list_all(repo, mount):
    repo.write({"src/a": "", "src/sub/b": ""})
    assert mount("-o", "list=all").names("src") == ["a.context", "a.context.json", "a.context.tokens", "sub"]


def test_a_long_listing_is_whole(repo, mount):
    names = [f"{number}{'n' * (number % 90)}" for number in range(1500)]
    repo.write({f"src/{name}": "" for name in names})
    assert mount().names("src") == sorted(f"{name}.context" for name in names)


def test_what_is_not_there(project, mount):
    mounted = mount()
    for name in ("missing.context", "missing/a.context", "src/a.c", "src/a.c.json", "src/a.c.context.txt", ".context",
                 "src/..context", "src/...context", ".git", ".git.context", "ctxfs", "ctxfs.context", ".ctxfs.context",
                 ".ctxfs/status.context", ".ctxfs/launch"):
        with pytest.raises(FileNotFoundError):
            (mounted / name).stat()


def test_own_folder(project, mount):
    mounted = mount("-o", "model=haiku,max-watches=99")
    assert mounted.names(".ctxfs") == ["launch.context", "launch.json", "status.json"]
    launch = json.loads(mounted.text(".ctxfs/launch.json"))
    assert [project.name_of(layer["file"]) for layer in launch["layers"]] == ["~/.claude/CLAUDE.md", "CLAUDE.md"]
    assert "Private words." in mounted.text(".ctxfs/launch.context")
    assert mounted.text(".ctxfs/launch.tokens") == f"{launch['tokens']['total']}\n"
    status = mounted.status()
    assert status["version"] in project.run("--version").stdout
    assert (status["repository"], status["options"]["model"]) == (str(project.path), "haiku")
    assert 0 < status["watches"]["used"] <= status["watches"]["max"] == 99


def test_a_real_folder_wins_a_clash(repo, mount):
    repo.write({"src/a": ""})
    mounted = mount()
    for _ in range(2):
        assert (mounted / "src/a.context").is_file()
        repo.write({"src/a.context/b": ""})
        assert mounted.names("src") == ["a.context"]
        assert mounted.names("src/a.context") == ["b.context"]
        assert json.loads(mounted.text("src/a.context.json"))["path"] == "src/a"
        shutil.rmtree(repo / "src/a.context")


def test_sources_named_like_contexts(repo, mount):
    repo.write({"src/a": "", "src/a.context": "", "src/a.context.json": ""})
    mounted = mount()
    assert mounted.names("src") == ["a.context", "a.context.context", "a.context.json.context"]
    for path in ("src/a", "src/a.context", "src/a.context.json"):
        assert_same_as_show(mounted, path)


def test_a_name_too_long_for_its_suffix_is_left_out(repo, mount):
    fits = "f" * (NAME_MAX - len(".context"))
    repo.write({f"src/{fits}": "", f"src/{fits}x": "", f"src/{'d' * NAME_MAX}/a": ""})
    mounted = mount("-o", "list=all")
    assert mounted.names("src") == ["d" * NAME_MAX, f"{fits}.context"]
    assert (mounted / f"src/{fits}.context").read_bytes() == mounted.shown(f"src/{fits}")
    with pytest.raises(OSError, match=os.strerror(errno.ENAMETOOLONG)):
        (mounted / f"src/{fits}x.context").stat()


@pytest.mark.parametrize("name", [b"line\nfeed", b"bad\xff\xc3", b"\x1b[31mred", b" a|b\\ ", b"-f", "日本語".encode()])
def test_odd_names(repo, mount, name):
    name = os.fsdecode(name)
    repo.write({f"{name}/CLAUDE.md": "Nested.", f"{name}/{name}": ""})
    mounted = mount()
    assert f"{name}.context" in mounted.names(name)
    assert_same_as_show(mounted, f"{name}/{name}")
    assert "\x1b" not in mounted.text(f"{name}/{name}.context")


def test_links(project, mount):
    project.write({"~/outside/x": ""})
    project.link({"links/file": "../src/b.sql", "links/inside": "../src", "links/outside": project / "~/outside",
                  "links/dangling": "nowhere"})
    mounted = mount()
    assert mounted.names("links") == ["file.context"]
    assert mounted.names("links/outside") == ["x.context"]
    for path in ("links/file", "links/inside", "links/inside/b.sql", "links/outside/x"):
        assert_same_as_show(mounted, path)
    assert not (mounted / "links/dangling.context").exists()


def test_inode_numbers_stay_and_times_move_with_the_text(project, mount):
    mounted = mount("-o", "list=all")
    before = {entry.name: entry.stat() for entry in os.scandir(mounted / "src")}
    assert len({status.st_ino for status in before.values()}) == len(before)
    project.write({".claude/rules/sql.md": scoped("**/*.sql", text="A longer rule than it was.")})
    for entry in os.scandir(mounted / "src"):
        assert entry.inode() == entry.stat().st_ino == before[entry.name].st_ino
        assert (entry.stat().st_mtime_ns > before[entry.name].st_mtime_ns) == entry.name.startswith("b.sql")


def test_modes(project, mount):
    mounted = mount()
    file, folder = mounted / "src/a.c.context", mounted / "src"
    assert [stat.filemode(path.stat().st_mode) for path in (file, folder)] == ["-r--r--r--", "dr-xr-xr-x"]
    assert file.stat().st_uid == os.getuid()
    assert [os.access(file, mode) for mode in (os.R_OK, os.W_OK, os.X_OK)] == [True, False, False]
    assert [os.access(folder, mode) for mode in (os.R_OK, os.W_OK, os.X_OK)] == [True, False, True]


def test_cp_and_tar_copy_it_whole(project, mount):
    mounted = mount()
    project.call("cp", "-r", "--no-preserve=mode", "ctxfs/", project / "~/copy")
    project.call("tar", "-cf", project / "~/all.tar", "-C", "ctxfs/", "src")
    assert (project / "~/copy/src/b.sql.context").read_bytes() == mounted.shown("src/b.sql")
    with tarfile.open(project / "~/all.tar") as archive:
        assert archive.extractfile("src/b.sql.context").read() == mounted.shown("src/b.sql")


def test_a_folder_is_read_when_it_is_entered_and_only_once(repo, mount):
    repo.write({f"{folder}/{name}": folder for folder in "abcd" for name in ("CLAUDE.md", "x", "y")})
    mounted = mount()
    at_first = mounted.status()
    mounted.names()
    assert mounted.status() == at_first
    for name in ("x.context", "y.context", "x.context.json"):
        mounted.text(f"b/{name}")
    assert mounted.status()["counters"]["files_read"] == at_first["counters"]["files_read"] + 1


def test_every_write_is_refused(project, mount):
    mounted = mount()
    file, folder, new = mounted / "src/a.c.context", mounted / "src", mounted / "src/new"
    writes = [
        *[(os.open, file, flags) for flags in (os.O_WRONLY, os.O_RDWR, os.O_WRONLY | os.O_APPEND, os.O_TRUNC)],
        (os.open, new, os.O_CREAT), (os.mkdir, new), (os.mkfifo, new), (os.symlink, "a", new), (os.link, file, new),
        (os.rename, file, new), (os.rename, folder, mounted / "new"), (os.unlink, file), (os.rmdir, folder),
        (os.truncate, file, 0), (os.chmod, file, 0o644), (os.chmod, folder, 0o755), (os.chown, file, os.getuid(), -1),
        (os.utime, file), (os.utime, file, (0, 0)),
        (os.setxattr, file, "user.a", b""), (os.removexattr, file, "user.a"),
    ]
    for write, *arguments in writes:
        with pytest.raises(OSError, match=os.strerror(errno.EROFS)):
            write(*arguments)
    assert_same_as_show(mounted, "src/a.c")
