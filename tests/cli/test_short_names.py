"""The operands of why and reach: short names, and several paths."""

import pytest
from support import scoped

SKILL = "---\ndescription: Ships it\n---\nSteps.\n"


@pytest.fixture
def shop(repo):
    repo.write({
        ".claude/rules/database.md": scoped("*.sql"), ".claude/rules/api/style.md": scoped("api/**"),
        ".claude/rules/web/style.md": scoped("web/**"), ".claude/skills/deploy/SKILL.md": SKILL,
        "web/.claude/skills/bundle/SKILL.md": SKILL, "database/a.sql": "", "web/a.js": "", "web/CLAUDE.md": "Web.",
        ".claude/settings.json": {}, ".vscode/settings.json": {},
        ".claude/agents/r.md": "---\nname: reviewer\ndescription: Reviews\n---\nReview.\n",
    })
    return repo


@pytest.mark.parametrize(("name", "file"), [
    ("database", ".claude/rules/database.md"), ("Database.md", ".claude/rules/database.md"),
    ("web/style", ".claude/rules/web/style.md"), ("deploy", ".claude/skills/deploy/SKILL.md"),
    ("bundle", "web/.claude/skills/bundle/SKILL.md"), ("reviewer", ".claude/agents/r.md"),
    ("settings", ".claude/settings.json")])
def test_a_unique_short_name_stands_for_its_file(shop, name, file):
    for command in (["why", "database/a.sql"], ["reach"]):
        short, full = (shop.run(*command, layer, status=None) for layer in (name, file))
        assert (short.returncode, short.stdout) == (full.returncode, full.stdout) and short.returncode < 2


@pytest.mark.parametrize(("name", "message"), [
    ("style", "may be '.claude/rules/api/style.md' or '.claude/rules/web/style.md'"),
    ("databsae", "did you mean '.claude/rules/database.md'?"), ("base", "did you mean '.claude/rules/database.md'?"),
    (".claude/rule/database.md", "did you mean '.claude/rules/database.md'?"),
    ("./deploy", "no such file"), ("zebra", "no such file")])
def test_other_names_are_refused_with_help(shop, name, message):
    assert message in shop.run("reach", name, status=2).stderr
    assert message in shop.run("why", "a.c", name, status=2).stderr


def test_the_reach_of_what_is_no_layer_is_where_it_holds(shop):
    everything = shop.git("ls-files", "--others").splitlines()
    assert shop.run("reach", "deploy").stdout.splitlines() == everything
    assert shop.run("reach", "reviewer").stdout.splitlines() == everything
    assert shop.run("reach", "settings.json").stdout.splitlines() == everything
    listed = [path for path in everything if "bundle" in [extra["name"] for extra in shop.show(path)["extras"]]]
    assert "web/a.js" in listed and shop.run("reach", "bundle").stdout.splitlines() == listed


def test_several_paths_are_summed_up(shop):
    paths = ["a.sql", *(f"{number}.c" for number in range(9)), "b.sql"]
    text = shop.run("why", *paths, "database", status=1).stdout
    assert text.startswith("no: .claude/rules/database.md loads for 2 of 11 paths\n")
    assert text.count("why:") == 2 and "and 5 more paths" in text and "8.c" not in text
    assert "8.c" in shop.run("why", "--all", *paths, "database", status=1).stdout
    assert shop.run("why", "a.sql", "b.sql", "database").stdout.startswith("yes: ")


@pytest.mark.parametrize("layer", ["database", "web/CLAUDE.md", "deploy", "web/a.js"])
def test_each_path_has_the_json_that_it_has_alone(shop, layer):
    paths = ["a.sql", "a.c", "web/a.js", "b.c", "database"]
    assert shop.json_lines("why", *paths, layer, status=None) == [
        shop.json_lines("why", path, layer, status=None)[0] for path in paths]
