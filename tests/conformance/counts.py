"""Counts tokens with `ctxfs tokens`, and carries a count over from one root folder to another."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import cases

# The client's framing names files by their absolute paths. Recorded counts are for a case that lies here.
FIXED_ROOT = Path("/case")


def of_texts(ctxfs: str, model: str, texts: list[str]) -> list[int]:
    """The tokens of each text, for `model`."""
    with tempfile.TemporaryDirectory() as folder:
        names = [str(number) for number in range(len(texts))]
        for name, text in zip(names, texts):
            Path(folder, name).write_bytes(text.encode())
        rows = subprocess.check_output([ctxfs, "tokens", "--model", model, *names], cwd=folder, text=True,
                                       env={"HOME": folder, "PATH": cases.PATH}).splitlines()
    return [int(row.split()[0]) for row in rows]


def moved(ctxfs: str, recorded: dict[str, Any], root: Path) -> int:
    """The recorded count for a case that lies in `root`: each mention of the root or its slug has another price."""
    mentions = [cases.expand(text, where) for text in ("of $ROOT/home", "projects/$SLUG/memory")
                for where in (root, FIXED_ROOT)]
    new_root, old_root, new_slug, old_slug = of_texts(ctxfs, recorded["model"], mentions)
    correction = recorded["roots"] * (new_root - old_root) + recorded["slugs"] * (new_slug - old_slug)
    return int(recorded["tokens"] + correction)
