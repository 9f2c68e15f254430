import subprocess
import tempfile
from pathlib import Path

import pytest
from support import CTXFS


class Staged:
    """What `meson install` put in a temporary DESTDIR."""

    def __init__(self, root):
        self.root = Path(root)

    def find(self, ending):
        """The one file whose path ends so, whatever the prefix."""
        (file,) = (path for path in self.root.rglob(ending) if path.is_file())
        return file

    def destination_of(self, ending):
        return "/" / self.find(ending).relative_to(self.root)


@pytest.fixture(scope="session")
def staged():
    with tempfile.TemporaryDirectory(prefix="ctxfs-staged-") as root:
        subprocess.run(["meson", "install", "-C", Path(CTXFS).parent, "--quiet", "--destdir", root], check=True)
        yield Staged(root)
