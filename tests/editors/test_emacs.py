"""The Emacs recipe of docs/editors.md, in batch mode."""

import shutil

import pytest
from recipes.manual import block

# With polling off, only an event from the mount can bring the new text. The test's timeout bounds the loop.
FOLLOW = """
(setq auto-revert-avoid-polling t auto-revert-interval 0.1)
(find-file (getenv "FILE"))
(set-buffer (window-buffer (ctxfs-context)))
(with-temp-file (getenv "LAYER")
  (insert "Changed.\\n")
  (insert-file-contents (getenv "LAYER")))
(while (not (string-search "Changed." (buffer-string)))
  (read-event nil nil 0.05))
(princ (format "%s\\n" (list tab-width buffer-read-only (and auto-revert-notify-watch-descriptor t))))
(princ (buffer-string))
"""


@pytest.fixture
def emacs(repo, need):
    need(shutil.which("emacs"), "emacs")
    repo.write({"~/test.el": block("Emacs") + FOLLOW})

    def emacs(name, **options):
        repo.env |= {"FILE": str(repo / name), "LAYER": str(repo / "CLAUDE.md")}
        return repo.call("emacs", "--quick", "--batch", "--load", repo / "~/test.el", **options)

    return emacs


@pytest.mark.parametrize("name", ["main.c", "db/a $(b) *.sql"])
def test_it_shows_a_context_that_follows_edits_and_sets_nothing(repo, emacs, fuse, name):
    repo.write({"CLAUDE.md": "Local Variables:\ntab-width: 3\nEnd:\n", name: ""})
    with repo.mounted():
        state, context = emacs(name).stdout.split("\n", 1)
    assert state == "(8 t t)"
    assert context == repo.run("show", name).stdout


def test_it_says_what_is_missing(repo, emacs, fuse):
    assert "Run ctxfs mount first" in emacs("new.c", status=255).stderr
    with repo.mounted():
        assert "Save this file first" in emacs("new.c", status=255).stderr
