"""What holds for every other client, and the comparison of all four. Recordings hold what each loads."""

import json
import re

import pytest
from support import scoped, unwrapped

OTHERS = ["codex", "copilot", "gemini"]
INLINERS = {"copilot": "AGENTS.md", "gemini": "GEMINI.md"}
RULE = "Write each query in small letters, and name every column.\n"


@pytest.fixture
def repo(repo):
    repo.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    repo.write({"db/a.sql": ""})
    return repo


def compare(repo, *words):
    return {answer["client"]: answer for answer in repo.json_lines("show", "--clients", "db/a.sql", *words)}


def table(repo, *words):
    lines = [line for line in repo.run("show", "--clients", "db/a.sql", *words).stdout.split("\n") if line[:2] == "| "]
    return {cells[0]: cells[1:] for cells in ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)}


def names(repo, files):
    return [repo.name_of(file) for file in files]


def test_the_comparison_has_each_clients_own_answer(repo):
    repo.write({"CLAUDE.md": "For Claude.\n", "AGENTS.md": "For all.\n", "db/GEMINI.md": "For Gemini.\n"})
    answers = compare(repo)
    assert list(answers) == ["claude", *OTHERS]
    assert {client: names(repo, answer["lacks"]) for client, answer in answers.items()} == {
        "claude": ["db/GEMINI.md", "AGENTS.md"], "codex": ["db/GEMINI.md", "CLAUDE.md"],
        "copilot": [], "gemini": ["CLAUDE.md", "AGENTS.md"],
    }
    for client, answer in answers.items():
        assert answer.pop("twice") == []
        del answer["lacks"]
        assert answer == repo.show("db/a.sql", "--client", client)


def test_columns_add_up_to_the_totals(repo):
    repo.write({"CLAUDE.md": "Read @AGENTS.md first.\n", "AGENTS.md": RULE, "GEMINI.md": "@./AGENTS.md\n"})
    repo.write({f".claude/rules/{number}.md": f"Rule number {number} holds.\n" for number in range(20)})
    totals = [answer["tokens"]["total"] for answer in compare(repo).values()]
    for words, count in ([], 13), (["--all"], 23):
        rows = table(repo, *words)
        assert rows.pop("file") == ["claude", *OTHERS]
        assert [int(cell) for cell in rows.pop("(total tokens)")] == totals
        assert len(rows) == count
        cells = [[int(re.sub(r"\(.*\)|-", "0", cell).replace(" ", "")) for cell in row] for row in rows.values()]
        assert list(map(sum, zip(*cells))) == totals


def test_an_import_and_a_copy_are_sent_twice_but_a_link_is_not(repo):
    copy = ".github/instructions/sql.instructions.md"
    repo.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Test before you push.\n",
                ".claude/rules/sql.md": scoped("**/*.sql", text=RULE), copy: f"---\napplyTo: db/**\n---\n{RULE}"})
    answers = compare(repo)
    assert len(answers["copilot"]["twice"]) == 2 and "AGENTS.md" in names(repo, answers["copilot"]["twice"])
    assert answers["claude"]["twice"] == answers["claude"]["lacks"] == []
    assert len(answers["codex"]["lacks"]) == 1, "the two copies are one text"
    assert table(repo)["AGENTS.md"][2].startswith("(2x) ")

    (repo / copy).unlink()
    (repo / "CLAUDE.md").unlink()
    repo.link({"CLAUDE.md": "AGENTS.md"})
    assert compare(repo)["copilot"]["twice"] == [] and "CLAUDE.md" not in table(repo)


def test_budget_counts_a_path_once_for_a_layer_that_it_gets_twice(repo):
    repo.write({"AGENTS.md": RULE, "db/b.sql": ""})
    repo.link({".claude/rules/one.md": "../../AGENTS.md"})
    assert repo.layers("db/a.sql", "--client", "copilot") == ["AGENTS.md"] * 2
    assert re.search(r"\| +4 \| launch \| AGENTS.md", repo.run("budget", "--client", "copilot").stdout)


def test_a_cut_file_is_lacking_its_end(repo):
    repo.write({"AGENTS.md": "".join(f"Sentence number {number} holds.\n" for number in range(2000))})
    assert table(repo)["AGENTS.md"][1].startswith("(cut) ")
    assert "Codex lacks: the end of AGENTS.md" in unwrapped(repo.run("show", "--clients", "db/a.sql").stdout)


def test_a_client_that_would_not_start_is_compared_by_the_projects_files(repo):
    del repo.env["GEMINI_CLI_TRUST_WORKSPACE"]
    repo.write({"GEMINI.md": RULE, "~/.gemini/GEMINI.md": "Mine.\n"})
    (refusal,) = repo.run("show", "--client", "gemini", "db/a.sql", status=2).stderr.splitlines()
    repo.run("tokens", "--client", "gemini", "GEMINI.md")
    gemini = compare(repo)["gemini"]
    assert gemini["would_not_start"] in refusal
    assert names(repo, (layer["file"] for layer in gemini["layers"])) == ["GEMINI.md"]
    assert "as with --project-only" in repo.run("show", "--clients", "db/a.sql").stdout


