import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

# pytest.ini has a setting for this, but only from pytest 7.
sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parent / "conformance")]
from support import Repository  # noqa: E402

# Under nohup, a daemon would inherit that this signal is ignored.
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture
def repo():
    with tempfile.TemporaryDirectory(prefix="ctxfs-test-") as root:
        yield Repository(os.path.realpath(root))


@pytest.fixture
def need():
    """need(condition, what) skips the test if the machine lacks something. In CI that is a failure."""

    def need(condition, what):
        if not condition:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")

    return need


@pytest.fixture
def fuse(need):
    need(os.access("/dev/fuse", os.R_OK | os.W_OK), "/dev/fuse")
