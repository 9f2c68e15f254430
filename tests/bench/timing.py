"""Times whole processes, and prints rows of Markdown tables."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

counts_cpu = False  # in place of the time on the clock, for a machine that is busy


def seconds(command, statuses=(0,), given=os.devnull):
    """The time of a whole process, whose output is thrown away."""
    command = [shutil.which(command[0]), *map(str, command[1:])]
    start = time.perf_counter()
    files = [(os.POSIX_SPAWN_OPEN, 0, given, os.O_RDONLY, 0), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    pid = os.posix_spawn(command[0], command, os.environb, file_actions=files)
    _, status, usage = os.wait4(pid, 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"{command} ended with status {os.waitstatus_to_exitcode(status)}")
    return usage.ru_utime + usage.ru_stime if counts_cpu else elapsed


def timer(*command, given=os.devnull):
    """A measure for medians(). The status 1 is an answer of ctxfs's, and no failure."""
    return lambda: seconds(command, (0, 1), given)


def medians(rounds, *measures):
    """Takes turns, so that a busy moment costs each the same. The first round warms up."""
    times = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:])]


def peak_megabytes(command, given=os.devnull):
    with tempfile.NamedTemporaryFile("r") as report:
        seconds(["time", "-f", "%M", "-o", report.name, *command], (0, 1), given)
        return int(report.read().split()[-1]) / 1000


def peak_megabytes_of(pid):
    """Of a process that is still running."""
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM:")) / 1000


def cpu_seconds_of(pid):
    """Of all threads of a process that is still running."""
    total = 0
    for thread in os.listdir(f"/proc/{pid}/task"):
        with open(f"/proc/{pid}/task/{thread}/schedstat") as counters:
            total += int(counters.read().split()[0])
    return total / 1e9


def git(top, *words, **options):
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "-c", "gc.auto=0"]
    return subprocess.run(["git", "-C", top, *identity, *words], check=True, stdout=subprocess.PIPE, **options).stdout


def heading(title, *columns):
    """Starts a table. All columns but the first hold figures."""
    print(f"\n## {title}\n")
    row(*columns)
    print("|---|" + "---:|" * (len(columns) - 1))


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def milliseconds(*times):
    return ", ".join(f"{time * 1e3:,.{1 if time < 0.1 else 0}f}" for time in times) + " ms"


def ratio_row(measure, ours, theirs, target):
    ratio = ours / theirs
    row(measure, f"{ratio:.{2 if ratio < 1.5 else 1}f}×", f"≤ {target}×", milliseconds(ours, theirs))
