"""A read that starts after a save sees it, and sees one version alone."""

import itertools
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from mount.changes import KINDS, MANAGED, TARGET
from mount.harness import READERS, repeating, replace
from support import wait_until


@pytest.fixture(params=["idle", "loaded"])
def load(request, start):
    """Each loop has a session of its own, as the daemon has: the scheduler shares the processors among those.

    No signal to pytest's process group reaches it there, so the kernel is asked to kill it when pytest dies.
    """
    for _ in range(len(os.sched_getaffinity(0)) + 1 if request.param == "loaded" else 0):
        start("setsid", "setpriv", "--pdeathsig=KILL", "sh", "-c", f"[ $PPID = {os.getpid()} ] && while :; do :; done")


def edit_then_read(repo, mount, rounds, *words, **options):
    """Each read is held against the mark of the change, and against `show`, which has no memory."""
    changes = {kind.__name__: kind(repo) for kind in KINDS}
    marks = {name: next(steps) for name, steps in changes.items()}
    managed = ("--managed-dir", repo / MANAGED)
    mounted = mount(*managed, *words, **options)
    file = mounted / f"{TARGET}.context"
    file.read_bytes()
    chance = random.Random(1)
    turns = itertools.chain.from_iterable(chance.sample(list(changes), len(changes)) for _ in itertools.count())
    for number, name in zip(range(rounds), turns):
        readers = chance.sample(READERS, len(READERS))
        gone, marks[name] = marks[name], next(changes[name])
        texts = [read(file) for read in readers]
        where = f"round {number}, {name}, first by {readers[0].__name__}"
        assert gone is None or gone.encode() not in texts[0], where
        assert [mark for mark in marks.values() if mark and mark.encode() not in texts[0]] == [], where
        assert texts == [mounted.shown(TARGET, *managed)] * len(texts), where
    return mounted


def read_during_saves(repo, mount, rounds, ceaseless, **options):
    """Saves are `ceaseless`, or else one races with each read."""
    texts = [f"{letter} " * words for letter, words in zip("abcd", (10, 3000, 500, 9000))]
    repo.write({"CLAUDE.md": "", "a": ""})
    mounted = mount(**options)
    whole = set()
    for text in texts:
        replace(repo / "CLAUDE.md", text)
        whole.add(mounted.shown("a"))
    drafts = itertools.cycle(texts)
    seen = set()

    def read_during(read):
        with repeating(lambda: replace(repo / "CLAUDE.md", next(drafts)), at_most=None if ceaseless else 1):
            return read(mounted / "a.context")

    for number in range(rounds):
        seen.update(map(read_during, READERS))
        assert seen <= whole, f"round {number}"
    assert len(seen) > 1


def test_never_stale(repo, mount, rounds, load):
    edit_then_read(repo, mount, rounds)


def test_never_torn(repo, mount, rounds, load):
    read_during_saves(repo, mount, rounds, ceaseless=True)


@pytest.mark.parametrize("cap", [0, 12])
def test_never_stale_past_the_cap(repo, mount, rounds, cap):
    watches = edit_then_read(repo, mount, rounds, "-o", f"max-watches={cap}").status()["watches"]
    assert watches["used"] <= watches["max"] == cap
    assert watches["unwatched"] > 0


@pytest.mark.parametrize("limit", ["max_inotify_watches=7", "max_inotify_instances=0"])
def test_never_stale_past_the_kernels_limit(repo, mount, rounds, namespace, limit):
    name, value = limit.split("=")
    namespace.call("tee", f"/proc/sys/user/{name}", input=value)
    watches = edit_then_read(repo, mount, rounds, namespace=namespace).status()["watches"]
    assert watches["used"] <= int(value) < watches["unwatched"]


def test_never_stale_without_events(repo, mount, rounds, eventless):
    assert edit_then_read(repo, mount, rounds, namespace=eventless).status()["watches"]["unwatched"] > 0


def test_never_torn_without_events(repo, mount, rounds, eventless):
    read_during_saves(repo, mount, rounds, ceaseless=False, namespace=eventless)


