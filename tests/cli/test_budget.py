import os
import random
import shutil

import pytest
from support import PROJECT, scoped

SQL_RULE = ".claude/rules/sql.md"
FILES = {
    "CLAUDE.md": "Keep it short.\n",
    SQL_RULE: scoped("**/*.sql", text="State every transaction boundary in full.\n"),
    ".claude/rules/tests.md": scoped("tests/**", "*.test.{ts,tsx}", text="Test behaviour.\n"),
    "web/CLAUDE.md": "Use hooks. @../docs/web.md\n",
    "docs/web.md": "More about the web.\n",
    ".claude/settings.json": {"permissions": {"deny": ["Read(/web/keys/**)"]}},
    "db/a.sql": "",
    "db/b.sql": "",
    "web/app.ts": "",
    "web/keys/key.pem": "",
    "tests/t.c": "",
}
GATE = ("budget", "--baseline", "costs.txt")


@pytest.fixture
def gated(repo):
    repo.write(FILES)
    repo.run(*GATE, "--update-baseline")
    return repo


def test_max_fails_only_when_a_path_is_over(repo):
    repo.write(FILES)
    dearest = repo.json_lines("budget")[0]
    repo.run("budget", "--max", dearest["tokens"])
    over = [group for group in repo.json_lines("budget", "--max", dearest["tokens"] - 1, status=1) if "over" in group]
    assert [group["over"]["example"] for group in over] == [dearest["example"]]
    assert "Over budget" in repo.run("budget", "--max", "0", status=1).stdout
    repo.run("budget", "--max", "1,000")


def test_the_text_has_groups_and_layers_but_no_text_of_theirs(repo):
    repo.write(FILES)
    text = repo.run("budget").stdout
    assert "db/a.sql" in text and SQL_RULE in text and "transaction" not in text and "█" not in text
    assert "█" in repo.run_on_terminal("budget")


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"CLAUDE.md": "Short.\n"},
        {"web/new.sql": "", "new/deep/b.test.ts": ""},
        {"CLAUDE.local.md": "Mine alone. " * 50, "~/.claude/CLAUDE.md": "Mine too. " * 50},
        {"CLAUDE.md": "Brief.\n", "docs/web.md": "More about the web app.\n"},
    ],
    ids=["nothing", "a cost falls", "new source files", "private files", "a rise is paid for"],
)
def test_the_baseline_lets_pass(gated, change):
    gated.write(change)
    gated.run(*GATE)


@pytest.mark.parametrize(
    ("change", "example"),
    [
        ({"docs/web.md": "Much, much more about the web.\n"}, "web/CLAUDE.md"),
        ({SQL_RULE: FILES[SQL_RULE].replace("**/*.sql", "**/*.{sql,c}")}, "tests/t.c"),
        ({"db/CLAUDE.md": "New.\n"}, "db/a.sql"),
        ({".claude/settings.json": {}}, "web/keys/key.pem"),
    ],
    ids=["a layer grows", "a pattern widens", "a layer is added", "a deny goes"],
)
def test_the_baseline_stops_a_rise(gated, change, example):
    gated.write(change)
    assert example in [group["over"]["example"] for group in gated.json_lines(*GATE, status=1) if "over" in group]
    gated.run(*GATE, "--max", "1000")
    gated.run(*GATE, "--update-baseline")
    gated.run(*GATE, "--max", "1")


def test_the_baseline_fails_exactly_when_a_path_costs_more(gated):
    rng = random.Random(4)
    paths = [name for name, text in FILES.items() if text == ""]
    layers = ["CLAUDE.md", "db/CLAUDE.md", "web/CLAUDE.md", "docs/web.md", SQL_RULE, ".claude/rules/tests.md"]

    def costs():
        everything = [*paths, *layers, "costs.txt", ".claude/settings.json"]
        return [answer["tokens"]["total"] for answer in gated.json_lines("show", "--project-only", *everything)]

    gated.write({"db/CLAUDE.md": "Here."})
    for _ in range(30):
        gated.run(*GATE, "--update-baseline")
        before = costs()
        layer, text = rng.choice(layers), "word " * rng.randint(0, 6) + rng.choice(["", "", "@../docs/web.md"])
        gated.write({layer: scoped(rng.choice(["*.sql", "web/**", "*.c"]), text=text) if "rules" in layer else text})
        gated.run(*GATE, status=int(any(new > old for old, new in zip(before, costs()))))


def test_baselines_of_two_branches_merge(gated):
    gated.commit()
    for branch, layer in [("one", SQL_RULE), ("two", ".claude/rules/tests.md")]:
        gated.git("checkout", "-q", "-b", branch, "main")
        gated.write({layer: FILES[layer] + "And one more thing.\n"})
        gated.run(*GATE, "--update-baseline")
        gated.commit()
    gated.git("merge", "-q", "one")
    merged = (gated / "costs.txt").read_text()
    gated.run(*GATE, "--update-baseline")
    assert (gated / "costs.txt").read_text() == merged