def test_all_are_counted_with_one_tokenizer(repo):
    repo.write({"AGENTS.md": RULE, ".claude/settings.json": {"model": "claude-haiku-4-5"}})
    assert {answer["tokenizer"] for answer in compare(repo).values()} == {"v3"}


@pytest.mark.parametrize("client", OTHERS)
def test_what_is_not_modelled_is_not_shown_as_empty(repo, client):
    repo.write({"AGENTS.md": RULE, "GEMINI.md": "Other.\n"})
    answer = repo.show("db/a.sql", "--client", client)
    assert answer["guards"] is answer["extras"] is answer["tokens"]["added"] is None
    assert answer["layers"][0]["compaction"] is None
    text = unwrapped(repo.run("show", "--client", client, "db/a.sql").stdout)
    assert text.count("Not known:") == 2 and "No permission rule" not in text and "compaction" not in text


@pytest.mark.parametrize("client", OTHERS)
def test_every_count_is_called_a_yardstick(repo, client):
    for text in ("One.\n", "One and two.\n"):
        repo.write({"AGENTS.md": text, "GEMINI.md": f"Also: {text}"})
        repo.commit()
    for words in (["show", "db/a.sql"], ["show", "--together", "db/a.sql"], ["budget"], ["log"],
                  ["diff", "HEAD^"], ["diff", "HEAD^", "--layers"]):
        answers = repo.json_lines(*words, "--client", client, status=None)
        assert answers and all("yardstick" in answer for answer in answers), words
        assert "yardstick" in repo.run(*words, "--client", client, status=None).stdout, words
        assert "yardstick" not in repo.run(*words, status=None).stdout, words
    assert "yardstick" in repo.run("tokens", "--client", client, "AGENTS.md").stderr
    assert "are a yardstick" in repo.run("budget", "--client", client, "--format", "html").stdout


@pytest.mark.parametrize("client", OTHERS)
@pytest.mark.parametrize("words", [
    "show db/a.sql --agent Explore", "show db/a.sql --agents", "budget --after-compact", "check --bare",
    "show db/a.sql --plugin-dir db", "mount -o safe-mode", "replay",
])
def test_what_a_client_lacks_is_refused_in_one_line(repo, client, words):
    done = repo.run(*words.split(), "--client", client, status=2)
    assert len(done.stderr.splitlines()) == 1 and not done.stdout and client.title() in done.stderr


@pytest.mark.parametrize("words", ["--client codex", "--agent Explore", "--together", "--agents"])
def test_the_comparison_takes_no_option_of_one_client(repo, words):
    assert words.split()[0] in repo.run("show", "--clients", "db/a.sql", *words.split(), status=2).stderr


def test_an_unknown_client_is_refused_with_the_choices(repo):
    assert "claude, codex, copilot, gemini" in repo.run("budget", "--client", "cursor", status=2).stderr


@pytest.mark.parametrize("client", OTHERS)
def test_a_baseline_is_for_one_client(repo, client):
    repo.write({"AGENTS.md": RULE, "GEMINI.md": "Other.\n"})
    repo.run("budget", "--baseline", "own", "--update-baseline", "--client", client)
    repo.run("budget", "--baseline", "default", "--update-baseline")
    assert "client" not in (repo / "default").read_text()
    repo.run("budget", "--baseline", "own", "--client", client)
    assert f"for --client {client}" in repo.run("budget", "--baseline", "own", status=2).stderr
    assert "for --client claude" in repo.run("budget", "--baseline", "default", "--client", client, status=2).stderr
    repo.write({"AGENTS.md": RULE * 2, "GEMINI.md": "Other, and more.\n"})
    repo.run("budget", "--baseline", "own", "--client", client, status=1)


@pytest.mark.parametrize("client, layer", INLINERS.items())
def test_an_inlined_file_is_found_at_its_own_lines(repo, client, layer):
    repo.write({f"db/{layer}": "First.\n\n@./more.md\n\nLast: a < b.\n", "db/more.md": f"Title\n\n{RULE}"})
    found = [(repo.name_of(match["file"]), match["line"], match["text"], match["files"])
             for match in repo.json_lines("grep", "query|Last", "--client", client)]
    paths = repo.run("reach", "db/more.md", "--client", client).stdout.split()
    assert "db/a.sql" in paths
    assert sorted(found) == [(f"db/{layer}", 5, "Last: a < b.", len(paths)), ("db/more.md", 3, RULE[:-1], len(paths))]
    assert repo.json_lines("why", "db/a.sql", "more", "--client", client)[0]["loads"] == "access"


