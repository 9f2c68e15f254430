"""Each check of the tree's structure passes a sound tree, and fails one that breaks its rule."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMMENTED = "".join(f"/* Does it. */\nint do_{number}(void);\n\n" for number in range(8))
SOUND = {
    "include/ctxfs/base/text.h": COMMENTED + "/*\n * Long.\n */\nstatic inline int one(void)\n{\n\treturn 1;\n}\n"
    "#define TWO \\\n\t2;\nG_DEFINE_AUTOPTR_CLEANUP_FUNC(Text, text_free)\nint obvious(void);\n",
    "include/ctxfs/clients/claude.h": "typedef struct {\n\tint (*a)(void);\n} Claude;\n",
    "include/ctxfs/engine/client.h": '#include "ctxfs/base/text.h"\n',
    "src/base/private.h": "",
    "src/base/text.c": '#include "private.h"\n#include <glib.h>\n/* Such as "CLAUDE.md". */ int a = settings.json;\n',
    "src/clients/claude/client.c": '#include "ctxfs/engine/client.h"\nchar *a[] = { "CLAUDE.md", "7.8.9" };\n',
    "src/cli/main.c": '#include "ctxfs/clients/claude.h"\nchar *a = "CLAUDE_CONFIG_DIR";\n',
    "tests/conformance/recorded/a.jsonl": '{"client": "7.8.9"}\n',
}


def check(repo, files, status):
    repo.write(SOUND | files)
    return repo.call(sys.executable, HERE / "check", "--root", repo.path, status=status).stdout


def test_a_sound_tree_passes(repo):
    assert check(repo, {}, status=0) == ""


@pytest.mark.parametrize(("file", "text", "complaint"), [
    ("src/base/a.c", '\n#include "ctxfs/engine/client.h"', "src/base/a.c:2: may not include"),
    ("src/base/a.def", "#include <ctxfs/engine/client.h>", "engine comes after base"),
    ("src/git/a.c", '#include "../base/private.h"', "private to src/base"),
    ("include/ctxfs/base/a.h", '#include "../../../src/base/private.h"', "private to src/base"),
    ("src/query/a.c", '#include "ctxfs/clients/claude.h"', "only cli may include from clients"),
    ("src/other/a.c", "", "no known module"),
    ("src/mount/a.c", 'char a = \'"\', *b = "/.claude/rules";', "may name .claude"),
    ("include/ctxfs/query/a.h", '#define A "CLAUDE_CODE_SIMPLE"', "may name CLAUDE_CODE_SIMPLE"),
    ("src/base/a.c", "/* As in 7.8.9. */", "src/base/a.c:1: the client's version is written 2 times"),
    ("tests/conformance/recorded/a.jsonl", '{"client": "7.9.0"}', "written nowhere"),
    ("src/base/private.h", "/* The file. */\n\nint bare(void);", "2 of 11 shared declarations"),
    ("src/base/private.h", "/* One. */\nint a(void); /* Beside. */\nextern int b;", "src/base/private.h:3: has no"),
])
def test_a_broken_rule_fails(repo, file, text, complaint):
    assert complaint in check(repo, {file: text}, status=1)


@pytest.mark.parametrize(("last_calls", "status", "answer"), [
    ("0", 0, "0 circles"),
    ("a()", 1, "src/a.c src/b.c src/c.c"),
])
def test_files_that_call_each_other_are_found(repo, last_calls, status, answer):
    for name, calls in {"a": "b()", "b": "c()", "c": last_calls}.items():
        repo.write({f"src/{name}.c": f"int a(void), b(void), c(void);\nint {name}(void) {{ return {calls}; }}\n"})
        repo.call("gcc", "-c", f"src/{name}.c")
    units = ", ".join(f'{{"file": "../src/{name}.c", "output": "{name}.o"}}' for name in "abc")
    repo.write({"compile_commands.json": f"[{units}]"})
    assert answer in repo.call(sys.executable, HERE / "cycles", repo.path, status=status).stdout
