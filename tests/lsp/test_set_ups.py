"""The set-ups of docs/language-server.md, in real Neovim and Emacs. NVIM names another Neovim to try."""

import json
import os
import shutil
from pathlib import Path

import pytest
from recipes.manual import block
from support import scoped

NVIM = os.environ.get("NVIM", "nvim")
RULE = ".claude/rules/a.md"
SETTINGS = ".claude/settings.json"

# Each script types a mistake, has it fixed, and prints what it has seen. The test's timeout bounds the waiting.
IN_NEOVIM = """
local seen = {}
local function await(get)
  local value
  while not vim.wait(1000, function() value = get() return value end, 10) do end
  return value
end
local function first_mark()
  local mark = await(function() return vim.diagnostic.get(0)[1] end)
  return { mark.code, vim.fn.getline(mark.lnum + 1):sub(mark.col + 1, mark.end_col) }
end
local function has_lens(title)
  local lenses = vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or vim.api.nvim_get_current_buf())
  return vim.inspect(lenses):find('"' .. title .. '"', 1, true)
end

function Try()
  vim.cmd("edit CLAUDE.md")
  vim.fn.setline(1, "é😀 @docs/STYLE.md")
  seen.mark = first_mark()
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  await(function() return #vim.diagnostic.get(0) == 0 end)
  seen.fixed = vim.fn.getline(1)

  vim.cmd("normal! $")
  vim.lsp.buf.hover()
  local window = await(function() return vim.api.nvim_list_wins()[2] end)
  seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, 1, false)[1]
  vim.lsp.buf.definition()
  await(function() return vim.fn.expand("%:t") == "style.md" end)

  vim.cmd("edit .claude/settings.json")
  seen.setting = first_mark()

  vim.cmd("edit .claude/rules/a.md")
  await(function() return has_lens("1 file") end)
  vim.fn.writefile({}, "b.c")
  await(function() return has_lens("2 files") end)

  local clients = vim.tbl_values((vim.lsp.get_clients or vim.lsp.get_active_clients)())
  seen.servers = #clients
  if vim.fn.has("nvim-0.11") == 1 then clients[1]:stop() else clients[1].stop() end
  await(function() return not vim.lsp.get_client_by_id(clients[1].id) end)
  io.stdout:write(vim.json.encode(seen))
  vim.cmd("qall!")
end
"""

IN_EMACS = """
(defun await (get)
  (let (value)
    (while (not (setq value (funcall get)))
      (accept-process-output nil 0.02))
    value))

;; Batch mode has no command loop, and is never idle.
(defun visit (name)
  (find-file (expand-file-name name (getenv "REPO")))
  (run-hooks 'post-command-hook)
  (await #'eglot-managed-p))
(defun marks ()
  (eglot--signal-textDocument/didChange)
  (flymake-start)
  (flymake-diagnostics))
(defun first-mark ()
  (let ((mark (car (await #'marks))))
    (buffer-substring-no-properties (flymake-diagnostic-beg mark) (flymake-diagnostic-end mark))))

(setq eglot-sync-connect t eglot-connect-timeout 60 jsonrpc-default-request-timeout 60
      eglot-confirm-server-initiated-edits nil create-lockfiles nil)
(let (mark fixed hover definition setting)
  (visit "CLAUDE.md")
  (insert "é😀 @docs/STYLE.md")
  (setq mark (first-mark))
  (let ((last-nonmenu-event t) (completing-read-function (lambda (_ choices &rest _) (caar choices))))
    (eglot-code-actions (point-min) (point-max) nil t))
  (await (lambda () (not (marks))))
  (setq fixed (buffer-substring-no-properties (point-min) (point-max)))

  (goto-char (- (point-max) 2))
  (switch-to-buffer (current-buffer))
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover (substring-no-properties text))))
  (await (lambda () hover))
  (xref-find-definitions "import")
  (setq definition (buffer-name))

  (visit ".claude/settings.json")
  (setq setting (first-mark))
  (eglot-shutdown (eglot-current-server) nil 60)
  (princ (json-encode (vector mark fixed (car (split-string hover "\\n")) definition setting))))
"""


@pytest.fixture
def hover(repo):
    """Lays out the files, and gives the first line of the hover."""
    repo.write({"CLAUDE.md": "@docs/style.md", "docs/style.md": "Style.\n", RULE: scoped("*.c"), "a.c": "",
                SETTINGS: {"claudeMdExcludes": ["a/CLAUDE.md"]}})
    tokens = repo.show("a.c")["layers"][1]["tokens"]
    repo.write({"CLAUDE.md": ""})
    repo.commit()
    return f"docs/style.md: {tokens} tokens"


def test_neovim(repo, need, hover):
    need(shutil.which(NVIM), "nvim")
    repo.write({"~/init.lua": block("Neovim", "language-server.md") + IN_NEOVIM})
    done = repo.call(NVIM, "--headless", "-n", "-i", "NONE", "-u", repo / "~/init.lua", "-c", "lua Try()")
    assert json.loads(done.stdout) == {
        "mark": ["import-missing", "@docs/STYLE.md"], "fixed": "é😀 @docs/style.md", "hover": hover,
        "setting": ["exclude-dead", '"a/CLAUDE.md"'], "servers": 1}
    assert "Error" not in done.stderr and "deprecated" not in done.stderr


def test_eglot(repo, need, hover):
    need(shutil.which("emacs") and list(Path("/usr/share/emacs/site-lisp/elpa").glob("eglot-*")), "elpa-eglot")
    start = ";; -*- lexical-binding: t -*-\n(setq native-comp-deferred-compilation nil)\n(package-initialize)\n"
    repo.write({"~/init.el": start + block("Eglot", "language-server.md") + IN_EMACS})
    repo.env["REPO"] = str(repo.path)
    done = repo.call("emacs", "--batch", "--load", repo / "~/init.el")
    assert json.loads(done.stdout) == ["@docs/STYLE.md", "é😀 @docs/style.md", hover, "style.md", '"a/CLAUDE.md"']
