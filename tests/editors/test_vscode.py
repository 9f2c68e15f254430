"""The VS Code recipe of docs/editors.md names what a mount really has. VS Code itself is not run."""

import json
from pathlib import Path

from recipes.manual import block


def test_the_settings_name_the_link(repo, fuse):
    settings = json.loads(block("Settings"))
    with repo.mounted() as link:
        assert [repo / name for name in [*settings["files.watcherInclude"], *settings["search.exclude"]]] == [link] * 2


def test_the_task_opens_the_context_without_a_shell(repo, fuse):
    repo.write({"CLAUDE.md": "Everywhere.\n", "db/a b.sql": ""})
    (task,) = json.loads(block("Task"))["tasks"]
    assert task["type"] == "process"
    file = task["args"][-1].replace("${workspaceFolder}", str(repo.path)).replace("${relativeFile}", "db/a b.sql")
    with repo.mounted():
        assert Path(file).read_text() == repo.run("show", "db/a b.sql").stdout
