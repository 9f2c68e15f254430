"""What proves a trim: diff's rows and paragraphs, and what budget says against a baseline."""

import random
import re
import textwrap

import pytest
from support import scoped

RULE = ".claude/rules/db.md"
SKILL = ".claude/skills/release/SKILL.md"
HEAD = "# Shop\n\nBe brief.\n\n"
SECTION = """\
## Releases

Tag the commit first, and only then build the archive. Never build from a dirty
tree, since the version would be wrong.

- Sign the tag.
- Upload the archive,
  and check its sum.

```sh
make dist

# then
make upload
```

リリースは金曜日に行わない。必ず二人で確認する。
"""
LINES = [5, 7, 10, 11, 14, 21]
GATE = ("budget", "--baseline", "costs.txt")


def skill(text, description="How to release."):
    return f"---\ndescription: {description}\n---\n{text}"


@pytest.fixture
def shop(repo):
    repo.write({"CLAUDE.md": HEAD + SECTION, "db/a.sql": "", "db/b.sql": "", "web/a.ts": ""})
    repo.commit()
    return repo


def rows(repo, *words, status=1):
    return {repo.name_of(row["file"]): row for row in repo.json_lines("diff", "--layers", *words, status=status)}


def dropped(repo, name="CLAUDE.md", **options):
    return [paragraph["line"] for paragraph in rows(repo, **options)[name]["dropped"]]


def test_a_row_has_tokens_loading_and_paths(shop):
    shop.write({RULE: "State every transaction.\n"})
    shop.commit()
    was = shop.show("db/a.sql")["layers"][1]["tokens"]
    shop.write({RULE: scoped("*.sql", text="State every transaction.\n"), "web/CLAUDE.md": "Hooks.\n"})
    found = rows(shop)
    assert set(found) == {RULE, "web/CLAUDE.md"}
    assert found[RULE] == {
        "file": str(shop / RULE),
        "before": {"tokens": was, "loads": "launch", "files": 5},
        "after": {"tokens": shop.show("db/a.sql")["layers"][1]["tokens"], "loads": "access", "files": 2},
        "gained": 0,
        "lost": 4,
        "dropped": [],
        "moved": [],
    }
    assert (found["web/CLAUDE.md"]["before"], found["web/CLAUDE.md"]["gained"]) == (None, 1)
    assert "launch→access" in shop.run("diff", status=1).stdout
    assert "By path" not in shop.run("diff", "--layers", status=1).stdout
    assert f"`{RULE}`" in shop.run("diff", "--format", "markdown", status=1).stdout.split("By path")[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (RULE, scoped("*.sql", text=SECTION)),
        ("web/CLAUDE.md", SECTION),
        (SKILL, skill(SECTION)),
        (SKILL, skill(SECTION, "On releases.\npaths: '*.ts'")),
        ("web/" + SKILL, skill(SECTION)),
        (".claude/commands/release.md", SECTION),
        (".claude/agents/release.md", skill(SECTION, "Releases.\nname: release")),
    ],
)
def test_paragraphs_are_followed_to_what_loads_or_is_listed(shop, name, text):
    shop.write({"CLAUDE.md": HEAD, name: text})
    row = rows(shop)["CLAUDE.md"]
    shift = text[: text.index(SECTION)].count("\n") - 4
    assert row["dropped"] == []
    assert [(one["line"], shop.name_of(one["to"]), one["to_line"]) for one in row["moved"]] == [
        (line, name, line + shift) for line in LINES
    ]
    output = shop.run("diff", status=1).stdout
    assert "No paragraph is lost" in output and f"CLAUDE.md:5-21 → {name}:{5 + shift}\n" in output


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"docs/release.md": SECTION},
        {RULE: scoped("*.slq", text=SECTION)},
        {RULE: SECTION, ".claude/settings.json": {"claudeMdExcludes": ["**/db.md"]}},
        {RULE: f"<!--\n{SECTION}-->\n\nA rule.\n"},
        {RULE: SECTION, ".gitignore": "db.md"},
        {SKILL: skill(SECTION, "Hidden.\ndisable-model-invocation: true")},
        {SKILL: skill(SECTION, "On releases.\npaths: '*.none'")},
        {SKILL: skill("See the notes."), ".claude/skills/release/notes.md": SECTION},
        {"CLAUDE.local.md": SECTION},
    ],
)
def test_a_paragraph_in_a_file_that_nothing_loads_is_nowhere(shop, files):
    shop.write({"CLAUDE.md": HEAD} | files)
    assert dropped(shop) == LINES
    for words in ([], ["--all"], ["--format", "markdown"], ["--layers", "--json"]):
        output = shop.run("diff", *words, status=1).stdout
        assert "archive" not in output and "Releases" not in output
    assert "  CLAUDE.md:5-21\n" in shop.run("diff", status=1).stdout


