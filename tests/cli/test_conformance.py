"""ctxfs against the recordings of the real client, and its other commands against `show`."""

import functools
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cases
import pytest
from support import CTXFS, PROJECT, is_sanitized

import clients

# CTXFS_MORE_CASES names a folder of recordings that are not the project's to publish.
FOLDERS = [PROJECT / "tests/conformance/recorded", clients.RECORDED,
           *map(Path, filter(None, [os.environ.get("CTXFS_MORE_CASES")]))]

# A sanitizer makes each process slow to start and end, and the plain build has tried every case.
IS_SAMPLE = is_sanitized() and os.environ.get("CTXFS_ALL_CASES") != "1"
CASES_A_BATCH = 8 if IS_SAMPLE else 25
LAYERS_ASKED_A_CASE = 1 if is_sanitized() else 8


def batches_of(file):
    """Deals the file's cases out to several tests, so that cores can share them. The first batch is the sample."""
    found, _ = clients.questions(file)
    client = clients.named_by(file) or "claude"
    marks = pytest.mark.skipif(not (PROJECT / "src/clients" / client).is_dir(), reason=f"ctxfs has no {client}")
    count = math.ceil(len(found) / CASES_A_BATCH)
    batches = [pytest.param(found[first::count], id=f"{file.stem}-{first + 1}", marks=marks) for first in range(count)]
    return batches[:1] if IS_SAMPLE else batches


BATCHES = [batch for folder in FOLDERS for file in sorted(folder.glob("*.jsonl")) for batch in batches_of(file)]


def check(batch, *options):
    done = subprocess.run(
        [sys.executable, PROJECT / "tests/conformance/check", *options, CTXFS, "/dev/stdin"],
        input="".join(json.dumps(case) + "\n" for case in batch),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("batch", BATCHES)
def test_show_agrees_with_the_client(batch):
    check(batch)


@pytest.mark.parametrize("batch", BATCHES)
def test_the_mount_agrees_with_the_client(fuse, batch):
    check(batch, "--mount")


class LaidOut:
    def __init__(self, case, root):
        cases.lay_out(case, root)
        self.case, self.root = case, root
        self.launch = cases.launch_dir(case, root)
        self.options = ["--from", self.launch, "--managed-dir", root / "managed", *cases.add_dir_options(case, root)]
        self.options += ["--agent", case["agent"]] if "agent" in case else []
        self.options += ["--after-compact"] if case.get("after_compact") else []

    def run(self, *words, text=None):
        done = subprocess.run(
            [CTXFS, *words, *self.options],
            env=cases.environment(self.case, self.root),
            input=text,
            cwd=self.root,
            capture_output=True,
            timeout=60,
        )
        assert done.returncode in (0, 1) and not done.stderr, (self.case["name"], words, done.stderr)
        return done

    def objects(self, *words, text=None):
        return [json.loads(line) for line in self.run(*words, "--json", text=text).stdout.splitlines()]

    def show(self, paths):
        text = b"\0".join(os.fsencode(path) for path in paths)
        return dict(zip(paths, self.objects("show", "--stdin", "-z", text=text), strict=True))

    def repository_files(self):
        """Relative name to absolute path, found without ctxfs."""
        git = subprocess.run(["git", "rev-parse", "--show-toplevel"], cwd=self.launch, capture_output=True, text=True)
        top = Path(git.stdout.strip() or self.launch)
        if git.returncode == 0:
            listed = subprocess.check_output(["git", "ls-files", "-zco", "--exclude-standard"], cwd=top)
            paths = [top / os.fsdecode(name) for name in listed.split(b"\0") if name]
        else:
            paths = [Path(folder, name) for folder, _, names in os.walk(top) for name in names]
            paths = [path for path in paths if ".git" not in path.parts]
        return {str(path.relative_to(top)): path for path in paths if os.path.isfile(path)}


real_path = functools.cache(os.path.realpath)  # Each case has a folder of its own.


def phases_of(file, answer):
    pieces = [piece for piece in answer["layers"] + (answer["extras"] or []) if piece.get("file")]
    return [piece["loads"] for piece in pieces
            if real_path(file) in map(real_path, [piece["file"], *piece.get("inlined", [])])]


def may_count_unseen(file):
    """Settings, agents and the like can hold for a path although `show` has no row for them."""
    return file.suffix in (".json", ".toml") or file.name == "MEMORY.md" or file.read_bytes().startswith(b"---") or {
        "agents", "commands", "skills", "output-styles"} & set(file.parts)


def hold_budget(laid_out, shown):
    groups = laid_out.objects("budget")
    expected = Counter((answer["tokens"]["total"], *(layer["file"] for layer in answer["layers"]))
                       for answer in shown.values())
    assert {(group["tokens"], *group["layers"]): group["files"] for group in groups} == expected
    assert [group["tokens"] for group in groups] == sorted((group["tokens"] for group in groups), reverse=True)
    for group in groups:
        tokens = shown[group["example"]]["tokens"]
        assert [group["tokens"], group["launch"], group["access"]] == [
            tokens[key] for key in ("total", "launch", "access")
        ]


def hold_reach(laid_out, shown, file):
    done = laid_out.run("reach", "-z", file)
    expected = sorted((name for name, answer in shown.items() if phases_of(file, answer)), key=os.fsencode)
    reached = [os.fsdecode(name) for name in done.stdout.split(b"\0")[:-1]]
    assert reached == expected or (may_count_unseen(file) and not expected)
    assert done.returncode == (0 if reached else 1)
    return reached


def hold_why(laid_out, path, answer, file):
    done = laid_out.run("why", "--json", path, file)
    verdict = json.loads(done.stdout)
    phases = phases_of(file, answer)
    loads = verdict["loads"] != "never"
    assert verdict["loads"] == (phases[0] if phases else "never") or (may_count_unseen(file) and not phases)
    assert done.returncode == (0 if loads else 1)
    assert verdict["reason"] and (loads or verdict["fix"])
    return loads


@pytest.fixture
def short_path():
    """Some cases spell their whole path in one file name, for which tmp_path is too long."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


def has_files_to_compare(case):
    """Not if the client would not start, or a subfolder on the way to the launch has a .git that git did not make."""
    fakes = [name.partition("/.git")[0] for name in [*case.get("files", {}), *case.get("links", {})]
             if re.match(r"[^/~].*/\.git(/|$)", name)]
    return not clients.is_refused(case) and not any(Path(case.get("cwd", ".")).is_relative_to(one) for one in fakes)


@pytest.mark.parametrize("batch", BATCHES)
def test_why_reach_and_budget_agree_with_show(batch, short_path):
    for number, case in enumerate(filter(has_files_to_compare, batch)):
        print(case["name"])
        laid_out = LaidOut(case, short_path / str(number))
        files = laid_out.repository_files()
        shown = dict(zip(files, laid_out.show(list(files.values())).values()))
        hold_budget(laid_out, shown)

        asked = laid_out.show([laid_out.root / cases.place(path) for path in case["paths"]])
        names = sorted([*case.get("files", {}), *case.get("links", {})])
        candidates = [laid_out.root / cases.place(cases.expand(name, laid_out.root)) for name in names]
        candidates = [path for path in candidates if os.path.isfile(path)]
        for candidate in random.Random(case["name"]).sample(candidates, min(len(candidates), LAYERS_ASKED_A_CASE)):
            reached = {files[name] for name in hold_reach(laid_out, shown, candidate)}
            for path, answer in asked.items():
                loads = hold_why(laid_out, path, answer, candidate)
                assert loads == (path in reached) or path not in files.values(), (path, candidate)
