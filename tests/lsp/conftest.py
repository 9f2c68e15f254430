import pytest
from lsp.editor import Editor
from support import CTXFS


@pytest.fixture
def launch(repo):
    """launch(WORD...) gives an editor whose server is not initialized. It runs in the home, away from its folder."""
    editors = []

    def launch(*words, folder=repo.path, cwd=repo.home):
        editors.append(Editor([CTXFS, "lsp", *words], folder, cwd=cwd, env=repo.env))
        return editors[-1]

    yield launch
    statuses = [editor.end() for editor in editors]
    assert set(statuses) <= {0, 1}  # not a signal, nor a sanitizer's
