"""budget, check and diff in clones that are not plain and whole."""

import os
import re

import pytest
from support import CTXFS, scoped, unwrapped

GATES = [["budget"], ["budget", "--project-only"], ["check"], ["check", "--project-only"], ["diff"]]
LONG = "Many words here. " * 200
SKILL = "---\nname: s\ndescription: A skill.\n---\nText.\n"


@pytest.fixture
def repo(repo):
    repo.write({"~/.gitconfig": "[user]\nname = dev\nemail = dev@example.invalid\n[protocol \"file\"]\nallow = always\n"
                                "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n"})
    return repo


def commit(repo, folder, files):
    """Commits `files` in the repository at `folder`, which is made if need be."""
    repo.write({f"{folder}/{name}": text for name, text in files.items()})
    if not (repo / folder / ".git").exists():
        repo.call("git", "init", "-q", "-b", "main", cwd=folder)
    repo.call("sh", "-ec", "git add -A; git commit -qm Change", cwd=folder)


def add_submodule(repo, path, files, into="."):
    origin = f"~/origin-{len(list(repo.home.glob('origin-*')))}"
    commit(repo, origin, files)
    repo.call("git", "submodule", "add", "-q", f"file://{repo / origin}", path, cwd=into)
    commit(repo, into, {"app.ts": ""})
    return origin


def clone(repo, *options):
    repo.git("clone", "-q", *options, f"file://{repo.path}", repo / "~/clone")
    return "~/clone"


def follow_advice(repo, message, cwd="."):
    repo.call("sh", "-ec", re.search(r"run: (.*)", message)[1], cwd=cwd)


def paths_counted(repo, *words, **options):
    return sum(group["files"] for group in repo.json_lines("budget", *words, **options))


def changed(repo, *words, **options):
    groups = repo.json_lines("diff", *words, status=1, **options)
    files = [file for group in groups for key in ("added", "removed", "changed") for file in group[key]]
    return set(map(os.path.basename, files))


@pytest.mark.parametrize(("path", "files", "links"), [
    (".claude", {}, {}),
    (".claude/rules", {}, {}),
    (".claude/rules/it's shared", {}, {}),
    ("web/.claude/rules/shared", {"web/a.ts": ""}, {}),
    ("lib", {"CLAUDE.md": "@lib/CLAUDE.md"}, {}),
    ("lib", {"web/CLAUDE.md": "@../lib/rules/team.md"}, {}),
    ("lib", {}, {"CLAUDE.md": "lib/CLAUDE.md"}),
    ("lib", {}, {".claude/rules": "../lib/rules"}),
    ("lib", {}, {".claude/rules/all": "../../lib"}),
    ("lib", {}, {".claude/settings.json": "../lib/settings.json"}),
])
def test_a_missing_submodule_with_instructions_fails_every_gate(repo, path, files, links):
    repo.write(files)
    repo.link(links)
    add_submodule(repo, path, {"CLAUDE.md": "Team.", "rules/team.md": "Rule.", "settings.json": "{}"})
    there = clone(repo)
    for gate in [*GATES, ["diff", "HEAD", "HEAD"], ["budget", "--baseline", "new", "--update-baseline"]]:
        message = repo.run(*gate, cwd=there, status=2).stderr
        assert "git submodule update --init" in message and message.count("\n") == 1
    assert not (repo / there / "new").exists()
    assert "not-checked-out" in repo.run("show", "--json", "web/a.ts", cwd=there).stdout
    assert "submodule" in repo.run("reach", "app.ts", cwd=there, status=1).stderr

    follow_advice(repo, message, there)
    for gate in GATES:
        assert not repo.run(*gate, cwd=there, status=None).stderr
    assert repo.json_lines("budget", "--project-only", cwd=there)[0]["tokens"] == repo.json_lines(
        "budget", "--project-only")[0]["tokens"]


@pytest.mark.parametrize("path", [".claude/skills", ".claude/skills/s", ".claude/agents/team", ".claude/commands"])
def test_only_check_needs_a_submodule_of_definitions(repo, path):
    add_submodule(repo, path, {"SKILL.md": SKILL})
    there = clone(repo)
    assert path in repo.run("check", cwd=there, status=2).stderr
    repo.run("budget", cwd=there)


def test_other_missing_submodules_do_not_matter(repo):
    repo.write({"CLAUDE.md": "See `@lib/CLAUDE.md`, and ask @lib."})
    add_submodule(repo, "lib", {"CLAUDE.md": "Team."})
    there = clone(repo)
    for gate in GATES:
        assert not repo.run(*gate, cwd=there).stderr
    assert "not-checked-out" not in repo.run("show", "--json", "app.ts", cwd=there).stdout
    assert "git submodule update --init" in unwrapped(repo.run("show", "lib/deep/a.ts", cwd=there).stdout)


