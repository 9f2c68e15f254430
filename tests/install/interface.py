"""The commands and options that --help lists."""

import functools
import re
import subprocess

from support import CTXFS


def help_text(*words):
    return subprocess.run([CTXFS, *words, "--help"], capture_output=True, text=True, check=True).stdout


def options_in(text):
    """The options that start a line, alone or as "-f, --foreground"."""
    return {option for pair in re.findall(r"^ *(?:(-\w), )?(--[a-z-]+)", text, re.M) for option in pair if option}


@functools.cache
def interface():
    """Each command's options."""
    commands = {name: options_in(help_text(name)) for name in re.findall(r"^  ([a-z]+) ", help_text(), re.M)}
    assert {"-f", "--foreground", "--from"} <= commands["mount"], "--help has changed its layout"
    return commands
