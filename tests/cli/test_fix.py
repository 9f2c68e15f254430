"""check --fix, and what a finding says that its fix does."""

import random
import re
import shutil

import pytest
from support import scoped

RULE = ".claude/rules/r.md"
SETTINGS = ".claude/settings.json"
SOURCES = dict.fromkeys(["src/a.ts", "src/a.test.ts", "lib/b.ts", "app/[id]/page.tsx"], "")
SOURCES |= {"docs/a.json": "{}", "docs/guide.md": "A guide.", "日本語.md": "メモ"}


def rule(front_matter):
    return f"---\n{front_matter}\n---\nA rule.\n"


# A file, its text with a mistake, and the same when it is fixed.
FIXES = [
    (RULE, rule("paths:\n  - **/*.ts # all\n  - lib/**"), rule('paths:\n  - "**/*.ts" # all\n  - lib/**')),
    (RULE, rule("paths:\n- {src,lib}/*.ts\n- *.tsx"), rule('paths:\n- "{src,lib}/*.ts"\n- "*.tsx"')),
    (RULE, rule("paths:\n  - src/*.ts\n  - !*.test.ts"), rule('paths:\n  - src/*.ts\n  - "!*.test.ts"')),
    (RULE, "\n\n" + rule("paths: lib/*.ts"), rule("paths: lib/*.ts")),
    (RULE, "# Title\n" + rule("paths: lib/*.ts"), rule("paths: lib/*.ts").replace("A rule", "# Title\nA rule")),
    (RULE, rule("paths: './src/**, ./lib/*.ts'"), rule("paths: '/src/**, /lib/*.ts'")),
    (RULE, rule('paths: ["app/[id]/**"]'), rule('paths: ["app/\\\\[id]/**"]')),
    (RULE, rule("paths:\n  - app/[id]/**"), rule("paths:\n  - app/\\[id]/**")),
    (RULE, rule("globs: lib/*.ts\nnote: x"), rule("globs: lib/*.ts\npaths: lib/*.ts\nnote: x")),
    (RULE, rule("applyTo:\n  - './lib/**'"), rule("applyTo:\n  - './lib/**'\npaths:\n  - '/lib/**'")),
    ("CLAUDE.md", "---\na: b\n---\nSee @docs/a.json.\n", "---\na: b\n---\nSee @docs/a.json .\n"),
    ("CLAUDE.md", "A guide (@docs/guide.md).", "A guide ( @docs/guide.md )."),
    ("CLAUDE.md", "@日本語.md\n", "@./日本語.md\n"),
    ("lib/CLAUDE.md", "- @docs/guide.md\n", "- @../docs/guide.md\n"),
    (SETTINGS, '{"permissions": {\n\t"deny": ["Write(lib/**)"]}}', '{"permissions": {\n\t"deny": ["Edit(lib/**)"]}}'),
]


def codes(repo):
    return sorted(finding["code"] for finding in repo.json_lines("check", status=None))


def texts(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if is_of_work_tree(path)}


def is_of_work_tree(path):
    return path.is_file() and ".git" not in path.parts


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "before", "after"), FIXES)
def test_only_the_bytes_at_fault_change(repo, name, before, after, line_end):
    repo.write(SOURCES | {name: before.replace("\n", line_end)})
    (repo / name).chmod(0o664)
    findings = repo.json_lines("check", status=None)
    assert findings and all(finding["fixable"] for finding in findings)
    assert f"Fixed {name}:" in repo.run("check", "--fix").stdout
    assert (repo / name).read_bytes().decode() == after.replace("\n", line_end)
    assert (repo / name).stat().st_mode & 0o777 == 0o664 and codes(repo) == []


def random_set_up(rng):
    files = dict(SOURCES)
    for number, (name, before, _) in enumerate(rng.choices(FIXES, k=rng.randint(1, 6))):
        text = before.replace("A rule", f"Rule {number}" + "\nLine." * rng.choice([0, 0, 3]))
        if name == RULE:  # some then match nothing, which would be a new finding
            name, text = f".claude/rules/r é{number}.md", text.replace("lib/", rng.choice(["lib/", "lib/", "gone/"]))
        text = text.replace("\n", rng.choice(["\n", "\r\n"]))
        files[name] = text.rstrip() if rng.random() < 0.3 else text
    return files


@pytest.mark.parametrize("seed", range(25))
def test_a_fix_removes_its_findings_and_adds_none(repo, seed):
    repo.write(random_set_up(random.Random(seed)))
    before, untouched = repo.json_lines("check", status=None), texts(repo.path)
    patch = repo.run("check", "--fix", "--dry-run", status=None, text=False, errors=None).stdout
    assert texts(repo.path) == untouched
    patched = shutil.copytree(repo.path, repo / "~/patched")
    if patch:
        repo.call("git", "apply", input=patch, cwd="~/patched", text=False, errors=None)

    repo.run("check", "--fix", status=None)
    left = repo.json_lines("check", status=None)
    unfixable = [(one["code"], one["file"]) for one in before if not one["fixable"]]
    assert sorted((one["code"], one["file"]) for one in left) == sorted(unfixable)
    fixed = texts(repo.path)
    assert texts(patched) == fixed and (fixed != untouched) == any(one["fixable"] for one in before)
    repo.run("check", "--fix", status=None)
    assert texts(repo.path) == fixed