def test_a_submodule_that_has_become_a_folder_is_not_missing(repo):
    commit(repo, ".", {".gitmodules": '[submodule "x"]\npath = .claude/rules\n', ".claude/rules/r.md": "Rule."})
    for gate in GATES:
        assert not repo.run(*gate).stderr


def test_a_nested_submodule(repo):
    outer = add_submodule(repo, ".claude/rules", {"outer.md": "Outer."})
    add_submodule(repo, "inner", {"inner.md": "Inner."}, into=".claude/rules")
    repo.call("git", "pull", "-q", repo / ".claude/rules", "main", cwd=outer)
    repo.commit()
    there = clone(repo)
    repo.call("git", "submodule", "update", "--init", cwd=there)
    follow_advice(repo, repo.run("budget", cwd=there, status=2).stderr, there)
    assert changed(repo, "HEAD^", cwd=there) == {"inner.md"}

    commit(repo, ".claude/rules/inner", {"inner.md": "Longer now."})
    commit(repo, ".claude/rules", {})
    repo.commit()
    assert changed(repo, "HEAD^", "HEAD") == {"inner.md"}
    repo.git("submodule", "deinit", "--all")
    assert changed(repo, "HEAD^", "HEAD") == {"inner.md"}
    repo.run("diff", status=2)


def test_diff_reads_a_submodule_at_the_commit_of_each_side(repo):
    origin = add_submodule(repo, ".claude/rules/shared", {"team.md": "Short."})
    commit(repo, origin, {"team.md": LONG})
    repo.git("submodule", "update", "--remote")
    assert changed(repo) == {"team.md"}
    repo.commit()
    assert repo.run("diff").stdout == ""
    assert changed(repo, "HEAD^", "HEAD") == {"team.md"}

    there = clone(repo, "--recurse-submodules", "--shallow-submodules")
    follow_advice(repo, repo.run("diff", "HEAD^", "HEAD", cwd=there, status=2).stderr, there)
    assert changed(repo, "HEAD^", "HEAD", cwd=there) == {"team.md"}


def test_diff_reads_a_submodule_that_was_removed(repo):
    add_submodule(repo, ".claude/rules/shared", {"team.md": "Short."})
    repo.git("rm", "-q", ".claude/rules/shared")
    repo.commit()
    assert changed(repo, "HEAD^", "HEAD") == {"team.md"}
    there = clone(repo)
    follow_advice(repo, repo.run("diff", "HEAD^", "HEAD", cwd=there, status=2).stderr, there)
    assert changed(repo, "HEAD^", "HEAD", cwd=there) == {"team.md"}


def test_the_files_of_a_submodule_count_unless_every_clone_must_agree(repo):
    add_submodule(repo, "lib", {"CLAUDE.md": LONG, "gone.ts": "", ".gitignore": "built.ts"})
    repo.write({"lib/new.ts": "", "lib/built.ts": ""})
    (repo / "lib/gone.ts").unlink()
    assert repo.run("reach", "lib/CLAUDE.md").stdout.split() == ["lib/.gitignore", "lib/new.ts"]
    repo.run("budget", "--max", "100", status=1)
    repo.run("budget", "--max", "100", "--project-only")
    repo.write({"lib/CLAUDE.md": "@nowhere.md"})
    assert "import-missing" in repo.run("check", status=1).stdout


def test_what_a_submodule_ignores_is_not_shared(repo):
    add_submodule(repo, ".claude/rules", {"team.md": "Team.", ".gitignore": "mine.md"})
    repo.write({".claude/rules/mine.md": "Mine."})
    assert repo.layers("app.ts", "--project-only") == [".claude/rules/team.md"]
    repo.run("diff")


def test_only_two_files_are_private_by_name(repo):
    commit(repo, ".", {".claude/rules/dev.local.md": "Shared.", "CLAUDE.local.md": "Mine.",
                       ".claude/settings.local.json": {"claudeMdExcludes": ["**/*.md"]}})
    assert repo.layers("a.ts", "--project-only") == [".claude/rules/dev.local.md"]


@pytest.mark.parametrize("command", ["rm old/b.sql", "rm -r old", "rm -r old; touch old", "mv old ../x; ln -s ../x old",
                                     "rm old/b.sql; mkdir old/b.sql",
                                     "git update-index --assume-unchanged old/b.sql; rm old/b.sql"])
