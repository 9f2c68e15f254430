"""What the recordings of Codex cannot show: reasons, fixes, findings, privacy, and the commands that read git."""

import re

import pytest

CODEX = ("--client", "codex")
USER = "~/.codex/config.toml"
PROJECT = ".codex/config.toml"
SECRET = "hunter2-is-private"


def trust(repo, level="trusted"):
    return f'[projects."{repo.path}"]\ntrust_level = "{level}"\n'


def why(repo, layer, *words, status=1):
    return repo.json_lines("why", "a.c", layer, *CODEX, *words, status=status)[0]


def findings(repo, *words):
    found = repo.json_lines("check", *CODEX, *words, status=None)
    return {(one["code"], repo.name_of(one["file"]), one["line"]): one for one in found}


def test_a_cut_names_its_line_and_a_cap_that_is_enough(repo):
    repo.write({"AGENTS.md": "Sixteen bytes..\n" * 2047, "src/AGENTS.md": "Line one\nLine two\nLine three\n",
                "src/db/AGENTS.md": "Lost.\n"})
    found = findings(repo)
    assert sorted(found) == [("text-past-cap", "src/AGENTS.md", 2), ("text-past-cap", "src/db/AGENTS.md", 1)]
    assert "13 of 29 bytes" in found["text-past-cap", "src/AGENTS.md", 2]["message"]
    assert "cut at line 2" in why(repo, "src/AGENTS.md", "--from", "src", status=0)["reason"]
    assert repo.show("a.c", *CODEX, "--from", "src")["layers"][1]["content"] == "Line one\nLine tw"
    assert repo.run("grep", "three", *CODEX, "--from", "src", status=1).stdout == ""

    fix = why(repo, "src/db/AGENTS.md")["fix"]
    setting = re.fullmatch(rf"launch Codex in src/db/; and take 19 bytes .* write (.*) at the top of {USER}", fix)[1]
    repo.write({USER: setting})
    assert repo.layers("a.c", *CODEX, "--from", "src/db") == ["AGENTS.md", "src/AGENTS.md", "src/db/AGENTS.md"]
    assert findings(repo) == {}


def test_the_advice_on_trust_makes_the_settings_apply(repo):
    repo.write({"CLAUDE.md": "Text.", PROJECT: 'project_doc_fallback_filenames = ["CLAUDE.md"]'})
    assert list(findings(repo)) == [("settings-unread", PROJECT, 1)]
    level, table = re.search(rf"write (.*) below (.*) in {USER}$", why(repo, PROJECT)["fix"]).groups()
    repo.write({USER: f"{table}\n{level}\n"})
    assert repo.layers("a.c", *CODEX) == ["CLAUDE.md"]
    assert why(repo, PROJECT, status=0)["code"] == "loads"
    assert findings(repo) == {}


@pytest.mark.parametrize(("files", "layer", "code", "fix"), [
    ({"AGENTS.override.md": "\n"}, "AGENTS.md", "shadowed", "remove AGENTS.override.md"),
    ({"AGENTS.override.md": "Mine."}, "AGENTS.md", "shadowed",
     "copy its text into AGENTS.override.md, or remove that file"),
    ({}, "src/AGENTS.md", "other-launch", "launch Codex in src/"),
    ({"src/AGENTS.override.md": ""}, "src/AGENTS.md", "other-launch",
     "launch Codex in src/; and remove src/AGENTS.override.md"),
    ({USER: "project_doc_fallback_filenames = ['TEAM.md']"}, "src/TEAM.md", "other-launch", "launch Codex in src/"),
    ({}, "../AGENTS.md", "skipped-folder", "launch Codex in ~/"),
    ({}, "agents.md", "wrong-name", "rename it to AGENTS.md"),
    ({}, "CLAUDE.md", "not-an-instruction-file", "make AGENTS.md a link to it"),
    ({"AGENTS.md": "x" * 32768}, "CLAUDE.md", "not-an-instruction-file",
     "copy its text into AGENTS.md, and raise project_doc_max_bytes to 32773"),
    ({USER: "\nproject_doc_max_bytes = 0"}, "AGENTS.md", "switched-off", f"change project_doc_max_bytes at {USER}:2"),
])
def test_why_a_file_does_not_load(repo, files, layer, code, fix):
    repo.write(files | {layer: "Text."})
    verdict = why(repo, layer)
    assert (verdict["code"], verdict["fix"]) == (code, fix)


def test_an_untrusted_project_and_a_circular_link_are_explained(repo):
    repo.write({"AGENTS.md": "Text.", USER: trust(repo, "untrusted")})
    assert why(repo, "AGENTS.md")["reason"] == f"the project is marked as untrusted, by trust_level at {USER}:2"
    repo.write({USER: ""})
    repo.link({"src/AGENTS.md": "AGENTS.md"})
    assert "cannot read src/AGENTS.md" in why(repo, "AGENTS.md", "--from", "src")["reason"]


@pytest.mark.parametrize(("settings", "line"), [
    ("[tui]\nproject_doc_max_bytes = 65536", 2),
    ("project_root_markers = []", 1),
    ("\nnotify = 5", 2),
    ("project_doc_fallback_filenames = [\n'a.md',\n'docs/b.md']", 3),
])
def test_a_setting_that_does_nothing_is_found(repo, settings, line):
    repo.write({PROJECT: settings, USER: trust(repo)})
    assert list(findings(repo)) == [("key-ignored", PROJECT, line)]