@pytest.mark.parametrize(
    "lay_out",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("## Releases", "#### Releases ####"),
        lambda text: text.replace("## Releases", "Releases\n========"),
        lambda text: text.replace("dirty\ntree", "dirty tree").replace("first, ", "first,\n").replace("金曜", "金\n曜"),
        lambda text: text.replace("- Sign", "1. Sign").replace("- Upload", "\n2) Upload"),
        lambda text: text.replace("- Sign", "* [ ] Sign").replace("- Upload", "Upload"),
        lambda text: text.replace("archive. Never", "archive.\n\n- Never").replace("ない。", "ない。\n\n"),
        lambda text: text.replace("```sh", "~~~~").replace("```", "~~~~"),
        lambda text: textwrap.indent(text, "> ", lambda line: True),
        lambda text: text.replace("wrong.", "wrong. Ask if unsure."),
    ],
)
def test_layout_is_no_loss(shop, lay_out):
    shop.write({"CLAUDE.md": HEAD, SKILL: skill(lay_out(SECTION))})
    assert dropped(shop) == []


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("Never build", "Build", 7), ("- Sign the tag.\n", "", 10), ("Sign", "Do not Sign", 10), ("make dist\n", "", 14),
     ("必ず二人で確認する。", "", 21)],
)
def test_a_word_or_sentence_that_goes_is_a_loss(shop, old, new, line):
    shop.write({"CLAUDE.md": HEAD, SKILL: skill(SECTION.replace(old, new))})
    assert dropped(shop) == [line]


def test_lines_count_front_matter_and_comments_which_are_no_paragraphs(shop):
    shop.write({RULE: scoped("*.sql", text="<!-- why\n\nnot -->\n\nOne.\n\n@../../web/a.ts\n\n---\n\nTwo.\n")})
    shop.commit()
    shop.write({RULE: scoped("*.sql", text="One.\n")})
    assert dropped(shop, RULE) == [15]


def test_a_copy_that_is_deleted_is_found_where_it_stays(shop):
    shop.write({SKILL: skill(SECTION)})
    shop.commit()
    shop.write({"CLAUDE.md": HEAD})
    assert dropped(shop) == []


def test_a_heading_is_not_found_in_a_file_that_always_had_its_like(shop):
    shop.write({SKILL: skill("# Releases\n\nOther words.\n")})
    shop.commit()
    shop.write({"CLAUDE.md": HEAD, SKILL: skill("# Releases\n\nOther words.\n\nAnd more.\n")})
    assert dropped(shop) == LINES


def test_a_skill_that_loses_a_paragraph_is_told_of_but_is_no_difference(shop):
    shop.write({SKILL: skill("One.\n\nTwo.\n")})
    shop.commit()
    shop.write({SKILL: skill("One.\n")})
    assert dropped(shop, SKILL, status=0) == [6]
    assert f"{SKILL}:6" in shop.run("diff").stdout and shop.json_lines("diff") == []


@pytest.mark.parametrize("seed", range(4))
def test_exactly_the_deleted_paragraphs_are_nowhere(repo, seed):
    rng = random.Random(seed)
    texts = [" ".join(f"w{rng.randrange(999)}" for _ in range(rng.randint(3, 30))) + "." for _ in range(40)]
    repo.write({"CLAUDE.md": "\n\n".join(texts), "a.sql": ""})
    repo.commit()
    files = {"CLAUDE.md": "Start.\n\n", RULE: scoped("*.sql", text="\n"), SKILL: skill(""), "unread.md": ""}
    homes = [rng.choice(list(files)) for _ in texts]
    for home, text in rng.sample(list(zip(homes, texts)), len(texts)):
        files[home] += textwrap.fill(text, rng.randint(20, 90), initial_indent=rng.choice(["", "- ", "3. "])) + "\n\n"
    repo.write(files)
    row = rows(repo)["CLAUDE.md"]
    went = {one["line"]: repo.name_of(one.get("to", "unread.md")) for one in row["moved"] + row["dropped"]}
    assert went == {2 * index + 1: home for index, home in enumerate(homes) if home != "CLAUDE.md"}


@pytest.mark.parametrize("piece", ["* ", "> ", "<!-- ", "a. ", "a\n\n", "```\n", "\0"])
def test_a_large_odd_file_is_followed(shop, piece):
    shop.write({SKILL: skill("Start " + piece * 100_000 + "\n")})
    shop.commit()
    (shop / SKILL).unlink()
    assert dropped(shop, SKILL, status=0)[0] == 4


def test_skills_that_lose_their_description_are_named(shop):
    shop.write({".claude/settings.json": {"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7400"}}})
    sizes = {"m": 600, "z": 1400}
    shop.write({f".claude/skills/{name}/SKILL.md": skill("Text.", "x" * size) for name, size in sizes.items()})
    shop.commit()
    shop.write({".claude/skills/a/SKILL.md": skill("Text.", "y" * 600)})
    assert [extra["name"] for extra in shop.show("db/a.sql")["extras"] if ":" not in extra["content"]] == ["m", "z"]
    assert "description now: 1 skill.\n  m\n" in shop.run("diff").stdout


