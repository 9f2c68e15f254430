"""Real watchers hear of each change of a text, and of nothing else."""

import os
import re
import shutil

import pytest
from mount.harness import HERE, replace
from support import scoped

# What each watcher prints when a file changes, appears and vanishes.
WORDS = {
    "inotifywait": ("CLOSE_WRITE", "CREATE", "DELETE"),
    "fs": ("change", "rename", "rename"),
    "parcel": ("update", "create", "delete"),
}
EVENTS = "modify,close_write,attrib,create,delete,delete_self,move"


@pytest.fixture
def watch(start, need):
    def watch(path, watcher="inotifywait", *words):
        if watcher == "inotifywait":
            program = start("inotifywait", "-m", "-e", EVENTS, "--format", "%e %f", *words, path)
        else:
            need(watcher == "fs" or (HERE / "node_modules").exists(), "npm install --prefix tests/mount")
            program = start("node", HERE / "watch.js", watcher, path)
        program.hear("^(ready|Watches established)")
        return program

    return watch


def saves(repo, name="CLAUDE.md"):
    """Several saves in a row, in place and by rename."""
    for number in range(4):
        text = f"(save {number})"
        replace(repo / name, text) if number % 2 else (repo / name).write_text(text)
        yield text


def all_heard(repo, program, folder="src"):
    """What a watcher of `folder` has yet to hear. Events keep their order, so a later one ends the wait."""
    lines = []
    for _ in range(2):  # the first may overtake an event that was found together with it
        name = f"sentinel{len(program.lines)}"
        repo.write({f"{folder}/{name}": ""})
        lines += program.hear(name)
    return [line for line in lines if "sentinel" not in line]


@pytest.fixture
def project(repo):
    repo.write({"CLAUDE.md": "Start.", "src/a.c": "", "src/b.sql": "", ".claude/rules/sql.md": scoped("*.sql")})
    return repo


@pytest.mark.parametrize("watcher", ["inotifywait", "fs"])
def test_a_watched_file_hears_every_save(project, mount, watch, watcher):
    mounted = mount()
    program = watch(project / "ctxfs/src/a.c.context", watcher)
    for text in saves(project):
        program.hear(WORDS[watcher][0])
        assert text in mounted.text("src/a.c.context")


@pytest.mark.parametrize("watcher", WORDS)
def test_a_watched_folder_hears_every_save(project, mount, watch, watcher):
    program = watch(mount() / "src", watcher)
    for _ in saves(project):
        program.hear(f"{WORDS[watcher][0]}.* a.c.context")
        all_heard(project, program)


@pytest.mark.parametrize("watcher", WORDS)
def test_files_and_folders_come_and_go(project, mount, watch, watcher):
    _, appears, vanishes = WORDS[watcher]
    program = watch(mount() / "src", watcher)
    for _ in range(2):
        project.write({"src/new.c": ""})
        program.hear(f"{appears} new.c.context")
        (project / "src/new.c").unlink()
        program.hear(f"{vanishes} new.c.context")
        (project / "src/sub").mkdir()
        program.hear(f"{appears}.* sub$")
        (project / "src/sub").rmdir()
        program.hear(f"{vanishes}.* sub$")


@pytest.mark.parametrize("watcher", WORDS)
def test_the_same_text_raises_no_event(project, mount, watch, watcher):
    program = watch(mount() / "src", watcher)
    project.write({"CLAUDE.md": "Start.", "src/a.c": "int main;"})
    replace(project / "CLAUDE.md", "Start.")
    os.utime(project / "CLAUDE.md")
    project.write({".claude/settings.json": {}})
    assert all_heard(project, program) == []
    project.write({".claude/rules/sql.md": scoped("*.sql", text="Another.")})
    assert {line.split()[1] for line in all_heard(project, program)} == {"b.sql.context"}


def test_a_save_in_place_is_one_modify_and_one_close_write(project, mount, watch):
    program = watch(mount() / "src")
    with open(project / ".claude/rules/sql.md", "wb", buffering=0) as file:
        for line in scoped("*.sql", text="Another.").splitlines(keepends=True):
            file.write(line.encode())
    assert all_heard(project, program) == ["MODIFY b.sql.context", "CLOSE_WRITE,CLOSE b.sql.context"]


def test_entr_runs_after_every_save(project, mount, start):
    file = project / "ctxfs/src/a.c.context"
    mount()
    program = start("entr", "-an", "cat", file, feed=f"{file}\n")
    program.hear("Start.")
    for text in saves(project):
        program.hear(re.escape(text))


