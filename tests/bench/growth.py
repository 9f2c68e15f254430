"""How time and memory grow with ten times the files, with ten times the set-up, and with both."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import inputs
import timing
from inputs import SAMPLE
from keystrokes import editing
from mounts import daemon_of, mounted, read_all
from timing import heading, medians, milliseconds, peak_megabytes, peak_megabytes_of, row, timer

RULE = ".claude/rules/scoped/0.md"


@dataclass
class Size:
    """One repository, with the files that the commands are given."""

    top: Path
    paths: Path
    baseline: Path
    text: Path
    transcript: Path
    call: Path


def make_size(ctxfs, work, scratch, files, set_up):
    """`files` and `set_up` say how many times the usual size it has of each."""
    top = inputs.monorepo(work, 10 * files, rules=200 * set_up, skills=50 * set_up, agents=20 * set_up, commits=20)
    talk = inputs.transcript(ctxfs, scratch, top, 5 * files)
    size = Size(top, *(scratch / f"{name}-{files}-{set_up}" for name in ("paths", "baseline", "text")), talk.file,
                inputs.refused_call(ctxfs, talk))
    size.paths.write_bytes(timing.git(top, "ls-files", "*00.ts"))
    size.text.write_text((top / "CLAUDE.md").read_text() * 200 * files)
    subprocess.run([ctxfs, "budget", "--baseline", size.baseline, "--update-baseline"], cwd=top, check=True,
                   stdout=subprocess.DEVNULL)
    return size


def commands(size):
    """The words of each command, and its standard input if it has one."""
    return {
        "`show`": (["show", SAMPLE],),
        "`show --project-only`": (["show", "--project-only", SAMPLE],),
        "`show --agents`": (["show", "--agents", SAMPLE],),
        "`show --stdin`, of one file in 100": (["show", "--stdin"], size.paths),
        "`show --together`, of the same": (["show", "--stdin", "--together"], size.paths),
        "`why`": (["why", SAMPLE, RULE],),
        "`reach`": (["reach", RULE],),
        "`grep`": (["grep", "schema test"],),
        "`check`": (["check"],),
        "`budget`": (["budget"],),
        "`budget --baseline`": (["budget", "--baseline", size.baseline],),
        "`budget --format html`": (["budget", "--format", "html"],),
        "`tokens`": (["tokens", size.text],),
        "`diff HEAD~20 HEAD`": (["diff", "HEAD~20", "HEAD"],),
        "`log`": (["log"],),
        "`replay`": (["replay", size.transcript],),
        "`hook`": (["hook"], size.call),
    }


def run_command(ctxfs, size, words, given=os.devnull):
    os.chdir(size.top)
    memory = peak_megabytes([ctxfs, *words], given)
    return timer(ctxfs, *words, given=given)(), memory


def clock_of(pid):
    """What a server's time is read from."""
    return (lambda: timing.cpu_seconds_of(pid)) if timing.counts_cpu else time.perf_counter


def read_mount(ctxfs, size, point):
    with mounted(ctxfs, size.top, point):
        clock = clock_of(daemon_of(point))
        start = clock()
        read_all(point)
        return clock() - start, peak_megabytes_of(daemon_of(point))


def type_in_editor(ctxfs, size):
    with editing(ctxfs, size.top, "CLAUDE.md") as (editor, text):
        clock = clock_of(editor.server.pid)

        def keystroke():
            start = clock()
            editor.type("CLAUDE.md", text + "x" * editor.versions["CLAUDE.md"])
            return clock() - start

        return medians(5, keystroke)[0], peak_megabytes_of(editor.server.pid)


def growth_row(name, sizes, run, rounds=5):
    """`run` gives the seconds and megabytes for one size. The sizes take turns, since a machine's speed drifts."""
    samples = [[run(size) for size in sizes] for _ in range(1 if timing.counts_cpu else rounds)]
    usual, *larger = ([statistics.median(kind) for kind in zip(*of_size)] for of_size in zip(*samples))
    factors = [f"{large[kind] / usual[kind]:.1f}×" for large in larger for kind in (0, 1)]
    row(name, f"{milliseconds(usual[0])}, {usual[1]:.0f} MB", *factors)


def measure(ctxfs, work, scratch):
    sizes = [make_size(ctxfs, work, scratch, *times) for times in ((1, 1), (10, 1), (1, 10), (10, 10))]
    heading("Ten times the size", "command", "usual size", "files: time", "memory", "set-up: time", "memory",
            "both: time", "memory")
    for name in commands(sizes[0]):
        growth_row(name, sizes, lambda size, name=name: run_command(ctxfs, size, *commands(size)[name]))
    growth_row("`lsp`, from a keystroke to its findings", sizes, lambda size: type_in_editor(ctxfs, size), 3)
    growth_row("the mount, reading every context", sizes, lambda size: read_mount(ctxfs, size, scratch / "mount"), 3)
    row("target", "", *["≤ 10×"] * 6)
