"""embed.py OUTPUT PAGE STYLE SCRIPT...: writes the C file that template.h declares.

A page of one file cannot import modules. So the scripts are joined, in the order given and without their imports,
and no two of them may define the same name.
"""

import base64
import hashlib
import re
import sys
from pathlib import Path


def policy_hash(text: str) -> str:
    """How a Content-Security-Policy names the one script or style that it allows."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def c_array(name: str, text: str) -> str:
    """Escapes all but plain characters, and "?" too, which could start a trigraph."""
    lines = (re.sub(rb'[^ -~]|["?\\]', lambda byte: b"\\%03o" % byte[0][0], line).decode()
             for line in text.encode().splitlines(keepends=True))
    return f"const char {name}[] =\n" + "".join(f'\t"{line}"\n' for line in lines) + ";\n"


def main() -> None:
    page, style, *modules = (Path(name).read_text(encoding="utf-8") for name in sys.argv[2:])
    script = "\n".join(re.sub(r"(?m)^import [^;]*;\n", "", module) for module in modules)
    parts = {"STYLE": style, "STYLE_HASH": policy_hash(style), "SCRIPT": script, "SCRIPT_HASH": policy_hash(script)}
    before, after = (re.sub(r"@([A-Z_]+)@", lambda mark: parts[mark[1]], half) for half in page.split("@DATA@"))
    Path(sys.argv[1]).write_text(c_array("page_before_data", before) + c_array("page_after_data", after), "ascii")


if __name__ == "__main__":
    main()
