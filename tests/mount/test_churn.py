"""Random changes to a tree, with readers at work in the mount all the while."""

import contextlib
import itertools
import os
import random
import shutil

import pytest
from mount.harness import repeating, replace

NAMES = ("a", "b", "a.context", "CLAUDE.md")
PATHS = [os.path.join("top", *names) for depth in (1, 2, 3) for names in itertools.product(NAMES, repeat=depth)]


def change(repo, chance):
    path, other = (repo / chance.choice(PATHS[: chance.choice([4, 20, len(PATHS)])]) for _ in range(2))
    text = f"Text {chance.randrange(3)}."
    actions = [
        lambda: path.write_text(text),
        lambda: replace(path, text),
        lambda: path.mkdir(parents=True),
        lambda: path.symlink_to(other),
        lambda: path.rename(other),
        lambda: shutil.rmtree(path),
        path.unlink,
    ]
    with contextlib.suppress(OSError):
        chance.choice(actions)()


def look(mounted, chance, held):
    """Keeps some of what it finds open, so that old inodes live on."""
    path = mounted / (chance.choice(PATHS) + chance.choice(["", ".context", ".context.json"]))
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        held.append(os.open(path, os.O_RDONLY))
    if len(held) > 30:
        os.close(held.pop(chance.randrange(len(held))))


def expected_names(folder):
    """A real folder is listed as it is, and wins a clash."""
    folders = {path.name for path in folder.iterdir() if path.is_dir() and not path.is_symlink()}
    return sorted(folders | {f"{path.name}.context" for path in folder.iterdir() if path.is_file()})


def assert_mirrors(repo, mounted):
    for folder, _, files in os.walk(repo / "top"):
        folder = os.path.relpath(folder, repo.path)
        assert mounted.names(folder) == expected_names(repo / folder)
        paths = [f"{folder}/{name}" for name in files if (repo / f"{folder}/{name}").is_file()]
        if paths:
            answers = b"".join((mounted / f"{path}.context.json").read_bytes() for path in paths)
            assert answers == mounted.shown("--json", *paths)


@pytest.mark.parametrize("options", ["defaults", "max-watches=9"])
def test_the_mount_mirrors_whatever_happened(repo, mount, start, rounds, options):
    (repo / "top").mkdir()
    mounted = mount("-o", options)
    start("inotifywait", "--monitor", "--recursive", "-e", "create,delete,modify", mounted.path).hear("established")
    chance, other_chance, held = random.Random(3), random.Random(4), []
    try:
        with repeating(lambda: look(mounted, other_chance, held)):
            for _ in range(rounds):
                for _ in range(chance.randrange(1, 12)):
                    change(repo, chance)
                assert_mirrors(repo, mounted)
    finally:
        for descriptor in held:
            os.close(descriptor)
