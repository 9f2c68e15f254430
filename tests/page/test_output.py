"""What `budget --format html` writes, and what it keeps out."""

import json
import re

import pytest
from support import scoped

FILES = {"CLAUDE.md": "Be brief.\n", "db/CLAUDE.md": "Use transactions everywhere.\n", "db/a.sql": "", "db/b.py": "",
         ".claude/rules/sql.md": scoped("**/*.sql", text="Name every column.\n"), "main.py": ""}


def html(repo, *words, **options):
    return repo.run("budget", "--format", "html", *words, **options).stdout


def data_of(page):
    return json.loads(re.search(r'<script id="data" type="application/json">([^<]*)</script>', page)[1])


def paths_of(page):
    """Each path's group, and what it is allowed if it is over budget."""
    data, paths, path = data_of(page), {}, ""
    for line in data["paths"].split("\n")[:-1]:
        group, allowed, shared, rest = line.split(" ", 3)
        path = path.encode("utf-16-le")[:2 * int(shared)].decode("utf-16-le") + rest
        paths[path] = data["groups"][int(group)] | {"allowed": int(allowed) if allowed else None}
    return paths


def marked(repo, *words, status):
    """The paths that the page marks, with their limits. They are as many as the gate counts."""
    paths = paths_of(html(repo, *words, status=status))
    over = {path: group["allowed"] for path, group in paths.items() if group["allowed"] is not None}
    groups = repo.json_lines("budget", *words, status=status)
    assert len(over) == sum(group["over"]["files"] for group in groups if "over" in group)
    return over


def test_each_path_has_the_layers_that_show_gives_it(repo):
    files = FILES | {"日本/😀a": "", "日本/😀b": "", "日本/😁": "", "日曜": ""}
    repo.write(files)
    page = html(repo)
    data, paths = data_of(page), paths_of(page)
    assert set(paths) == set(files)
    for path, group in paths.items():
        shown = repo.show(path)
        layers = [data["layers"][data["reasons"][reason]["layer"]] for reason in group["reasons"]]
        assert group["tokens"] == shown["tokens"]["total"]
        assert layers == [{"name": repo.name_of(layer["file"]), "tokens": layer["tokens"], "loads": layer["loads"]}
                          for layer in shown["layers"]]
    assert html(repo) == page


def test_the_other_formats(repo):
    repo.write(FILES)
    assert repo.run("budget", "--format", "text").stdout == repo.run("budget").stdout
    assert repo.run("budget", "--format", "json").stdout == repo.run("budget", "--json").stdout


@pytest.mark.parametrize("words, message", [
    (["--format", "svg"], "choose one of: text, json, html"),
    (["--format", "html", "--json"], "choose one of --json and --format"),
    (["--format", "html", "--reveal"], "takes no --reveal"),
    (["--format", "html", "--baseline", "costs", "--update-baseline"], "takes no --update-baseline"),
])
def test_refusals(repo, words, message):
    done = repo.run("budget", *words, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_a_limit_keeps_its_status_and_marks_paths(repo):
    repo.write(FILES)
    most = repo.show("db/a.sql")["tokens"]["total"]
    assert marked(repo, "--max", most, status=0) == {}
    assert marked(repo, "--max", most - 1, status=1) == {"db/a.sql": most - 1}
    assert marked(repo, "--max", 0, status=1) == dict.fromkeys(FILES, 0)


def test_a_baseline_and_a_configuration_mark_single_paths_of_a_group(repo):
    repo.write(FILES)
    before = repo.show("db/b.py")["tokens"]["total"]
    repo.run("budget", "--baseline", "../costs", "--update-baseline")
    repo.write({".claude/rules/sql.md": scoped("**/*.sql", "db/b.py", text="Name every column.\n")})
    assert marked(repo, "--baseline", "../costs", status=1) == {"db/b.py": before}
    assert marked(repo, "--baseline", "../costs", "--max", before + 1, status=1) == {"db/b.py": before + 1}
    assert marked(repo, "--baseline", "../costs", "--max", 1000, status=0) == {}

    repo.write({".ctxfs.yaml": 'budget:\n  - max: 1000\n  - max: 2\n    paths: ["main.py"]\n'})
    assert marked(repo, status=1) == {"main.py": 2}
    assert marked(repo, "--baseline", "../costs", status=1) == {"db/b.py": before, "main.py": 2}


def test_it_holds_no_text_and_no_private_pattern(repo):
    repo.write(FILES | {"~/keys.txt": scoped("**/*.{py,hunter2}", text="Open sesame.\n")})
    repo.link({".claude/rules/keys.md": repo / "~/keys.txt"})
    repo.write({".env": scoped("**/*.{sql,hunter2}", text="Open sesame.\n")})
    repo.link({".claude/rules/env.md": "../../.env"})
    assert "hunter2" in repo.run("show", "--summary", "--reveal", "db/a.sql").stdout
    page = html(repo)
    assert "(private)" in page
    assert not re.search("hunter2|sesame|Be brief|transactions|every column", page)


@pytest.mark.parametrize("is_linked", [False, True], ids=["home", "linked-home"])
def test_it_does_not_spell_out_the_home_folder(repo, is_linked):
    memory = "~/.claude/projects/" + re.sub("[^A-Za-z0-9]", "-", str(repo.path)) + "/memory/MEMORY.md"
    repo.write(FILES | {memory: "Remember.\n", "~/CLAUDE.md": "Above.\n", "~/notes.md": "Mine.\n",
                        "~/.claude/CLAUDE.md": f"@{repo.home}/notes.md\n"})
    if is_linked:
        (repo.root / "link").symlink_to(repo.home)
        repo.env["HOME"] = str(repo.root / "link")
    page = html(repo)
    assert {layer["name"] for layer in data_of(page)["layers"]} >= {
        "~/.claude/projects/~-repo/memory/MEMORY.md", "~/.claude/CLAUDE.md", "~/CLAUDE.md", "~/notes.md"}
    assert "ctxfs-test" not in page


def test_it_says_which_paths_are_left_out(repo):
    repo.write(FILES | {"web/index.ts": ""})
    repo.commit()
    repo.git("sparse-checkout", "set", "--cone", "db", ".claude")
    assert data_of(html(repo))["leftOut"] == "1 path left out (outside this sparse checkout)"
