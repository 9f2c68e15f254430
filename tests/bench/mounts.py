"""Mounts for the benchmark."""

import contextlib
import json
import subprocess

from timing import seconds


@contextlib.contextmanager
def mounted(ctxfs, top, point):
    """Gives the seconds that it took to mount."""
    elapsed = seconds([ctxfs, "mount", top, point])
    try:
        yield elapsed
    finally:
        subprocess.run([ctxfs, "unmount", point], check=True)


def daemon_of(point):
    return json.loads((point / ".ctxfs/status.json").read_text())["pid"]


def read_all(folder):
    """Returns the seconds that it took."""
    return seconds(["find", folder, "-name", "*.context", "-exec", "cat", "{}", "+"])