def test_a_deleted_file_is_gone(repo, command):
    commit(repo, ".", {"old.ts": "", "old/b.sql": "", "old0": "", ".claude/rules/r.md": scoped("*.sql", text=LONG)})
    repo.call("sh", "-ec", command)
    assert repo.run("reach", ".claude/rules/r.md", status=1).stdout == ""
    assert paths_counted(repo, "--max", "100") == 3 + (repo / "old").is_file()


@pytest.mark.parametrize("text", ["{}\n", "All alike.\n"])
def test_any_number_of_unstaged_moves(repo, text):
    repo.git("config", "core.autocrlf", "true")
    repo.link({"db/link": "0.sql"})
    files = {f"db/{number}.sql": text.format(number).replace("\n", "\r\n") for number in range(1100)}
    commit(repo, ".", files | {'db/"odd\nné': "Odd.", ".claude/rules/r.md": scoped("/db/**")})
    (repo / "db").rename(repo / "data")
    assert [group["files"] for group in repo.json_lines("diff", status=1)] == [1102]


SPARSE_FILES = {
    "CLAUDE.md": "Root. @docs/style.md",
    "docs/style.md": "Style.",
    "docs/rules/linked.md": "Linked.",
    "web/a.ts": "",
    "db/CLAUDE.md": LONG,
    "db/a.sql": "",
    "var/data": "",
    "old/CLAUDE.md": "Old.",
    ".claude/rules/db.md": scoped("**/*.sql", "!web/**", text="Database."),
    ".claude/settings.json": {"claudeMdExcludes": ["**/old/CLAUDE.md"], "permissions": {"deny": ["Read(/var/**)"]}},
}
SPARSE_FORMS = [["web", ".claude"], ["--sparse-index", "web", ".claude"],
                ["--no-cone", "/CLAUDE.md", "/web/", "/.claude/"]]


@pytest.mark.parametrize("form", SPARSE_FORMS, ids=["cone", "sparse index", "no cone"])
def test_a_sparse_checkout(repo, form):
    repo.link({".claude/rules/linked": "../../docs/rules"})
    commit(repo, ".", SPARSE_FILES)
    whole = repo.json_lines("budget", "--project-only")
    assert repo.json_lines("check") == []
    repo.git("sparse-checkout", "set", *form)

    assert repo.run("budget", "--max", "100").stderr == "ctxfs: 6 paths left out (outside this sparse checkout)\n"
    assert paths_counted(repo) == 4
    assert repo.json_lines("check") == repo.json_lines("check", "--project-only") == []
    assert repo.json_lines("budget", "--project-only") == whole
    assert repo.run("diff").stderr == ""


def test_a_blobless_clone_answers_what_it_can(repo):
    commit(repo, ".", SPARSE_FILES)
    there = clone(repo, "--filter=blob:none", "--sparse")
    assert "every path needs" in repo.run("budget", "--project-only", cwd=there, status=2).stderr
    repo.call("git", "sparse-checkout", "set", "web", "docs", ".claude", cwd=there)
    for gate in (["budget", "--project-only", "--max", "100"], ["check", "--project-only", "--strict"], ["diff"]):
        done = repo.run(*gate, cwd=there)
        assert re.fullmatch(r"ctxfs: 2 paths left out .*\n", done.stderr) and "[" not in done.stdout
    assert "2 paths left out" in repo.run("diff", "--format", "markdown", cwd=there).stdout
    assert "not-fetched" in repo.run("show", "--json", "--project-only", "db/a.sql", cwd=there).stdout

    message = repo.run("budget", "--baseline", "new", "--update-baseline", cwd=there, status=2).stderr
    follow_advice(repo, message, there)
    assert not repo.run("budget", "--project-only", "--max", "100", cwd=there, status=1).stderr


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_diff_says_how_to_fetch_an_older_revision(repo, omitted):
    commit(repo, ".", {"CLAUDE.md": "One.", "a.ts": ""})
    commit(repo, ".", {"CLAUDE.md": "Two."})
    there = clone(repo, f"--filter={omitted}")
    repo.run("diff", cwd=there)
    follow_advice(repo, repo.run("diff", "HEAD^", cwd=there, status=2).stderr, there)
    assert changed(repo, "HEAD^", cwd=there) == {"CLAUDE.md"}


