"""A mount for Codex follows its files and its settings."""

import json
import shutil

import pytest

USER = "~/.codex/config.toml"
PROJECT = ".codex/config.toml"


@pytest.mark.parametrize("watches", [(), ("--max-watches", "0")], ids=["watched", "unwatched"])
def test_each_change_shows_in_the_next_read(repo, mount, watches):
    repo.write({"src/a.c": ""})
    options = ("--client", "codex", "--managed-dir", repo / "~/etc")
    file = mount(*options, *watches) / "src/a.c.context.json"
    trusted = f'[projects."{repo.path}"]\ntrust_level = "trusted"\n'

    def after(files):
        repo.write(files)
        answer = json.loads(file.read_text())
        assert answer == repo.show("src/a.c", *options)
        return [layer["content"] for layer in answer["layers"]]

    assert after({"CLAUDE.md": "Claude", "~/AGENTS.md": "Above"}) == []
    assert after({"~/.codex/AGENTS.md": "User"}) == ["User"]
    assert after({PROJECT: "project_doc_fallback_filenames = ['CLAUDE.md']"}) == ["User"]
    assert after({USER: trusted}) == ["User", "Claude"]
    assert after({"AGENTS.md": "Project", "src/AGENTS.md": "Nested"}) == ["User", "Project"]
    assert after({"~/etc/config.toml": "project_doc_max_bytes = 4"}) == ["User", "Proj"]
    assert after({PROJECT: "project_doc_max_bytes = 9"}) == ["User", "Project"]
    assert after({USER: "project_root_markers = ['.top']\n" + trusted}) == ["User", "Project"]
    assert after({"~/.top": ""}) == ["User", "Above", "Proj"]
    assert after({"AGENTS.override.md": "", "~/.codex/AGENTS.override.md": "Mine"}) == ["Mine", "Above"]
    assert after({USER: trusted.replace('"trusted', '"untrusted')}) == ["Mine"]
    shutil.rmtree(repo / "~/.codex")
    (repo / "AGENTS.override.md").unlink()
    assert after({}) == ["Proj"]


def test_settings_that_break_and_are_mended(repo, mount):
    repo.write({"a.c": "", "AGENTS.md": "Project text"})
    file = mount("--client", "codex") / "a.c.context"
    assert "Project text" in file.read_text()
    repo.write({USER: "key = private-value"})
    report = " ".join(file.read_text().split())
    assert f"Codex would not start: {USER}:1" in report
    assert "Project text" not in report and "private-value" not in report
    repo.write({USER: ""})
    assert "Project text" in file.read_text()
