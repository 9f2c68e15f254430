"""What lets a repository with old mistakes use the gates, and how `check` lays out many findings."""

import json
import random
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest
from support import scoped

CONFIG = ".ctxfs.yaml"
RULE = ".claude/rules/r.md"
MISTAKEN = "---\nglobs: src/**\n---\nA rule with a few words.\n"
LONG = "".join(f"Line {number}.\n" for number in range(201))
SARIF_SCHEMA = Path(__file__).parent / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
VALIDATE = """
const Ajv = require('ajv'), fs = require('fs');
const ajv = new Ajv({schemaId: 'id', format: 'full'});
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'));
ajv.validate(require(process.argv[1]), JSON.parse(fs.readFileSync(0, 'utf8')));
console.log(JSON.stringify(ajv.errors || []));
"""


def found(repo, *words):
    """The code and file of each finding."""
    done = repo.run("check", "--json", *words, status=None)
    assert done.returncode < 2, done.stderr
    return [(one["code"], repo.name_of(one["file"])) for one in map(json.loads, done.stdout.splitlines())]


def over(repo, *words):
    """For each group that is over budget, its example and what that is allowed."""
    done = repo.run("budget", "--json", *words, status=None)
    groups = [group["over"] for group in map(json.loads, done.stdout.splitlines()) if "over" in group]
    assert done.returncode == bool(groups), done.stderr
    return {group["example"]: group["allowed"] for group in groups}


# Order and folding


def test_errors_come_first_and_then_what_costs_most(repo):
    repo.write({"a/CLAUDE.md": LONG, "src/a.ts": "", RULE: MISTAKEN})
    repo.write({".claude/rules/z.md": MISTAKEN + "More words. " * 9})
    findings = repo.json_lines("check", status=1)
    assert [repo.name_of(one["file"]) for one in findings] == [".claude/rules/z.md", RULE, "a/CLAUDE.md"]
    assert findings[0]["tokens"] > findings[1]["tokens"] > 0
    assert [one["fixable"] for one in findings] == [True, True, False]


def test_a_repeated_finding_is_folded(repo):
    repo.write({f"p{number:02}/CLAUDE.md": f"See @docs/gone-{number}.md" for number in range(40)})
    first, fix, rest, _, totals = repo.run("check", status=1).stdout.splitlines()
    assert first.startswith("p00/CLAUDE.md:1: error: ") and first.endswith(" [import-missing]")
    assert fix.startswith("  fix: ")
    assert rest == "  and 39 more like it (40 in all): p01/CLAUDE.md:1, p02/CLAUDE.md:1, p03/CLAUDE.md:1, ..."
    assert totals == "40 errors, 0 warnings, 0 notes. --all lists each one."
    assert repo.run("check", "--all", status=1).stdout.count("[import-missing]") == len(found(repo)) == 40


def test_a_fold_names_a_line_once(repo):
    repo.write({"CLAUDE.md": "See @docs/a.md\nSee @docs/b.md @docs/c.md @docs/d.md\nSee @docs/e.md\n"})
    assert "  and 4 more like it (5 in all): CLAUDE.md:2, CLAUDE.md:3\n" in repo.run("check", status=1).stdout


def test_the_tail_of_one_code_is_folded(repo):
    events = ["stop", "sTop", "stOp", "stoP", "sTOp", "sToP", "stOP", "sTOP", "STop", "StOp", "StoP", "STOP"]
    hook = [{"hooks": [{"type": "command", "command": "true"}]}]
    repo.write({".claude/settings.json": {"hooks": dict.fromkeys(events, hook)}, "CLAUDE.md": LONG})
    text = repo.run("check", status=1).stdout
    assert (text.count("[hook-dead]"), text.count("[file-too-long]")) == (8, 1)
    assert "  and 4 more with this code (5 in all): .claude/settings.json:" in text
    assert "12 errors, 1 warning" in text


# .ctxfs.yaml


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_ignore_waives_a_code_for_its_paths(repo, save):
    repo.write({"docs/CLAUDE.md": LONG, "Docs/CLAUDE.md": LONG + "More.", "docs/a/CLAUDE.md": "@gone.md"})
    repo.write({CONFIG: save('# Ours\nignore:\n  - code: file-too-long\n    paths: [\n      "docs/**"\n    ]\n')})
    assert found(repo) == [("import-missing", "docs/a/CLAUDE.md"), ("file-too-long", "Docs/CLAUDE.md")]
    assert repo.run("check", status=1).stdout.endswith("\n1 error, 1 warning, 0 notes; 1 waived.\n")
    repo.write({CONFIG: save("ignore:\n- code: file-too-long\n- code: import-missing\n")})
    assert repo.run("check", "--strict").stdout == "No findings; 3 waived.\n"


