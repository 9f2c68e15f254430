import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest


class Package:
    """The wheel and the archive for one architecture, with the archive unpacked in `folder`."""

    def __init__(self, arch, folder):
        self.arch, self.wheel = arch, Path(os.environ[f"WHEEL_{arch}"])
        version = self.wheel.name.split("-")[1]
        self.tree = folder / f"ctxfs-{version}-linux-{arch}"
        self.archive = self.wheel.with_name(f"{self.tree.name}.tar.gz")
        subprocess.run(["tar", "-xf", self.archive, "-C", folder], check=True)
        self.executable = self.tree / "bin/ctxfs"
        self.emulator = [] if arch == platform.machine() else [shutil.which(f"qemu-{arch}")]

        # What starts it on this machine, as one word.
        self.command = folder / "ctxfs"
        self.command.write_text(f'#!/bin/sh\nexec {shlex.join([*self.emulator, str(self.executable)])} "$@"\n')
        self.command.chmod(0o755)


@pytest.fixture(scope="session")
def packages():
    with tempfile.TemporaryDirectory(prefix="ctxfs-packages-") as root:
        folders = {arch: Path(root, arch) for arch in ("x86_64", "aarch64")}
        for folder in [Path(root), *folders.values()]:
            folder.mkdir(exist_ok=True)
            folder.chmod(0o755)  # Another user runs them too.
        yield {arch: Package(arch, folder) for arch, folder in folders.items()}


@pytest.fixture(params=["x86_64", "aarch64"])
def package(request, packages):
    return packages[request.param]


@pytest.fixture
def native(packages):
    return packages[platform.machine()]


@pytest.fixture
def root(need):
    need(os.geteuid() == 0, "root")
