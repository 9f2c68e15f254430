"""A repository that is built to hurt gets a refusal with its cause, and the rest still resolves."""

import json
import os

import pytest
from support import scoped

RULE = ".claude/rules/bad.md"
MIB = 2**20


def front_matter(text):
    return f"---\n{text}\n---\nText.\n"


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(20))
REFUSED = {
    "deep YAML": lambda: {RULE: front_matter("paths: " + "[" * 40_000 + "]" * 40_000)},
    "alias bomb": lambda: {RULE: front_matter(ALIASES + "paths: *a20")},
    "deep JSON": lambda: {".claude/settings.json": "[" * MIB},
    "deep Markdown": lambda: {RULE: "- " * 20_000 + "@a.md" + "\n" * 20_000},
    "brace bomb": lambda: {RULE: scoped("{a,b}" * 500)},
    "exclude bomb": lambda: {".claude/settings.json": {"claudeMdExcludes": ["+(a|*)" * 500]}},
    "endless lists": lambda: {".claude/settings.json": {"permissions": {"deny": ["Read(*a*b)"] * 50_000}}},
    "endless imports": lambda: {
        f".claude/rules/{n}.md": " ".join(f"@{n}-{m}.md" for m in range(9_000)) for n in range(9)
    },
    "too much text": lambda: {f".claude/rules/{n}.md": f"{n}" * 4 * MIB for n in range(7)},
    "too deep a folder": lambda: {".claude/rules/" + "d/" * 100 + "r.md": "x"},
}
SURVIVED = {
    "star bomb": lambda: {RULE: scoped("*a" * 500 + "b", "**/a/" * 500 + "b"), "a" * 250: ""},
    "combining marks": lambda: {RULE: "a" + "\u0301\u0323" * (MIB // 2)},
    "matcher bomb": lambda: {
        ".claude/settings.json": {
            "hooks": {
                "PreToolUse": [
                    {"matcher": "(.*?){0,30}" * 3 + f"[0-9]{n}", "hooks": [{"type": "command", "command": f"{n}"}]}
                    for n in range(2_000)
                ]
            }
        }
    },
    "many skills": lambda: {f".claude/skills/s{n}/SKILL.md": scoped("*.c") for n in range(3_000)},
    "bad names": lambda: {
        os.fsdecode(b".claude/%s/\xff\n\x1b.md" % kind): "x" for kind in (b"rules", b"commands", b"agents")
    },
}


def ask_everything(repo):
    """Each command must end in an answer, and print nothing that a terminal would act on."""
    for words in (
        ["show", "--summary", "a.c"],
        ["show", "--agents", "a.c"],
        ["check"],
        ["budget"],
        ["why", "a.c", "a.c"],
    ):
        done = repo.run(*words, status=None)
        assert done.returncode in (0, 1) and not done.stderr
        assert "\x1b" not in done.stdout and done.stdout.encode()
    answer = json.loads(repo.run("show", "--json", "a.c").stdout.encode())
    assert answer["layers"][0]["content"] == "Fine."
    return answer


@pytest.fixture
def sound(repo):
    repo.write({"CLAUDE.md": "Fine.", "a.c": "", "AGENTS.md": "Unused."})
    return repo


@pytest.mark.parametrize("name", REFUSED)
def test_input_past_a_limit_is_refused_with_its_cause(sound, name):
    sound.write(REFUSED[name]())
    assert {"over-limit", "void"} & {item["code"] for item in ask_everything(sound)["skipped"]}


@pytest.mark.parametrize("name", SURVIVED)
def test_awkward_input_is_answered(sound, name):
    sound.write(SURVIVED[name]())
    ask_everything(sound)


def test_special_files_are_never_opened(sound):
    names = [RULE, "CLAUDE.local.md", ".claude/settings.json", ".mcp.json", ".claude/skills/s/SKILL.md"]
    for name in names:
        (sound / name).parent.mkdir(parents=True, exist_ok=True)
        os.mkfifo(sound / name)
    sound.link({".claude/rules/zero.md": "/dev/zero"})
    skipped = {sound.name_of(item["file"]) for item in ask_everything(sound)["skipped"]}
    assert skipped >= {*names, ".claude/rules/zero.md"} - {".mcp.json"}


def test_a_web_of_folder_links_is_walked_once(sound):
    sound.write({f"store/{n}/rule.md": f"Rule {n}." for n in range(30)})
    sound.link({f"store/{n}/to{m}": f"../{m}" for n in range(30) for m in range(30)} | {".claude/rules": "../store"})
    assert len(ask_everything(sound)["layers"]) == 1 + 30