@pytest.mark.parametrize("text, complaint", [
    ("ignore: []\nbugdet: []\n", ":2: unknown key 'bugdet'"),
    ("ignore:\n  - code: file-too-long\n    path: [a]\n", ":3: unknown key 'path'"),
    ("\r\nignore:\r\n  - code: too-long\r\n", ":3: unknown code 'too-long'"),
    ("ignore:\n  - paths: [a]\n", ":2: this entry has no 'code'"),
    ("ignore:\n  - file-too-long\n", ":2: expected the key 'code'"),
    ("ignore: file-too-long\n", ":1: 'ignore' takes a list"),
    ("budget:\n  - max: 20k\n", ":2: 'max' takes a whole number"),
    ("budget:\n  - max: -1\n", ":2: 'max' takes a whole number"),
    ("budget:\n  - max: 1\n    max: 2\n", ":3: a key is given twice"),
    ("budget:\n  - max: 1\n    paths: **/a\n", ":3: a value that starts with * needs quotes"),
    ("budget:\n  - max: 1\n    paths:\n      - !a\n", ":4: a value that starts with ! needs quotes"),
    ("budget:\n  - max: 1\n    paths:\n", ":3: expected one pattern"),
    ("budget: []\n---\nignore: []\n", ":3: there is a second document"),
    ("budget: []\n".encode("utf-16"), ":1: this is not UTF-8"),
    ('"\\e[2J\\n::error::": 1', "unknown key '\\033[2J\\n"),
    pytest.param("[" * 50_000, "nested over 64", id="deep"),
    pytest.param("#" * 200_000, "cannot read '.ctxfs.yaml'", id="large"),
    pytest.param("budget:\n- max: 1\n  paths: [" + "a," * 1001 + "]", "over 1000 patterns", id="many"),
    pytest.param("a: &a [x]\n" + "".join(f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi")),
                 "aliases expand", id="bomb"),
])
def test_a_wrong_configuration_is_refused(repo, text, complaint):
    repo.write({CONFIG: text})
    for command in ("check", "budget"):
        (line,) = repo.run(command, status=2).stderr.splitlines()
        assert complaint in line


@pytest.mark.parametrize("target", ["../private.yaml", ".env"])
def test_the_configuration_cannot_be_a_way_to_print_a_private_file(repo, target):
    repo.write({"~/private.yaml": "hunter2: 1", ".env": "hunter2: 1"})
    repo.link({CONFIG: target})
    for options in ([], ["--project-only"]):
        assert "hunter2" not in repo.run("check", *options, status=2).stderr


def test_patterns_match_what_git_would_ignore(repo):
    files = ["a/b/c.ts", "a/b/d/e.md", "a/c.ts", "A/c.ts", "b/a/c.ts", "b/b", "c.ts", "d", "a b/[x].ts", "é/1.md"]
    parts = ["a", "b", "A", "d", "*", "**", "**", "*.ts", "c.*", "?", "[a-b]", "[!a]", "\\[x].ts", "a b", "{a,b}", "é",
             "[[:digit:]].md", "***"]
    repo.write(dict.fromkeys(files, ""))
    # With a rule for each file, the groups tell the files apart.
    repo.write({f".claude/rules/{n}.md": scoped("/" + name.replace("[", "\\[")) for n, name in enumerate(files)})
    repo.write({"A/CLAUDE.md": "Upper.", "CLAUDE.md": "All."})
    repo.commit()
    rng = random.Random(12)
    for _ in range(120):
        patterns = [rng.choice(["", "", "!"]) + rng.choice(["", "", "/"])
                    + "/".join(rng.choices(parts, k=rng.randint(1, 3)))
                    + rng.choice(["", "", "/", " "]) for _ in range(rng.randint(1, 4))]
        repo.write({CONFIG: json.dumps({"budget": [{"max": 0, "paths": patterns}]}, ensure_ascii=False),
                    "~/patterns": "\n".join(patterns)})
        ignored = set(repo.git("ls-files", "-zcio", "-X", repo / "~/patterns").split("\0")[:-1])
        groups = repo.json_lines("budget", status=int(bool(ignored)))
        assert sum(group.get("over", {}).get("files", 0) for group in groups) == len(ignored), patterns
        assert {group["over"]["example"] for group in groups if "over" in group} <= ignored


def test_the_last_matching_budget_counts_and_max_replaces_them_all(repo):
    repo.write({"legacy/CLAUDE.md": LONG, "legacy/a.c": "", "new/CLAUDE.md": LONG, "new/a.c": ""})
    repo.write({CONFIG: 'budget:\n  - max: 100\n  - max: 20,000\n    paths: ["legacy/**"]\n'})
    assert over(repo) == {"new/a.c": 100}
    assert CONFIG in repo.run("budget", status=1).stdout.splitlines()[-1]
    assert over(repo, "--max", "20000") == {}
    assert over(repo, "--max", "99") == {"legacy/a.c": 99, "new/a.c": 99}
    repo.write({CONFIG: 'budget:\n  - max: 20000\n    paths: ["legacy/**"]\n  - max: 100\n'})
    assert over(repo) == {"legacy/a.c": 100, "new/a.c": 100}
    repo.write({CONFIG: "budget:\n  - max: 100\n    paths: legacy/\n"})
    assert over(repo) == {"legacy/a.c": 100}


def test_a_configured_max_never_loosens_the_baseline(repo):
    repo.write({"CLAUDE.md": "A few words.", "a.c": "", CONFIG: "budget:\n  - max: 1\n"})
    repo.run("budget", "--baseline", "base", "--update-baseline")
    assert list(over(repo, "--baseline", "base").values()) == [1]
    assert over(repo, "--baseline", "base", "--max", "0") == {}
    repo.write({"CLAUDE.md": LONG, CONFIG: "budget:\n  - max: 99999\n"})
    assert over(repo, "--baseline", "base") != {} == over(repo)


# The comment


@pytest.mark.parametrize("text, is_waived", [
    ("<!-- ctxfs-ignore import-missing -->\n", True),
    ("\ufeff<!--ctxfs-ignore text-twice,import-missing-->\r\n", True),
    ("---\na: b\n---\nWords.\n  <!-- ctxfs-ignore file-too-long, import-missing -->  \n", True),
    ("<!-- ctxfs-ignore file-too-long -->\n", False),
    ("<!-- ctxfs-ignore -->\n", False),
    ("Write <!-- ctxfs-ignore import-missing --> there.\n", False),
    ("<!-- ctxfs-ignore import-missing --> is the way.\n", False),
    ("```\n<!-- ctxfs-ignore import-missing -->\n```\n", False),
    ("- a\n\n  ~~~md\n  <!-- ctxfs-ignore import-missing -->\n  ~~~\n", False),
    ("    <!-- ctxfs-ignore import-missing -->\n", False),
    ("> <!-- ctxfs-ignore import-missing -->\n", False),
])
def test_a_comment_waives_codes_for_its_file(repo, text, is_waived):
    repo.write({"a/CLAUDE.md": text + "\n@gone.md\n", "b/CLAUDE.md": "@gone.md"})
    files = [file for code, file in found(repo) if code == "import-missing"]
    assert files == ["a/CLAUDE.md", "b/CLAUDE.md"][is_waived:]


def test_a_binding_finding_yields_only_to_disable(repo):
    repo.write({"CLAUDE.md": "<!-- ctxfs-ignore secret-loaded -->\n@.env\n", ".env": "A=b"})
    repo.write({CONFIG: "ignore:\n  - code: secret-loaded\n"})
    assert found(repo) == [("secret-loaded", "CLAUDE.md")]
    assert "1 that only --disable can turn off" in repo.run("check", status=1).stdout
    assert found(repo, "--disable", "secret-loaded") == []


def test_what_is_waived_is_not_fixed(repo):
    repo.write({RULE: MISTAKEN, "src/a.ts": "", CONFIG: "ignore:\n  - code: front-matter-foreign\n"})
    repo.run("check", "--fix")
    assert (repo / RULE).read_text() == MISTAKEN


# --since


@pytest.fixture
def flawed(repo):
    """With three old findings, committed."""
    repo.write({RULE: MISTAKEN, "src/a.ts": "", "a/CLAUDE.md": "Read this first:\n@gone.md\n" + LONG})
    repo.commit()
    assert len(found(repo)) == 3
    return repo


def test_since_gives_only_what_is_new(flawed):
    assert flawed.run("check", "--since", "HEAD", "--strict").stdout == "No new findings; 3 not new.\n"
    flawed.write({RULE: MISTAKEN.replace("---\n", "---\nnote: a\n", 1) + "More words."})
    flawed.write({"a/CLAUDE.md": "@lost.md\n\n\n@gone.md\n" + LONG * 2})
    (new,) = flawed.json_lines("check", "--since", "HEAD", status=1)
    assert "lost.md" in new["message"]


@pytest.mark.parametrize("options", [[], ["--staged"]])
def test_a_renamed_file_brings_no_new_finding(flawed, options):
    flawed.write({"CLAUDE.md": "The same.", "x y/CLAUDE.md": "@same.md", "x y/same.md": "The same.", "x y/a.c": ""})
    flawed.commit()
    assert "text-twice" in dict(found(flawed))
    for old, new in [(RULE, ".claude/rules/other name.md"), ("a", "src/b"), ("x y", "z")]:
        (flawed / old).rename(flawed / new)
    if options:
        flawed.git("add", "-A")
    assert found(flawed, "--since", "HEAD", *options) == []


def test_a_copy_of_a_mistake_is_new(flawed):
    flawed.write({"b/CLAUDE.md": "@gone.md"})
    assert found(flawed, "--since", "HEAD") == [("import-missing", "b/CLAUDE.md")]


def test_a_large_launch_is_not_new_when_another_layer_becomes_the_largest(repo):
    repo.write({"CLAUDE.md": "word " * 9000, RULE: "other " * 8000})
    repo.commit()
    repo.write({"CLAUDE.md": "word " * 7000})
    assert (found(repo), found(repo, "--since", "HEAD")) == ([("launch-too-large", RULE)], [])


def test_a_harmless_pattern_that_becomes_harmful_is_new(repo):
    repo.write({RULE: scoped("src/**", "*.ts"), "src/a.c": "", "lib/src/a.ts": ""})
    repo.commit()
    assert found(repo) == []
    repo.write({"lib/src/b.c": ""})
    assert found(repo, "--since", "HEAD") == [("pattern-too-wide", RULE)]


def test_each_state_has_its_own_waivers(flawed):
    flawed.write({CONFIG: "ignore:\n  - code: import-missing\n"})
    flawed.commit()
    flawed.write({CONFIG: ""})
    assert found(flawed, "--since", "HEAD") == [("import-missing", "a/CLAUDE.md")]
    assert found(flawed, "--since", "HEAD", "--staged") == []


def test_an_old_broken_configuration_does_not_stop_its_repair(flawed):
    flawed.write({CONFIG: "nonsense"})
    flawed.commit()
    flawed.write({CONFIG: "ignore: []"})
    assert found(flawed, "--since", "HEAD") == []


def test_before_the_first_commit_nothing_is_old(repo):
    repo.write({"CLAUDE.md": "@gone.md", "a.c": ""})
    repo.git("add", "-A")
    assert found(repo, "--since", "HEAD") == found(repo, "--since", "HEAD", "--staged") == found(repo) != []
    assert "CLAUDE.md" in repo.run("diff", "--staged", status=1).stdout
    repo.commit()
    assert "cannot read revision 'mian'" in repo.run("check", "--since", "mian", status=2).stderr


# --staged and --quiet


def test_staged_judges_the_index_alone(repo):
    repo.write({"CLAUDE.md": "Short.", "src/a.ts": ""})
    repo.commit()
    repo.write({"CLAUDE.md": LONG, RULE: MISTAKEN, "~/.claude/CLAUDE.md": "@/gone.md"})
    gates = [["check"], ["budget", "--max", "100"], ["diff"]]
    for gate in gates:
        repo.run(*gate, "--staged")
        repo.run(*gate, status=1)
    repo.git("add", "-A")
    (repo / RULE).unlink()
    repo.write({"CLAUDE.md": "Short."})
    for gate in gates:
        repo.run(*gate, "--staged", status=1, cwd="src")
        repo.run(*gate, "--project-only")


@pytest.mark.parametrize("add", [["--intent-to-add"], ["--dry-run"]])
def test_a_file_that_will_not_be_committed_is_missing(repo, add):
    repo.write({"CLAUDE.md": "@new.md\n@empty.md", "new.md": "New.", "empty.md": ""})
    repo.git("add", "CLAUDE.md", "empty.md")
    repo.git("add", *add, "new.md")
    assert [one["line"] for one in repo.json_lines("check", "--staged", status=1)] == [1]


def test_a_staged_move_is_followed_whatever_the_work_tree_has(repo):
    repo.write({"a/CLAUDE.md": "For a.", "a/x.c": "int x;"})
    repo.commit()
    repo.git("mv", "a/x.c", "x.c")
    (repo / "x.c").unlink()
    assert [group["moved_from"] for group in repo.json_lines("diff", "--staged", status=1)] == ["a/x.c"]


def test_the_baseline_is_read_from_the_index_if_it_is_there(repo):
    gate = ["budget", "--baseline", "base"]
    repo.write({"CLAUDE.md": "Short.", "a.c": ""})
    repo.git("add", "-A")
    repo.run(*gate, "--update-baseline")
    repo.run(*gate, "--staged")
    repo.write({"CLAUDE.md": LONG})
    repo.git("add", "-A")
    repo.run(*gate, "--update-baseline", "--staged")
    repo.run(*gate, "--staged", status=1)
    repo.git("add", "base")
    (repo / "base").unlink()
    repo.run(*gate, "--staged")


def test_what_staged_cannot_do_is_refused(repo):
    repo.commit()
    assert "only one" in repo.run("diff", "--staged", "HEAD", "HEAD", status=2).stderr
    assert "work tree" in repo.run("check", "--staged", "--fix", status=2).stderr
    blob = repo.call("git", "hash-object", "-w", "--stdin", input="Ours.").stdout.strip()
    repo.call("git", "update-index", "--index-info", input=f"100644 {blob} 2\tCLAUDE.md\n")
    assert "conflict in 'CLAUDE.md'" in repo.run("check", "--staged", status=2).stderr


def test_quiet_prints_nothing_on_success(repo):
    repo.write({"CLAUDE.md": LONG, "src/a.ts": ""})
    repo.commit()
    for gate in (["check"], ["check", "--format", "sarif"], ["budget", "--max", "9999"], ["diff"]):
        assert repo.run_on_terminal(*gate, "--quiet") == "" != repo.run_on_terminal(*gate)
    repo.write({RULE: MISTAKEN})
    assert "[front-matter-foreign]" in repo.run("check", "--quiet", status=1).stdout
    assert repo.run("budget", "--max", "9", "--quiet", status=1).stdout.startswith("Over budget: ")
    assert RULE in repo.run("diff", "--quiet", status=1).stdout


# SARIF


def sarif(repo, **options):
    return json.loads(repo.run("check", "--format", "sarif", status=None, **options).stdout)


def schema_errors(log):
    done = subprocess.run(["node", "-e", VALIDATE, SARIF_SCHEMA], cwd=Path(__file__).parent, input=json.dumps(log),
                          capture_output=True, text=True, check=True)
    return json.loads(done.stdout)


def test_sarif_is_valid_by_its_schema(repo, need):
    need(SARIF_SCHEMA.exists(), "npm install --prefix tests/cli")
    assert schema_errors(sarif(repo)) == []
    odd = "c: #%é?\\\n\udcff/CLAUDE.md"
    repo.write({odd: "@gone.md", RULE: scoped("*.{rs,go}"), "CLAUDE.md": LONG, "~/.claude/CLAUDE.md": LONG + "Mine."})
    log = sarif(repo)
    assert schema_errors(log) == []

    (run,) = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    places = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    files = [unquote(uri, errors="surrogateescape") for uri in places]
    assert {(result["level"], file) for result, file in zip(run["results"], files)} == {
        ("error", odd), ("warning", "CLAUDE.md"), ("warning", f"file://{repo.home}/.claude/CLAUDE.md"), ("note", RULE)}
    assert all(rules[result["ruleIndex"]]["id"] == result["ruleId"] for result in run["results"])
    run["results"][0]["level"] = "fatal"
    assert schema_errors(log) != []


def test_sarif_fingerprints_are_the_same_in_a_clone_and_after_an_edit(flawed):
    def fingerprints(folder):
        results = sarif(flawed, cwd=folder)["runs"][0]["results"]
        return {value for result in results for value in result["partialFingerprints"].values()}

    flawed.git("clone", "-q", ".", flawed / "~/clone")
    flawed.write({"~/clone/a/CLAUDE.md": LONG * 2 + "\n@gone.md\n"})
    assert len(fingerprints(".")) == 3
    assert fingerprints(".") == fingerprints("~/clone")
