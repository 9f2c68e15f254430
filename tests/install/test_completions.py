"""Presses the completion key in real bash, zsh and fish."""

import contextlib
import os
import pty
import shutil
import subprocess

import pytest
from install.interface import interface
from support import PROJECT, TIMEOUT_S

COMPLETIONS = PROJECT / "packaging/completions"

# Alt-* puts every match on the command line, and this ctxfs notes its arguments.
RECORDER = """ctxfs() { printf '%s\\t' "$@" >>~/typed; echo >>~/typed; }\n"""
BASHRC = f"source '{COMPLETIONS}/ctxfs.bash'\n"
ZSHRC = """
fpath=(~/functions $fpath)
autoload -U compinit && compinit -u -D
zle -C all-matches complete-word _generic
zstyle ':completion:all-matches::::' completer _all_matches _complete
zstyle ':completion:all-matches:*' insert true
bindkey -e '\\e*' all-matches
"""


def type_into(repo, command, lines):
    keyboard, terminal = pty.openpty()
    shell = subprocess.Popen(["timeout", "--foreground", "-s", "KILL", str(TIMEOUT_S), *command], cwd=repo.path,
                             env=repo.env | {"TERM": "vt100"}, stdin=terminal, stdout=terminal, stderr=terminal,
                             start_new_session=True)
    os.close(terminal)
    with open(keyboard, "r+b", buffering=0) as screen, contextlib.suppress(OSError):  # EIO as the shell ends
        screen.write("".join(f"{line}\x1b*\n" for line in lines).encode() + b"exit 0\n")
        while screen.read(4096):
            pass
    assert shell.wait() == 0
    typed = (repo / "~/typed").read_text().splitlines()
    return [set(words.split("\t")[line.count(" ") - 1:-1]) for line, words in zip(lines, typed, strict=True)]


def in_bash(repo, lines):
    repo.write({"~/.bashrc": RECORDER + BASHRC})
    return type_into(repo, ["bash", "-i"], lines)


def in_zsh(repo, lines):
    repo.write({"~/.zshrc": RECORDER + ZSHRC})
    repo.link({"~/functions/_ctxfs": COMPLETIONS / "ctxfs.zsh"})
    return type_into(repo, ["zsh", "-d", "-i"], lines)


def in_fish(repo, lines):
    script = "set fish_complete_path; source $argv[1]; for line in $argv[2..]; complete -C $line; echo END; end"
    answers = repo.call("fish", "--no-config", "-c", script, COMPLETIONS / "ctxfs.fish", *lines).stdout
    return [{match.split("\t")[0] for match in answer.splitlines()} for answer in answers.split("END\n")[:-1]]


@pytest.fixture(params=[in_bash, in_zsh, in_fish], ids=lambda driver: driver.__name__)
def complete(request, repo, need):
    """complete(lines) gives the matches for each unfinished command line."""
    shell = request.param.__name__.removeprefix("in_")
    need(shutil.which(shell), shell)

    def complete(lines):
        found = request.param(repo, list(lines))
        return {line: {match.rstrip("=/") for match in matches} for line, matches in zip(lines, found, strict=True)}

    return complete


def test_every_command_and_option_of_help_and_no_other(complete):
    expected = {f"ctxfs {command} -": options for command, options in interface().items()}
    expected["ctxfs --"] = {"--help", "--version"}
    found = complete([*expected, "ctxfs "])
    assert found.pop("ctxfs ") - expected["ctxfs --"] == set(interface())
    assert found == expected


def test_values_and_operands(repo, complete):
    repo.write({"src/a b.c": "", "setup.py": ""})
    repo.commit()
    expected = {
        "ctxfs show s": {"src", "setup.py"},
        "ctxfs show src/a": {"src/a b.c"},
        "ctxfs mount s": {"src"},
        "ctxfs show --from s": {"src"},
        "ctxfs show --plugin-dir s": {"src"},
        "ctxfs show --settings se": {"setup.py"},
        "ctxfs show --setting-sources ": {"user", "project", "local"},
        "ctxfs budget --format ": {"text", "json", "html"},
        "ctxfs budget --baseline se": {"setup.py"},
        "ctxfs mount --list ": {"all", "context"},
        "ctxfs check --format ": {"text", "json", "github", "sarif"},
        "ctxfs diff --format ": {"text", "json", "markdown"},
        "ctxfs show --model v": {"v3", "v4.7"},
        "ctxfs diff ": {"HEAD", "main"},
    }
    assert complete(expected) == expected


def test_value_after_an_equals_sign(complete):
    assert complete(["ctxfs show --agent=Ex"]) == {"ctxfs show --agent=Ex": {"--agent=Explore"}}


def test_a_branch_name_stays_text(repo, complete):
    repo.commit()
    repo.git("branch", "x$(>ran)")
    assert complete(["ctxfs diff x"]) == {"ctxfs diff x": {"x$(>ran)"}}
    assert not (repo / "ran").exists()
