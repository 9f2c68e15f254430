"""The clients other than Claude Code. Each has a module, which holds:

PACKAGE, EXECUTABLE   its name on npm, and a pattern for its executable below node_modules
environment(case)     the variables that the recorder adds, and that ctxfs must see too
converse(), texts()   run the client against the scripted server, and read its request
layers()              the layers in that request
generate(rng)         a random repository, as a case without a name
"""

from pathlib import Path

import cases

from clients import codex, copilot, gemini

MODULES = {"codex": codex, "copilot": copilot, "gemini": gemini}
RECORDED = Path(__file__).resolve().parent / "recorded"


def named_by(file: str | Path) -> str | None:
    """The client whose name starts the name of this file of cases. None stands for Claude Code."""
    return next((name for name in MODULES if Path(file).name.startswith(name)), None)


def _can_be_asked(case: cases.Case) -> bool:
    """ctxfs takes no flag of these clients, and answers for reading and for writing a new file."""
    return not case.get("args") and case.get("tool", "Read") in ("Read", "Write")


def questions(file: str | Path, name: str | None = None) -> tuple[list[cases.Case], list[cases.Case]]:
    """The file's cases, with the option and variables that ctxfs needs for their client; and those left out."""
    found = cases.load(file)
    if not (name := name or named_by(file)):
        return found, []
    asked = [case | {"options": ["--client", name, *case.get("options", [])],
                     "env": case.get("env", {}) | MODULES[name].environment(case)}
             for case in found if _can_be_asked(case)]
    return asked, [case for case in found if not _can_be_asked(case)]


def is_refused(case: cases.Case) -> bool:
    """Whether the client would not start."""
    return None in case["expect"].values()