def test_entr_notices_a_new_file(project, mount, start):
    file = mount() / "src/a.c.context"
    program = start("entr", "-adn", "echo", "ran", feed=f"{file}\n")
    program.hear("ran")
    project.write({"src/new.c": ""})
    program.hear("directory altered")


def test_parcel_watches_the_whole_mount(project, mount, watch):
    program = watch(mount().path, "parcel")
    project.write({"src/CLAUDE.md": "Nested."})
    program.hear("update src/a.c.context")
    project.write({"CLAUDE.md": "Changed."})
    program.hear("update .ctxfs/launch.context")
    shutil.rmtree(project / "src")
    program.hear("delete src$")


def test_a_removed_folder_loses_its_files_first(repo, mount, watch):
    repo.write({"src/sub/deep/a": ""})
    program = watch(mount() / "src", "inotifywait", "--recursive")
    (repo / "src/sub").rename(repo / "~/away")
    heard = [line for line in all_heard(repo, program) if "SELF" not in line and "ATTRIB" not in line]
    assert heard == ["DELETE a.context", "DELETE,ISDIR deep", "DELETE,ISDIR sub"]


def test_a_watched_file_hears_of_its_removal(project, mount, watch):
    program = watch(mount() / "src/a.c.context")
    project.write({"CLAUDE.md": "Changed."})
    program.hear("CLOSE_WRITE")
    (project / "src/a.c").unlink()
    program.hear("DELETE_SELF")


@pytest.mark.parametrize(
    "name", ["src/a.c.context.json", "src/a.c.context.tokens", "src.context", "link/a.c.context", ".ctxfs/launch.json"]
)
def test_unlisted_files_are_watched_too(project, mount, watch, name):
    project.link({"link": "src"})
    program = watch(mount() / name)
    for words in (10, 20):
        project.write({"CLAUDE.md": "word " * words})
        program.hear("CLOSE_WRITE")


def test_tokens_that_stay_the_same_raise_no_event(project, mount, watch):
    project.write({"CLAUDE.md": "one"})
    program = watch(mount("-o", "list=all") / "src")
    project.write({"CLAUDE.md": "two"})
    assert {line.partition(".context")[2] for line in all_heard(project, program)} == {"", ".json"}


def test_a_watched_file_goes_before_thousands_of_others(repo, mount, watch):
    repo.write({f"many/{folder}/{file}": "" for folder in range(40) for file in range(50)} | {"CLAUDE.md": "Start."})
    mounted = mount()
    others = [folder for folder in mounted.path.glob("many/*") if folder.name != "20"]
    program = watch(mounted / "many/20/7.context", "inotifywait", *others)
    repo.write({"CLAUDE.md": "Changed."})
    assert program.hear("MODIFY $") == []
    program.hear("MODIFY 7.context")


def test_a_checkout_is_heard(project, mount, watch):
    project.commit()
    project.git("checkout", "-qb", "other")
    project.git("mv", "src/b.sql", "src/c.sql")
    project.write({"CLAUDE.md": "Other."})
    project.commit()
    program = watch(mount() / "src")
    project.git("checkout", "-q", "main")
    assert {"MODIFY a.c.context", "CREATE b.sql.context", "DELETE c.sql.context"} <= set(all_heard(project, program))


def test_watchers_hear_past_the_cap(project, mount, watch):
    program = watch(mount("-o", "max-watches=0") / "src")
    project.write({"CLAUDE.md": "Changed."})
    program.hear("CLOSE_WRITE.* a.c.context")
    project.write({"src/new.c": ""})
    program.hear("CREATE new.c.context")


def test_watchers_hear_of_a_source_without_events(project, mount, watch, eventless):
    program = watch(mount(namespace=eventless) / "src/a.c.context")
    project.write({"CLAUDE.md": "Changed."})
    program.hear("CLOSE_WRITE")


def test_watchers_hear_of_a_mount_over_a_source(project, mount, watch, namespace):
    program = watch(mount(namespace=namespace) / "src/b.sql.context")
    namespace.call("mount", "-t", "tmpfs", "none", project / ".claude/rules")
    program.hear("CLOSE_WRITE")


def test_no_events_keeps_watchers_in_the_dark(project, mount, watch):
    mounted = mount("-o", "no-events")
    program = watch(mounted / "src", "inotifywait", "-e", "unmount")
    for text in saves(project):
        assert text in mounted.text("src/a.c.context")
    assert mounted.status()["counters"]["events_sent"] == 0
    project.run("unmount")
    assert program.hear("UNMOUNT") == []