def test_a_wide_change_fits_a_screen(repo):
    names = [f".claude/rules/r{number}.md" for number in range(40)]
    repo.write({name: f"Keep {name}.\n\nDrop {name}.\n\nMove {name}.\n" for name in names})
    repo.write({f"d{number}/a.c": "" for number in range(40)})
    repo.commit()
    repo.write({name: scoped(f"d{number}/**", text=f"Keep {name}.\n") for number, name in enumerate(names)})
    repo.write({SKILL: skill("".join(f"Move {name}.\n\n" for name in names))})
    assert len(repo.run("diff", status=1).stdout.splitlines()) <= 40
    whole = repo.run("diff", "--all", status=1).stdout
    assert all(f"{name}:3\n" in whole and f"{name}:5 →" in whole for name in names)
    lines = re.sub(r"\033\[\d*m", "", repo.run_on_terminal("diff", columns=60)).splitlines()
    assert max(map(len, lines)) <= 60


@pytest.fixture
def gated(shop):
    shop.write({RULE: scoped("*.sql"), "web/CLAUDE.md": "Hooks. @more.md\n", "web/more.md": "More.\n"})
    shop.write({"web/keys/a.pem": "", ".claude/settings.json": {"permissions": {"deny": ["Read(/web/keys/**)"]}}})
    shop.run(*GATE, "--update-baseline")
    return shop


def named(repo, key, *words, status):
    groups = repo.json_lines(*GATE, *words, status=status)
    return {repo.name_of(file) for group in groups for file in group.get(key, [])}


@pytest.mark.parametrize(
    ("change", "layer", "words"),
    [
        ({"web/more.md": "Much, much more.\n"}, "web/more.md", "grew"),
        ({"db/CLAUDE.md": "New.\n"}, "db/CLAUDE.md", "is new"),
        ({RULE: scoped("*.sql", "*.ts")}, RULE, "loads for more paths"),
        ({RULE: "A rule.\n"}, RULE, "now loads at launch"),
    ],
)
def test_a_failed_baseline_names_what_grew(gated, change, layer, words):
    gated.write(change)
    output = gated.run(*GATE, status=1).stdout
    assert f"  {layer} {words}" in output and len(output.splitlines()) <= 14
    assert named(gated, "grown", status=1) == {layer}


@pytest.mark.parametrize(
    ("change", "layers"),
    [
        ({RULE: scoped("*.slq")}, {RULE}),
        ({RULE: scoped("a.sql")}, {RULE}),
        ({"web/CLAUDE.md": "Hooks.\n"}, {"web/more.md"}),
        ({".claude/settings.json": {"permissions": {"deny": ["Read(/web/keys/**)", "Read(b.sql)"]}}}, {RULE}),
        ({".claude/settings.json": {"claudeMdExcludes": ["**/repo/CLAUDE.md"]}}, {"CLAUDE.md"}),
    ],
    ids=["misspelt", "narrower", "no longer imported", "denied", "excluded"],
)
def test_lost_reach_is_always_told_and_can_fail(gated, change, layers):
    gated.write(change)
    assert all(f"{layer} no longer loads" in gated.run(*GATE).stdout for layer in layers)
    assert named(gated, "lost", "--keep-reach", status=1) == layers
    assert "Lost reach" in gated.run(*GATE, "--keep-reach", "--quiet", status=1).stdout
    gated.run(*GATE, "--update-baseline")
    gated.run(*GATE, "--keep-reach")


@pytest.mark.parametrize(
    ("gone", "change"),
    [
        ([], {}),
        ([RULE], {}),
        ([], {RULE: ""}),
        (["db/a.sql", "db/b.sql"], {}),
        ([], {"web/keys/new.sql": "", "new/c.sql": ""}),
        ([], {"CLAUDE.md": HEAD}),
    ],
    ids=["nothing", "a layer goes", "a layer is emptied", "its paths go", "new paths, one denied", "a layer shrinks"],
)
def test_what_is_no_loss_of_reach(gated, gone, change):
    for name in gone:
        (gated / name).unlink()
    gated.write(change)
    assert "Lost reach" not in gated.run(*GATE, "--keep-reach").stdout


def test_keep_reach_needs_a_baseline(shop):
    assert "--baseline" in shop.run("budget", "--keep-reach", status=2).stderr


def test_budget_shows_what_drives_the_most_expensive_paths(shop):
    shop.write({RULE: scoped("a.sql", text="Many words. " * 99), "web/CLAUDE.md": "Hooks."})
    peak = shop.run("budget").stdout.split("on access to the 1 path of ")[1].split("average")[0]
    assert RULE in peak and "CLAUDE.md" not in peak