@pytest.mark.parametrize("name", ["agents.md", "AGENT.md", ".codex/AGENTS.md"])
def test_a_misnamed_file_is_found_until_another_loads(repo, name):
    repo.write({name: "Text."})
    assert list(findings(repo)) == [("file-misnamed", name, 1)]
    repo.write({"AGENTS.override.md": "Text."})
    assert findings(repo) == {}


def test_a_misnamed_link_to_a_secret_is_not_advised_to_load(repo):
    repo.write({".env": SECRET})
    repo.link({"agents.md": ".env"})
    assert findings(repo) == {}


def test_nested_files_get_the_checks_of_text_and_links(repo):
    repo.write({"a/AGENTS.md": "Safe\u202etext", "b/AGENTS.md": "Text.".encode("utf-16"), ".env": SECRET})
    repo.link({"c/AGENTS.md": "../.env"})
    assert sorted(findings(repo)) == [("file-encoding", "b/AGENTS.md", 1), ("secret-loaded", "c/AGENTS.md", 1),
                                      ("text-hidden", "a/AGENTS.md", 1)]


@pytest.mark.parametrize("settings", [f'project_doc_max_bytes = "{SECRET}"', f"{SECRET} = {SECRET}",
                                      f'[projects."{SECRET}"]\ntrust_level = "{SECRET}"', f'profile = "{SECRET}"'])
@pytest.mark.parametrize("command", [("show", "a.c"), ("budget",), ("check",), ("why", "a.c", "AGENTS.md")])
def test_a_refusal_is_one_line_that_quotes_nothing(repo, settings, command):
    repo.write({USER: settings, "AGENTS.md": "Text."})
    done = repo.run(*command, *CODEX, status=2)
    assert re.fullmatch(rf"ctxfs: Codex would not start: {USER}:\d: .*\n", done.stderr)
    assert SECRET not in done.stderr and not done.stdout


@pytest.mark.parametrize(("files", "links"), [
    ({".env": SECRET}, {"AGENTS.md": ".env"}),
    ({"~/notes.txt": SECRET}, {"AGENTS.md": "../notes.txt"}),
    ({".env": SECRET, PROJECT: "project_doc_fallback_filenames = ['.env']"}, {}),
    ({"~/.codex/auth.json": SECRET}, {"~/.codex/AGENTS.md": "auth.json"}),
])
def test_a_secret_is_counted_but_withheld(repo, files, links):
    repo.write(files | {USER: trust(repo), "a.c": ""})
    repo.link(links)
    assert repo.show("a.c", *CODEX)["tokens"]["total"] > 0
    for command in (("show", "a.c"), ("show", "--json", "a.c"), ("grep", "hunter"), ("check",)):
        assert SECRET not in repo.run(*command, *CODEX, status=None).stdout
    assert {code for code, _, _ in findings(repo)} & {"secret-loaded", "link-outside"}
    assert SECRET in repo.run("show", "a.c", *CODEX, "--reveal").stdout


def test_a_name_that_the_project_chooses_does_not_reveal_a_file_above_it(repo):
    repo.write({USER: "project_root_markers = ['.top']\n" + trust(repo), "~/.top": "", "~/notes.txt": SECRET,
                PROJECT: "project_doc_fallback_filenames = ['notes.txt']"})
    assert repo.layers("a.c", *CODEX) == ["~/notes.txt"]
    assert SECRET not in repo.run("show", "a.c", *CODEX).stdout


@pytest.mark.parametrize("name", ["~/.codex/auth.json", USER, ".codex-home/auth.json"])
def test_the_files_of_codex_are_secrets_for_claude_code_too(repo, name):
    repo.write({name: SECRET, "~/.claude/CLAUDE.md": f"@{repo / name}"})
    assert len(repo.layers("a.c")) == 2
    assert SECRET not in repo.run("show", "a.c").stdout


def test_project_only_assumes_trust_and_reads_nothing_of_the_user(repo):
    repo.write({USER: "not toml", "~/.codex/AGENTS.md": "Mine.", "AGENTS.override.md": "Mine too.",
                ".gitignore": "AGENTS.override.md", "CLAUDE.md": "Ours.", "src/AGENTS.md": "Source.",
                PROJECT: "project_doc_fallback_filenames = ['CLAUDE.md']"})
    repo.env["CODEX_HOME"] = "/no/such/folder"
    assert repo.layers("a.c", *CODEX, "--project-only", "--from", "src") == ["CLAUDE.md", "src/AGENTS.md"]
    assert findings(repo, "--project-only") == {}


@pytest.mark.parametrize("words", [(), ("--project-only",)])
def test_diff_and_log_follow_the_settings_of_each_commit(repo, words):
    repo.write({USER: trust(repo), "CLAUDE.md": "Text.", "src/a.c": ""})
    repo.commit()
    repo.write({PROJECT: "project_doc_fallback_filenames = ['CLAUDE.md']"})
    repo.commit()
    assert "CLAUDE.md" in repo.run("diff", "HEAD~1", *CODEX, "--from", "src", *words, status=None).stdout
    (entry,) = repo.json_lines("log", *CODEX, "--from", "src", *words)
    assert entry["commit"] == repo.git("rev-parse", "HEAD").strip()


def test_input_past_a_limit_is_reported(repo):
    repo.write({PROJECT: "\n" * (2**20 + 1), USER: trust(repo), "AGENTS.md": "Text."})
    assert [one["code"] for one in repo.show("a.c", *CODEX)["skipped"]] == ["over-limit"]
    assert list(findings(repo)) == [("file-unreadable", PROJECT, 1)]
