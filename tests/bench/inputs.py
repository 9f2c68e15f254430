"""Generates what the benchmark measures. Each repository is made once in its work folder."""

import json
import random
import subprocess
import sys
from pathlib import Path

from timing import git
from transcript_writer import Transcript

HERE = Path(__file__).resolve().parent
SAMPLE = "packages/pkg7/mod3/dir2/file340.ts"
WORDS = "use when the user asks to review deploy migrate test document profile a service schema release".split()


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def add_definitions(top, skills, agents):
    rng = random.Random(1)
    for kind, count in (("skills/s{}/SKILL.md", skills), ("agents/a{}.md", agents)):
        for number in range(count):
            keys = f"name: {kind[0]}{number}\ndescription: {' '.join(rng.choices(WORDS, k=30))}\n"
            keys += f'paths: "packages/pkg{number}/**"\n' if kind[0] == "s" and number % 10 == 7 else ""
            body = "".join(f"- {' '.join(rng.choices(WORDS, k=12))}\n" for _ in range(60))
            write(top / ".claude" / kind.format(number), f"---\n{keys}---\n{body}")
    git(top, "add", "-A")
    git(top, "commit", "-qm", "Add skills and agents")


def add_history(top, commits):
    """Each commit edits a source file. One in four edits a package's CLAUDE.md too, and one in ten a rule."""
    branch = git(top, "symbolic-ref", "HEAD", text=True).strip()
    stream = f"reset {branch}\nfrom {git(top, 'rev-parse', 'HEAD', text=True)}"
    for number in range(commits):
        names = [SAMPLE] + [f"packages/pkg{number % 10}/CLAUDE.md"] * (number % 4 == 0)
        names += [f".claude/rules/scoped/{number % 60}.md"] * (number % 10 == 0)
        stream += f"commit {branch}\ncommitter dev <dev@example.invalid> {1800000000 + number} +0000\ndata 5\nEdit\n"
        for name in names:
            text = (top / name).read_text() + f"\nAdded by commit {number}.\n"
            stream += f"M 100644 inline {name}\ndata {len(text.encode())}\n{text}\n"
    git(top, "fast-import", "--quiet", input=stream.encode())
    git(top, "reset", "-q", "--hard")


def monorepo(work, packages, rules=64, skills=0, agents=0, commits=0):
    top = work / f"monorepo-{packages}-{rules}-{skills}-{agents}-{commits}"
    if not top.exists():
        subprocess.run([sys.executable, HERE / "make-monorepo", top, str(packages), str(rules)], check=True)
        if skills or agents:
            add_definitions(top, skills, agents)
        if commits:
            add_history(top, commits)
    return top


def many_claude_files(work, folders):
    top = work / f"claude-files-{folders}"
    if not top.exists():
        for number in range(folders):
            for name in ("CLAUDE.md", "a.ts", "b.ts", "c.ts", "d.ts"):
                write(top / f"packages/p{number // 100}/d{number}" / name, "Text.\n" * (name == "CLAUDE.md"))
        git(top, "init", "-q")
        git(top, "add", "-A")
    return top


def transcript(ctxfs, home, top, megabytes):
    """A conversation that reads, edits and builds. Its results are pieces of this project's C code."""
    rng = random.Random(1)
    code = "".join(file.read_text() for file in sorted((HERE.parent.parent / "src").rglob("*.c")))
    paths = git(top, "ls-files", "*.ts", text=True).splitlines()
    shown = json.loads(subprocess.check_output([ctxfs, "show", "--json", "."], cwd=top))
    launch = [layer["file"] for layer in shown["layers"] if layer["loads"] == "launch"]
    talk = Transcript(home, top, f"of-{megabytes}").prompt().launch(*launch)
    with talk.save().open("a") as file:
        while file.tell() < megabytes * 1e6:
            talk.lines.clear()
            for path in rng.sample(paths, 40):
                start = rng.randrange(len(code))
                talk.tool("Read", path, text=code[start : start + rng.randrange(8000)])
                if rng.random() < 0.2:
                    talk.layer("/".join(path.split("/")[:2]) + "/CLAUDE.md")
                talk.tool("Edit", path).shell(f"make test 2>&1 | tail -n 20 > {path}.log", text=code[:1000])
            file.writelines(talk.compact().launch(*launch).lines)
    return talk


def refused_call(ctxfs, talk):
    """Ends `talk` with an edit of a file that was not read. Returns a file with what the hook is given for it."""
    talk.lines.clear()
    call = {"file_path": str(talk.cwd / SAMPLE)}
    with talk.file.open("a") as file:
        file.writelines(talk.answer(("Edit", call)).lines)
    given = talk.file.with_suffix(".call")
    given.write_text(json.dumps({"hook_event_name": "PreToolUse", "transcript_path": str(talk.file),
                                 "tool_name": "Edit", "tool_input": call, "tool_use_id": talk.ids[0]}))
    if b"deny" not in subprocess.check_output([ctxfs, "hook"], input=given.read_bytes(), cwd=talk.cwd):
        sys.exit("the hook did not refuse the call")
    return given
