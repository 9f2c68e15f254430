"""Obtains the pinned ctok wheel and takes data out of it. None of the wheel's code is run.

obtain WHEEL [LOCAL]             puts the wheel at WHEEL, from the file LOCAL or else through pip
licence WHEEL OUTPUT             writes its licence
vocabulary WHEEL FAMILY OUTPUT   writes one family's settings, and its pieces in hexadecimal, as JSON
"""

import hashlib
import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

VERSION = "1.3.0"
SHA256 = "84442682eeb2013ecb86861f9477b4ad3e19cc174099df98e9b5016450013217"
FILE_NAME = f"ctok-{VERSION}-py3-none-any.whl"
# The wheel asks for this Python, so pip would refuse it on behalf of an older one.
WHEEL_PYTHON = "3.12"

# The bytes are those of Marker in vocabulary.h.
MARKERS = {"⟨bow⟩": "\x01", "⟨eow⟩": "\x02", "⟨shift⟩": "\x04", "⟨caps⟩": "\x05"}


def is_pinned(wheel: bytes) -> bool:
    return hashlib.sha256(wheel).hexdigest() == SHA256


def download() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        requirements = Path(folder, "requirements.txt")
        requirements.write_text(f"ctok=={VERSION} --hash=sha256:{SHA256}\n")
        pip = subprocess.run(
            [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", "--retries=2", "--no-deps",
             "--only-binary=:all:", f"--python-version={WHEEL_PYTHON}", "--dest", folder, "-r", requirements],
            capture_output=True, text=True, errors="replace")
        if pip.returncode != 0:
            lines = pip.stderr.strip().splitlines() or ["pip failed"]
            cause = next((line for line in reversed(lines) if line.startswith("ERROR: ")), lines[-1])
            sys.exit(f"cannot download the token vocabulary with pip ({cause.removeprefix('ERROR: ')}); "
                     f"to build offline, give meson -Dctok_wheel=/path/to/{FILE_NAME}")
        return Path(folder, FILE_NAME).read_bytes()


def read_local(path: str) -> bytes:
    try:
        wheel = Path(path).read_bytes()
    except OSError as error:
        sys.exit(f"cannot read ctok_wheel '{path}': {error.strerror}")
    if not is_pinned(wheel):
        sys.exit(f"ctok_wheel '{path}' is not {FILE_NAME}: its SHA-256 must be {SHA256}")
    return wheel


def obtain(destination: Path, local: str | None) -> None:
    """Leaves a good copy untouched, so that configuring again needs no network and rebuilds nothing."""
    given = read_local(local) if local else None
    if not (destination.exists() and is_pinned(destination.read_bytes())):
        destination.write_bytes(given or download())


def pieces_of(group: str, key: str) -> list[bytes]:
    if group == "bytes_fallback":
        return [bytes.fromhex(key)]
    keys = [key, key + "⟨eow⟩"] if group == "contractions" else [key]
    for name, marker in MARKERS.items():
        keys = [spelling.replace(name, marker) for spelling in keys]
    return [spelling.encode() for spelling in keys]


def vocabulary(wheel: str, family: str) -> str:
    data = json.loads(zipfile.Path(wheel, f"ctok/data/pieces_{family}.json").read_bytes())
    pieces = {piece for group, keys in data["tokens"].items() for key in keys for piece in pieces_of(group, key)}
    return json.dumps({
        "folds_quotes": data["meta"]["fold_quotes"],
        "caps_min_length": data["meta"]["allcaps_min"] or 0,
        "pieces": [piece.hex() for piece in sorted(pieces)],
    })


def main() -> None:
    match sys.argv[1:]:
        case ["obtain", wheel, *local]:
            obtain(Path(wheel), local[0] if local else None)
        case ["licence", wheel, output]:
            Path(output).write_bytes(zipfile.Path(wheel, f"ctok-{VERSION}.dist-info/licenses/LICENSE").read_bytes())
        case ["vocabulary", wheel, family, output]:
            Path(output).write_text(vocabulary(wheel, family))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