@pytest.mark.parametrize("client, layer", INLINERS.items())
def test_diff_follows_paragraphs_into_and_out_of_an_inlined_file(repo, client, layer):
    repo.write({layer: f"First of all.\n\n{RULE}"})
    repo.commit()
    repo.write({layer: "First of all.\n\n@./more.md\n", "more.md": f"{RULE}\nKeep it short.\n"})
    assert "No paragraph is lost" in repo.run("diff", "--client", client, status=1).stdout
    repo.commit()
    repo.write({"more.md": "Keep it short.\n"})
    assert "more.md:1" in repo.run("diff", "--client", client, status=1).stdout


@pytest.mark.parametrize("client, layer", INLINERS.items())
def test_an_inlined_secret_is_in_no_output(repo, client, layer):
    repo.commit()
    repo.write({layer: "See @./more.md now.\n", "more.md": "And @./secrets.txt too.\n", "secrets.txt": "# hunter2\n"})
    for words in ("show db/a.sql", "show --sections db/a.sql", "grep .", "check", "diff", "diff --layers", "budget"):
        for form in ([], ["--json"]):
            done = repo.run(*words.split(), *form, "--client", client, status=None)
            assert done.returncode < 2 and "hunter2" not in done.stdout + done.stderr, words
    assert "hunter2" not in json.dumps(compare(repo))
    assert "would send secrets.txt" in unwrapped(repo.run("show", "db/a.sql", "--client", client).stdout)
    assert "hunter2" in repo.run("show", "db/a.sql", "--client", client, "--reveal").stdout


def test_check_adds_only_the_clients_that_are_in_use(repo):
    def clients(*words):
        return {finding["client"] for finding in repo.json_lines("check", *words, status=None)}

    repo.write({"CLAUDE.md": "@AGENTS.md\n@gone.md\n", "AGENTS.md": RULE * 3})
    assert clients() == {"claude"}
    assert clients("--client", "copilot") == {"copilot"}
    repo.write({".github/copilot-instructions.md": "Be brief.\n"})
    assert clients() == {"claude", "copilot"}
    assert clients("--client", "claude") == {"claude"}


def test_a_mount_answers_for_its_client(repo, fuse):
    repo.write({"AGENTS.md": RULE})
    with repo.mounted("-o", "client=codex") as mount:
        assert json.loads((mount / ".ctxfs/launch.json").read_text())["client"] == "codex"
        repo.run("mount", status=2)
        repo.write({"~/.codex/config.toml": "="})
        assert "Codex would not start" in (mount / "db/a.sql.context").read_text()
        assert json.loads((mount / "db/a.sql.context.json").read_text())["would_not_start"]


@pytest.mark.parametrize("client, layer, settings", [("codex", "AGENTS.md", ".codex/config.toml"),
                                                     ("gemini", "GEMINI.md", ".gemini/settings.json")])
def test_history_does_not_need_the_client_to_start_today(repo, client, layer, settings):
    repo.commit()
    repo.write({layer: RULE})
    repo.commit()
    del repo.env["GEMINI_CLI_TRUST_WORKSPACE"]
    repo.write({settings: "{ = ", f"~/{settings}": "{ = "})
    assert "would not start" in repo.run("diff", "HEAD~", "--client", client, status=2).stderr
    assert len(repo.json_lines("log", "--client", client)) == 1
    assert layer in repo.run("diff", "HEAD~", "HEAD", "--client", client, status=1).stdout


@pytest.mark.parametrize("client, layer", INLINERS.items())
def test_sections_around_an_inlined_file_have_the_layers_lines(repo, client, layer):
    repo.write({layer: "# Top\n\n@./a.md\n\n# Tests\n\nOurs.\n\n# Last: a < b\n",
                "a.md": "Text.\n\n# Tests\n\nTheirs.\n\n@./b.md\n", "b.md": "Text.\n\n## Deep\n\nMore.\n"})
    (found,) = repo.show("db/a.sql", "--sections", "--client", client)["layers"]
    assert [(section["heading"][:4], section["line"]) for section in found["sections"]] == [
        ("Top", 1), ("Test", 3), ("Deep", 3), ("Test", 5), ("Last", 9)]


def test_paths_that_get_more_or_less_of_a_layer_have_their_own_costs(repo):
    repo.write({"db/GEMINI.md": RULE * 500, "db/0.sql": RULE * 800, "db/b.sql": RULE * 900})
    least, less, whole = (repo.show(f"db/{name}.sql", "--client", "gemini")["tokens"]["total"] for name in "b0a")
    assert 0 < least < less < whole
    groups = repo.json_lines("budget", "--client", "gemini", "--max", whole - 1, status=1)
    assert [(group["tokens"], group["files"]) for group in groups] == [(whole, 2), (less, 1), (least, 1)]
    average = (2 * whole + less + least + 2) // 4
    assert re.search(rf"\| +{average:,} \| +{whole:,} \| +4 \|", repo.run("budget", "--client", "gemini").stdout)
    page = repo.run("budget", "--client", "gemini", "--format=html").stdout
    data = json.loads(re.search(r'type="application/json">([^<]*)', page)[1])
    assert sorted(layer["tokens"] for layer in data["layers"]) == [least, less, whole]