def test_nothing_outside_private_or_in_git_is_written(repo):
    broken = rule("globs: lib/*.ts")
    files = {"~/.claude/rules/mine.md": broken, ".git/r.md": broken + "2", ".env": broken + "3"}
    repo.write(SOURCES | files | {".claude/settings.local.json": {"permissions": {"deny": ["Write(lib/**)"]}}})
    repo.link({RULE: "../../.git/r.md", ".claude/rules/s.md": "../../.env"})
    before = {path: path.read_bytes() for path in repo.home.rglob("*") if path.is_file()}
    assert codes(repo).count("front-matter-foreign") == 3 and "permission-dead" in codes(repo)
    assert repo.run("check", "--fix", "--dry-run", status=1).stdout == ""
    repo.run("check", "--fix", status=1)
    assert {path: path.read_bytes() for path in repo.home.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("rules", [{"allow": ["Write(src/**)"]}, {"deny": ["Edit(*.ts)", "Write(!a.ts)"]}])
def test_no_fix_loosens_a_guard(repo, rules):
    repo.write(SOURCES | {SETTINGS: {"permissions": rules}})
    before = texts(repo.path)
    assert codes(repo) and repo.run("check", "--fix", status=None) and texts(repo.path) == before


def test_a_patch_shows_no_variable(repo):
    settings = '{"env": {"KEY": "DECOY"},\n"permissions": {"deny": ["Write(lib/**)"]}}\n'
    repo.write(SOURCES | {SETTINGS: settings, RULE: rule("globs: lib/*.ts")})
    done = repo.run("check", "--fix", "--dry-run", status=1)
    assert "+paths" in done.stdout and "DECOY" not in done.stdout + done.stderr and f"{SETTINGS}:2" in done.stderr
    repo.run("check", "--fix")
    assert (repo / SETTINGS).read_text() == settings.replace("Write", "Edit")


@pytest.mark.parametrize(("wide", "others"), [("src/**", ["lib/src/x*"]), ("src/*", ["src/deep/x*"])])
def test_a_wide_pattern_is_told_what_narrowing_it_saves(repo, wide, others):
    strays = [f"{folder}/{name}" for folder in ("lib/src", "src/deep") for name in ("x1", "x2", "y1", "y2", "y3")]
    repo.write(dict.fromkeys(["src/a.ts", *strays], "") | {RULE: scoped(wide, *others)})
    (finding,) = repo.json_lines("check")
    narrow, paths, tokens = re.search(r'else "(.*)"; that saves (\d+) paths (\d+) tokens', finding["fix"]).groups()
    reach = repo.run("reach", RULE).stdout.splitlines()
    assert int(tokens) == finding["tokens"] == repo.show("src/a.ts")["tokens"]["total"]
    repo.write({RULE: scoped(narrow, *others)})
    assert len(reach) - len(repo.run("reach", RULE).stdout.splitlines()) == int(paths) == 3 and codes(repo) == []


@pytest.mark.parametrize("seed", range(3))
def test_narrowing_several_rules_saves_what_each_edit_does_alone(repo, seed):
    rng = random.Random(seed)
    names = ["src", "lib", "app"]
    repo.write({"/".join([*rng.choices(names, k=rng.randint(1, 3)), f"{n}.{rng.choice('ch')}"]): "" for n in range(60)})
    rules = {f".claude/rules/{n}.md": [f"{name}/**" for name in rng.sample(names, 2)] + ["app/*.h"] for n in range(3)}
    repo.write({name: scoped(*patterns) for name, patterns in rules.items()} | {"lib/CLAUDE.md": "Notes."})
    repo.commit()
    findings = [finding for finding in repo.json_lines("check") if finding["code"] == "pattern-too-wide"]
    assert len(findings) > len(rules)
    for finding in findings:
        name = repo.name_of(finding["file"])
        narrow, paths = re.search(r'else "/(.*)"; that saves (\d+) path', finding["fix"]).groups()
        before = repo.run("reach", name).stdout.splitlines()
        repo.write({name: scoped(*("/" * (pattern == narrow) + pattern for pattern in rules[name]))})
        assert len(before) - len(repo.run("reach", name).stdout.splitlines()) == int(paths)
        repo.write({name: scoped(*rules[name])})


def test_a_wide_pattern_that_changes_nothing_is_no_finding(repo):
    repo.write({"src/a.ts": "", "lib/src/b.ts": "", RULE: scoped("src/**", "**/*.ts")})
    assert codes(repo) == []


@pytest.mark.parametrize("is_tracked", [False, True])
def test_an_unused_agents_md_is_told_what_loading_it_costs(repo, is_tracked):
    repo.write({"CLAUDE.md": "Notes.", "AGENTS.md": "Words. " * 50, "lib/AGENTS.md": "More. " * 9, "lib/b.ts": ""})
    if is_tracked:
        repo.commit()
    before = repo.show("CLAUDE.md")["tokens"]["total"]
    fixes = {repo.name_of(finding["file"]): finding["fix"] for finding in repo.json_lines("check")}
    repo.write({"CLAUDE.md": "@AGENTS.md\n\nNotes."})
    assert f"costs 4 paths {repo.show('CLAUDE.md')['tokens']['total'] - before} tokens" in fixes["AGENTS.md"]
    assert "costs 2 paths" in fixes["lib/AGENTS.md"]


def test_a_patch_has_no_other_format(repo):
    done = repo.run("check", "--fix", "--dry-run", "--json", status=2)
    assert done.stdout == "" and "no other format" in done.stderr


def test_an_import_cut_by_a_space_is_told_what_loading_it_costs(repo):
    repo.write({"CLAUDE.md": "See @my notes.md now.", "my notes.md": "Words. " * 50})
    before = repo.show("CLAUDE.md")["tokens"]["total"]
    [finding] = repo.json_lines("check")
    repo.run("check", "--fix")
    added = repo.show("CLAUDE.md")["tokens"]["total"] - before
    assert added >= 50 and f"costs 2 paths {added} tokens" in finding["fix"]