def test_a_blobless_clone_need_not_tell_a_move_that_cannot_matter(repo):
    commit(repo, ".", {"db/a.sql": LONG, "CLAUDE.md": "One."})
    repo.git("mv", "db", "data")
    commit(repo, ".", {"data/a.sql": LONG + "More."})
    assert repo.run("diff", "HEAD^", "HEAD", cwd=clone(repo, "--filter=blob:none")).stderr == ""


def test_a_move_that_a_blobless_clone_cannot_tell_is_counted(repo):
    commit(repo, ".", {"db/a.sql": LONG, "db/b.sql": "Same.", ".claude/rules/r.md": scoped("/db/**")})
    repo.git("mv", "db", "data")
    commit(repo, ".", {"data/a.sql": LONG + "More."})
    done = repo.run("diff", "HEAD^", "HEAD", cwd=clone(repo, "--filter=blob:none"), status=1)
    assert "moved from db/b.sql" in done.stdout and "1 path left out" in done.stderr


@pytest.mark.parametrize("attributes", ["filter=rot", "ident", "working-tree-encoding=UTF-16LE", "text eol=crlf"])
def test_a_clean_tree_has_no_diff_whatever_git_converts(repo, attributes):
    for direction in ("clean", "smudge"):
        repo.git("config", "--global", f"filter.rot.{direction}", f"touch {repo / '~/ran'}; tr a-z n-za-m")
    commit(repo, ".", {"CLAUDE.md": "Root $Id$.\n@more.md\n", "more.md": "More.\n", "a.ts": ""})
    repo.write({".gitattributes": f"*.md {attributes}\n"})
    repo.call("sh", "-ec", "git add .gitattributes; git commit -qm Convert")
    there = clone(repo)
    (repo / "~/ran").unlink(missing_ok=True)
    assert (repo / there / "CLAUDE.md").read_bytes() != (repo / "CLAUDE.md").read_bytes()
    assert repo.run("diff", cwd=there).stdout == ""
    if "filter" not in attributes:
        os.utime(repo / there / "CLAUDE.md", (1, 1))
        assert repo.run("diff", cwd=there).stdout == ""
    assert not (repo / "~/ran").exists()
    repo.call("git", "update-index", "--skip-worktree", "more.md", cwd=there)
    assert repo.run("diff", cwd=there).stdout == ""
    (repo / "~/ran").unlink(missing_ok=True)  # Git may run the filter as it writes its index.
    text = (repo / there / "CLAUDE.md").read_bytes()
    repo.write({f"{there}/CLAUDE.md": b"B" + text[1:]})
    assert "CLAUDE.md" in changed(repo, cwd=there)
    assert not (repo / "~/ran").exists()


def test_a_link_that_is_checked_out_as_a_file(repo):
    repo.link({"CLAUDE.md": "docs/a.md", ".claude/rules": "../docs/rules"})
    commit(repo, ".", {"docs/a.md": "Root.", "docs/rules/r.md": "Rule."})
    there = clone(repo, "-c", "core.symlinks=false")
    assert repo.run("diff", cwd=there).stdout == ""
    assert paths_counted(repo, "--project-only", cwd=there) == paths_counted(repo, "--project-only")
    (repo / "CLAUDE.md").unlink()
    repo.write({"CLAUDE.md": "docs/a.md"})
    assert changed(repo) == {"CLAUDE.md"}


@pytest.mark.parametrize("where", [".", "~/linked"])
@pytest.mark.parametrize("how", [["-a"], ["app.ts"]])
def test_a_hooks_variables_apply_to_its_own_repository(repo, where, how):
    commit(repo, "~/other", {".gitignore": "*.md", "a.ts": ""})
    repo.write({"~/other/CLAUDE.md": "Tracked."})
    repo.call("git", "add", "-f", "CLAUDE.md", cwd="~/other")
    repo.write({".gitignore": "*.gen"})
    add_submodule(repo, "lib", {"a.ts": "", "b.ts": ""})
    repo.git("worktree", "add", "-q", repo / "~/linked")
    repo.call("git", "submodule", "update", "--init", cwd=where)
    own = paths_counted(repo, cwd=where)

    # The staged file is ignored, so it counts only in an index that has it.
    repo.write({f"{where}/app.ts": "edit", f"{where}/x.gen": "",
                ".git/hooks/pre-commit": "#!/bin/sh -e\nctxfs budget >~/own\ncd ~/other\nctxfs budget >~/foreign\n"})
    (repo / ".git/hooks/pre-commit").chmod(0o755)
    repo.call("git", "add", "-f", "x.gen", cwd=where)
    repo.call("git", "commit", "-qm", "Edit", *how, cwd=where)
    assert (repo / "~/own").read_text().startswith(f"{own + (how == ['-a'])} paths")
    assert (repo / "~/foreign").read_text().startswith("3 paths")


