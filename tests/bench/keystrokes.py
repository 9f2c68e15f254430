"""How long findings take to follow a keystroke, against `ctxfs budget`. Alone: keystrokes.py CTXFS REPOSITORY FILE."""

import contextlib
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import timing  # noqa: E402
from lsp.editor import Editor  # noqa: E402

TYPED = "\nRun `npm test` first, and see @docs/testing.md for the rest."


def cpu_seconds(pid):
    """Of a running process, and of the children that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return timing.cpu_seconds_of(pid) + (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


@contextlib.contextmanager
def editing(ctxfs, top, name):
    editor = Editor([ctxfs, "lsp"], top)
    try:
        text = (top / name).read_text()
        editor.start().type(name, text)
        yield editor, text
    finally:
        editor.end()


def measure(ctxfs, top, name):
    """Types a line at the end of a file, and runs `budget` after each key. Gives two pairs of seconds, each with the
    keystroke's first: the median wall time, and the mean CPU time, git's included."""
    walls, budget_cpu = [], children_seconds()
    with editing(ctxfs, top, name) as (editor, text):
        server_cpu = cpu_seconds(editor.server.pid)
        for length in range(1, len(TYPED) + 1):
            start = time.perf_counter()
            editor.type(name, text + TYPED[:length])
            editor.hear_method("ctxfs/didChange")  # It comes after the findings of all files.
            middle = time.perf_counter()
            subprocess.run([ctxfs, "budget"], cwd=top, stdout=subprocess.DEVNULL, check=True)
            walls.append((middle - start, time.perf_counter() - middle))
        cpu = cpu_seconds(editor.server.pid) - server_cpu, children_seconds() - budget_cpu
    return [statistics.median(column) for column in zip(*walls)], [seconds / len(TYPED) for seconds in cpu]


def measure_memory(ctxfs, top, name, keys=1000):
    """The server's megabytes after so many edits without a pause, and after twice as many. Each names a new file."""
    with editing(ctxfs, top, name) as (editor, text):
        for key in range(1, 2 * keys + 1):
            editor.type(name, f"{text}\nSee @docs/{key}.md\n")
            if key % keys == 0:
                yield megabytes(editor.server.pid)


if __name__ == "__main__":
    given = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve(), sys.argv[3]
    for kind, (keystroke, budget) in zip(("wall", "CPU"), measure(*given)):
        print(f"{kind} time: {keystroke / budget:.2f}× ({keystroke * 1e3:.1f} ms, {budget * 1e3:.1f} ms)")
    print("memory:", ", then ".join(f"{size:.1f} MB" for size in measure_memory(*given)))