def come_and_go(repo, mounted, rounds):
    """A name is in turn a file, a folder, a link and nothing, faster than watchers can be told."""
    repo.write({"real/inner": ""})
    makers = {
        "file": lambda: repo.write({"top/x": ""}),
        "folder": lambda: repo.write({"top/x/inner": ""}),
        "link": lambda: repo.link({"top/x": "../real"}),
        "nothing": (repo / "top").mkdir,
    }
    listed = {"file": ["x.context"], "folder": ["x"]}
    chance = random.Random(2)
    for number in range(rounds):
        shutil.rmtree(repo / "top", ignore_errors=True)
        if chance.random() < 0.3:
            assert not (mounted / "top").exists(), f"round {number}"
        state = chance.choice(list(makers))
        makers[state]()
        where = f"round {number}, {state}"
        assert (mounted / "top/x/inner.context").exists() == (state in ("folder", "link")), where
        assert (mounted / "top/x").is_dir() == (state in ("folder", "link")), where
        assert (mounted / "top/x.context").exists() == (state != "nothing"), where
        assert mounted.names("top") == listed.get(state, []), where


@pytest.mark.parametrize("options", ["defaults", "max-watches=0", "no-events"])
def test_names_are_never_stale(repo, mount, rounds, options):
    come_and_go(repo, mount("-o", options), 5 * rounds)


def test_names_are_never_stale_without_events(repo, mount, rounds, eventless):
    come_and_go(repo, mount(namespace=eventless), rounds)


def test_an_open_folder_lists_afresh_from_its_start(repo, mount, cleanup):
    repo.write({"src/a": ""})
    folder = os.open(mount() / "src", os.O_RDONLY)
    cleanup.callback(os.close, folder)
    assert os.listdir(folder) == ["a.context"]
    (repo / "src/a").rename(repo / "src/b")
    assert os.listdir(folder) == ["b.context"]


def test_an_open_file_keeps_its_version(repo, mount):
    repo.write({"CLAUDE.md": "old " * 50000, "a": ""})
    mounted = mount()
    before = mounted.shown("a")
    with open(mounted / "a.context", "rb", buffering=0) as file:
        start = file.read(10)
        repo.write({"CLAUDE.md": "new"})
        assert (mounted / "a.context").read_bytes() == mounted.shown("a") != before
        assert os.fstat(file.fileno()).st_size == len(before)
        assert start + file.read() == before


def test_a_save_that_is_never_closed_shows(repo, mount):
    repo.write({"CLAUDE.md": "first\n", "a": ""})
    mounted = mount()
    with open(repo / "CLAUDE.md", "ab", buffering=0) as file:
        file.write(b"second\n")
        assert "second" in mounted.text("a.context")
    os.truncate(repo / "CLAUDE.md", len("first\n"))
    assert "second" not in mounted.text("a.context")


def test_an_overflow_loses_nothing(repo, mount):
    repo.write({"CLAUDE.md": "before", "src/a": "", "one": "", "two": ""})
    mounted = mount()
    assert "before" in mounted.text("src/a.context")
    with mounted.daemon.stopped():
        for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
            os.utime(repo / ("one", "two")[number % 2])
        repo.write({"CLAUDE.md": "after", "src/b": ""})
    assert "after" in mounted.text("src/a.context")
    assert mounted.names("src") == ["a.context", "b.context"]
    assert mounted.status()["counters"]["overflows"] > 0
    repo.write({"CLAUDE.md": "later"})
    assert "later" in mounted.text("src/a.context")


def test_a_mount_over_a_source_is_a_change(repo, mount, namespace):
    repo.write({".claude/rules/a.md": "beneath", "~/other/a.md": "on top", "a": ""})
    mounted = mount(namespace=namespace)
    assert "beneath" in mounted.text("a.context")
    namespace.call("mount", "--bind", repo / "~/other", repo / ".claude/rules")
    assert "on top" in mounted.text("a.context")
    namespace.call("umount", repo / ".claude/rules")
    assert "beneath" in mounted.text("a.context")


def test_a_mount_elsewhere_is_no_change(repo, mount, namespace):
    repo.write({"CLAUDE.md": "text", "a": "", "~/other/a": ""})
    mounted = mount(namespace=namespace)
    files_read = mounted.status()["counters"]["files_read"]
    namespace.call("mount", "-t", "tmpfs", "none", repo / "~/other")
    assert "text" in mounted.text("a.context")
    assert mounted.status()["counters"]["files_read"] == files_read


@pytest.mark.parametrize("cap", [1000, 40])
def test_watches_go_as_the_kernel_forgets(repo, mount, namespace, cap):
    repo.write({f"many/{number}/a": "" for number in range(60)} | {"last/a": ""})
    mounted = mount("-o", f"max-watches={cap}", namespace=namespace)
    at_first = mounted.status()["watches"]["used"]
    assert len(list(mounted.path.glob("many/*/a.context"))) == 60
    assert mounted.status()["watches"]["used"] >= min(at_first + 60, cap)

    def only_one_more_is_watched():
        namespace.call("mount", "--internal-only", "-o", "remount", mounted.folder)  # which empties its caches
        watches = mounted.status()["watches"]
        return (watches["used"], watches["unwatched"]) == (at_first + 1, 0)

    with open(mounted / "last/a.context"):
        wait_until(only_one_more_is_watched, "the watches to be released")
    repo.write({"many/7/CLAUDE.md": "new"})
    assert "new" in mounted.text("many/7/a.context")