@pytest.mark.parametrize("variable", ["GIT_DIR", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_WORK_TREE"])
def test_variables_of_another_repository_change_nothing(repo, variable):
    commit(repo, "~/other", {"b.ts": ""})
    commit(repo, ".", {"CLAUDE.md": "Root."})
    repo.env[variable] = str(repo / "~/other/.git" / ("objects" if "OBJECT" in variable else ""))
    assert repo.run("diff").stdout == ""


def break_git(repo, word):
    """Makes every git command with `word` fail."""
    repo.before_git(f'case " $* " in *" {word} "*)\n'
                    'printf "fatal: no\\nTo fix it, call:\\n\\n\\tthe remedy\\n" >&2; exit 128;;\nesac')


@pytest.mark.parametrize(("word", "command", "status"), [
    ("-zst", ["budget"], 2),
    ("-zo", ["check"], 2),
    ("-zo", ["diff"], 2),
    ("-zst", ["reach", "CLAUDE.md"], 2),
    ("-zst", ["show", "--project-only", "a"], 2),
    ("check-ignore", ["show", "web/a"], 0),
    ("check-ignore", ["check"], 2),
    ("--no-index", ["check"], 2),
    ("ls-tree", ["diff"], 2),
    ("merge-base", ["diff", "HEAD...HEAD"], 2),
    ("diff-index", ["diff"], 2),
    ("hash-object", ["diff"], 2),
])
def test_a_failure_of_git_reaches_the_user_with_its_remedy(repo, word, command, status):
    commit(repo, ".", {"CLAUDE.md": "@gone.md", "web/.claude/skills/s/SKILL.md": SKILL, "a": "A.",
                       ".claude/rules/r.md": scoped("/a")})
    (repo / "a").rename(repo / "b")
    break_git(repo, word)
    message = repo.run(*command, status=status).stderr
    assert "fatal: no; To fix it, call: the remedy" in message and message.count("\n") == 1


def test_show_runs_no_git(repo):
    repo.write({"CLAUDE.md": "@gone.md @lib/gone.md"})
    add_submodule(repo, "lib", {"CLAUDE.md": "Team."})
    break_git(repo, "-C")
    assert not repo.run("show", "app.ts", "lib/a.ts").stderr


def test_deletions_in_a_repository_that_several_threads_scan(repo):
    names = [f"d{number % 7}/e{number % 3}/{number}" for number in range(17000)]
    repo.write(dict.fromkeys(names, ""))
    repo.git("add", "-A")
    for name in names[::100]:
        (repo / name).unlink()
    repo.write({f"d{number}/e1/CLAUDE.md": "Ignored." for number in range(7)} | {".git/info/exclude": "*.md"})
    left = [name for number, name in enumerate(names) if number % 100]
    assert paths_counted(repo) == len(left)
    assert sum(group["files"] for group in repo.json_lines("budget") if group["tokens"]) == sum(
        "/e1/" in name for name in left)


@pytest.mark.parametrize(("more", "ending"), [(0, ""), (300, ""), (300, ".o")], ids=["few", "many", "ignored"])
def test_the_files_are_those_that_git_lists(repo, more, ending):
    commit(repo, ".", {"a/t": "", "a/b/t": "", "out/t": "", "was/t": "", "file": ""})
    repo.call("sh", "-ec", "rm was/t file; git init -q a/nested")
    repo.write(dict.fromkeys(["a/*", "a/:x", "-n", "a/b/c/d/new", "a/b/x.o", "out/new", "out/d/new", "was/new",
                              "a/nested/x", "file/x", *(f"a/b/{number}{ending}" for number in range(more))], ""))
    repo.write({".gitignore": "*.o\nout/\n", "~/.claude/CLAUDE.md": "Mine."})
    listed = repo.git("ls-files", "-zco", "--exclude-standard").split("\0")
    assert set(repo.run("reach", repo / "~/.claude/CLAUDE.md").stdout.splitlines()) == {
        name for name in listed if (repo / name).is_file()}


@pytest.mark.parametrize("command", ["budget", "check", "diff", "log"])
def test_a_closed_standard_input_does_not_disturb_git(repo, command):
    repo.write({"CLAUDE.md": "Use tabs.\n"})
    repo.commit()
    assert repo.call("sh", "-c", f'exec "$0" {command} <&-', CTXFS).stdout == repo.run(command).stdout