def test_a_version_1_baseline_still_opens(repo):
    repo.write(FILES)
    shutil.copy(PROJECT / "tests/cli/baseline-1.txt", repo / "costs.txt")
    repo.run(*GATE)
    repo.write({"CLAUDE.md": "Keep it very short.\n"})
    repo.run(*GATE, status=1)


def test_a_baseline_may_be_saved_on_windows(gated):
    gated.write({"costs.txt": "\ufeff" + (gated / "costs.txt").read_text().replace("\n", "\r\n")})
    gated.run(*GATE)


def test_odd_names_survive_a_baseline(repo):
    folder = os.fsdecode(b'a\t"b\\\n\xff')
    repo.write({f"{folder}/CLAUDE.md": "Odd.\n", f"{folder}/a.c": "", SQL_RULE: scoped("\\[id]/*"), "[id]/a.c": ""})
    repo.run(*GATE, "--update-baseline")
    assert "\npath\t" not in (repo / "costs.txt").read_text()
    repo.run(*GATE)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "does not start"),
        (lambda text: text.replace("baseline 1", "baseline 9"), "newer ctxfs"),
        (lambda text: text.replace("\nlaunch", "\n<<<<<<< HEAD\nlaunch"), "is damaged"),
        (lambda text: text[: text.index("\nlaunch")], "is missing"),
        (lambda text: text.replace("v4.7", "v3"), "counts for v3"),
    ],
)
def test_a_damaged_baseline_is_trouble(gated, damage, cause):
    gated.write({"costs.txt": damage((gated / "costs.txt").read_text())})
    assert cause in gated.run(*GATE, status=2).stderr


@pytest.mark.parametrize("text", ["My notes.\n", "# ctxfs baseline 2\n", "x\n# ctxfs baseline 1\n", "\0"])
@pytest.mark.parametrize("name", ["costs.txt", "~/precious"])
def test_only_a_baseline_is_replaced(repo, name, text):
    repo.write({name: text})
    if name != "costs.txt":
        repo.link({"costs.txt": "../precious"})
    assert "--update-baseline" not in repo.run(*GATE, status=2).stderr
    assert "not a baseline" in repo.run(*GATE, "--update-baseline", status=2).stderr
    assert (repo / "costs.txt").read_text() == (repo / name).read_text() == text


@pytest.mark.parametrize("text", [None, "", "\r\n", "\ufeff# ctxfs baseline 1\r\n<<<<<<< HEAD\r\n"])
def test_a_baseline_is_written_through_a_link(repo, text):
    repo.write({"CLAUDE.md": "Notes.", "ci/other": ""} | ({} if text is None else {"ci/real": text}))
    repo.link({"costs.txt": "ci/next", "ci/next": "real"})
    assert "--update-baseline" in repo.run(*GATE, status=2).stderr
    repo.run(*GATE, "--update-baseline")
    assert (repo / "costs.txt").is_symlink() and (repo / "ci/next").is_symlink()
    assert "launch\tCLAUDE.md" in (repo / "ci/real").read_text()


@pytest.mark.parametrize("target", ["../.profile", ".git/hooks/pre-push", "costs.txt", ".", "/dev/null"])
def test_a_clone_cannot_aim_the_baseline_elsewhere(repo, target):
    repo.link({"costs.txt": target})
    before = sorted(repo.root.rglob("*"))
    repo.run(*GATE, "--update-baseline", status=2)
    assert sorted(repo.root.rglob("*")) == before and (repo / "costs.txt").is_symlink()


def test_a_baseline_keeps_its_mode(gated):
    (gated / "costs.txt").chmod(0o600)
    gated.run(*GATE, "--update-baseline")
    assert (gated / "costs.txt").stat().st_mode & 0o777 == 0o600


def test_a_slow_run_shows_progress_on_a_terminal(repo):
    repo.before_git("sleep 2")
    assert "ctxfs: listing the repository's files" in repo.run_on_terminal("budget")
    assert repo.run("budget").stderr == ""


def test_denied_paths_cost_what_show_says(repo):
    rng = random.Random(9)
    paths = [f"{a}/{b}/{name}" for a in "ab" for b in "abc" for name in ("x.c", "y.h", ".env")]
    patterns = [
        "a/**",
        "/b/c",
        "*.h",
        "**/.env",
        "!y.h",
        "b/*",
        "/a/*/x.c",
        "~/repo/a/b/**",
        "c/",
        f"/{repo.path}/b/**",
        "**",
    ]
    repo.write({"~/.claude/rules/r.md": scoped("*.c", "*.h", ".env"), **dict.fromkeys(paths, "")})
    for _ in range(40):
        repo.write(
            {".claude/settings.json": {"permissions": {"deny": [f"Read({one})" for one in rng.sample(patterns, 2)]}}}
        )
        expected = [one["path"] for one in repo.json_lines("show", *sorted(paths)) if one["layers"]]
        assert repo.run("reach", repo / "~/.claude/rules/r.md", status=None).stdout.split() == expected


def test_the_example_of_a_group_is_no_dot_file_if_it_has_another(repo):
    repo.write({"CLAUDE.md": "All.", "web/CLAUDE.md": "Web.", "web/.cache/a": "", "web/app.ts": ""})
    assert repo.json_lines("budget")[0]["example"] == "web/app.ts"