def test_the_default_is_a_modest_share_of_watches(mount):
    allowed = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text())
    assert 0 < mount().status()["watches"]["max"] <= allowed / 8


@pytest.mark.parametrize("options", ["defaults", "max-watches=0"])
def test_project_only_follows_what_git_would_share(repo, mount, options):
    repo.write({"CLAUDE.md": "shared", "CLAUDE.local.md": "private", "a": "", "old/a": "", "old/CLAUDE.md": "old"})
    mounted = mount("--project-only", "-o", options)

    def loads(path, word):
        text = (mounted / f"{path}.context").read_bytes()
        assert text == mounted.shown("--project-only", path)
        return f"\n{word}\n".encode() in text

    assert loads("a", "shared") and not loads("a", "private")
    repo.write({"new/a": "", "new/CLAUDE.md": "new"})
    assert loads("new/a", "new")
    repo.write({"old/.gitignore": "CLAUDE.md"})
    assert not loads("old/a", "old")
    repo.git("add", "-f", "old/CLAUDE.md")
    assert loads("old/a", "old")
    repo.git("rm", "-q", "--cached", "old/CLAUDE.md")
    assert not loads("old/a", "old")
    repo.write({".git/info/exclude": "/CLAUDE.md"})
    assert not loads("a", "shared")
    repo.write({".gitignore": "!/CLAUDE.md"})
    assert loads("a", "shared")


def test_project_only_sees_an_index_that_changed_before_it_was_needed(repo, mount):
    repo.write({".gitignore": "CLAUDE.md", "src/a": "", "src/CLAUDE.md": "tracked"})
    repo.git("add", "-f", "src/CLAUDE.md")
    mounted = mount("--project-only")
    repo.git("rm", "-q", "--cached", "src/CLAUDE.md")
    assert "tracked" not in mounted.text("src/a.context")


def test_an_agent_follows_its_definition(repo, mount):
    def define(omits):
        repo.write({".claude/agents/r.md": f"---\nname: reviewer\ndescription: d\nomitClaudeMd: {omits}\n---\nHi"})

    repo.write({"CLAUDE.md": "(project text)", "a": ""})
    define("false")
    mounted = mount("--agent", "reviewer")
    assert "(project text)" in mounted.text("a.context")
    define("true")
    assert "(project text)" not in mounted.text("a.context")
    (repo / ".claude/agents/r.md").unlink()
    assert "reviewer is gone" in mounted.text("a.context") and "(project text)" in mounted.text("a.context")
    define("false")
    assert (mounted / "a.context").read_bytes() == mounted.shown("--agent", "reviewer", "a")


def test_a_rewrite_of_the_global_configuration_is_never_missed(repo, mount):
    repo.write({"CLAUDE.md": "@~/outside.md", "~/outside.md": "(approved)", "a": ""})

    def rewrite(approved, **others):
        projects = {str(repo.path): {"hasClaudeMdExternalIncludesApproved": approved, **others}}
        replace(repo / "~/.claude.json", json.dumps({"projects": projects, **others}))

    rewrite(False)
    mounted = mount()
    for number, approved in enumerate((False, False, True, True, False)):
        rewrite(approved, lastCost=number)
        assert (b"(approved)" in (mounted / "a.context").read_bytes()) == approved
        assert (mounted / "a.context").read_bytes() == mounted.shown("a")

    repo.write({"CLAUDE.md": "@~/.claude.json"})  # Now each of its bytes is counted.
    for words in (1, 50, 500):
        rewrite(True, note="word " * words)
        assert (mounted / "a.context").read_bytes() == mounted.shown("a")


def test_never_stale_in_a_folder_of_many_layers(repo, mount):
    """There an event is matched to its file by a look-up, and not by a comparison with each name."""
    rules = {f".claude/rules/{name}.md": "Old." for name in range(300)}
    repo.write(rules | {".claude/rules/import.md": "@Awaited.txt", "a": ""})
    mounted = mount()
    for name in (".claude/rules/7.md", ".claude/rules/Awaited.txt", ".claude/rules/new.md"):
        assert f"(in {name})" not in mounted.text("a.context")
        replace(repo / name, f"(in {name})")
        assert f"(in {name})" in mounted.text("a.context")
