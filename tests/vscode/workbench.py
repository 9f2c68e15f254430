"""A real VS Code with the extension, and what a user does and sees there."""

import contextlib
import os
import re
import subprocess
import time
from pathlib import Path

from page.browser import Browser
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

PATIENCE_S = 180
RETRY_S = 30

PANE = ".monaco-editor[data-uri^='ctxfs:']"
EDITOR = ".editor-group-container.active .monaco-editor[data-uri]"
TOKENS = "[id='ctxfs.ctxfs.tokens']"

# These keep VS Code from acting by itself. None is about the extension.
SETTINGS = {
    "chat.disableAIFeatures": True, "editor.cursorBlinking": "solid", "editor.editContext": False,
    "editor.quickSuggestions": {"other": "off"}, "extensions.ignoreRecommendations": True, "files.autoSave": "off",
    "git.enabled": False, "security.workspace.trust.startupPrompt": "never", "workbench.editor.enablePreview": False,
    "workbench.quickOpen.closeOnFocusLost": False, "workbench.reduceMotion": "on", "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
}

# An editor's lines are not in order in the page, and their spaces are U+00A0.
READ_LINES = """
    return Array.from(document.querySelectorAll(`${arguments[0]} .view-line`))
        .sort((one, other) => one.offsetTop - other.offsetTop)
        .map((line) => line.textContent.replaceAll("\\u00a0", " "));
"""

# The middle of the first piece of a link that has this text.
FIND_LINK = """
    const link = Array.from(document.querySelectorAll(`${arguments[0]} :is(.detected-link, .detected-link-active)`))
        .filter((each) => each.textContent.replaceAll("\\u00a0", " ") === arguments[1])
        .map((each) => each.getBoundingClientRect()).sort((one, other) => one.y - other.y)[0];
    return link && [Math.round(link.x + link.width / 2), Math.round(link.y + link.height / 2)];
"""


def wait_for(read, is_right, what, act=None):
    """Waits until `is_right(read())`. Does `act` first, and again if VS Code was not ready for it."""
    deadline = time.monotonic() + PATIENCE_S
    next_try = 0
    while True:
        if act and time.monotonic() > next_try:
            with contextlib.suppress(NoSuchElementException, StaleElementReferenceException):
                act()
            next_try = time.monotonic() + RETRY_S
        if is_right(seen := read()):
            return seen
        assert time.monotonic() < deadline, f"gave up waiting for {what}; last saw {seen!r}"
        time.sleep(0.2)


@contextlib.contextmanager
def code_server(repo, is_trusted):
    """Gives the address of a VS Code whose home is that of `repo`."""
    prefix = Path(os.environ["CODE_SERVER"])
    command = [prefix / "bin/node", prefix / "share/code-server/out/node/entry.js",
               "--user-data-dir", repo / "~/data", "--extensions-dir", repo / "~/extensions"]
    options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check",
               "--disable-proxy", *["--disable-workspace-trust"] * is_trusted]
    # Extensions get the PATH of a login shell.
    repo.write({"~/data/User/settings.json": SETTINGS, "~/.profile": f"export PATH='{repo.env['PATH']}'\n"})
    environment = repo.env | {"EXTENSIONS_GALLERY": "{}", "SHELL": "/bin/sh", "TMPDIR": str(repo.root)}
    subprocess.run([*command, "--install-extension", os.environ["CTXFS_VSIX"]], env=environment, check=True)

    # The shell is the first process of its namespace. When its input ends, the kernel ends and reaps all the others.
    # It tries again, because code-server gives up if its start takes ten seconds.
    script = 'until "$@" >>log 2>&1; do :; done & read _'
    sandbox = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", script, "sh"]
    repo.write({"~/log": ""})
    with subprocess.Popen([*sandbox, *command, *options], cwd=repo.home, env=environment, stdin=subprocess.PIPE):
        address = re.compile(r"listening on (http://127\.0\.0\.1:\d+/)")
        yield address.search(wait_for((repo / "~/log").read_text, address.search, "code-server"))[1]


class Workbench(Browser):
    def load(self, address):
        self.driver.set_script_timeout(PATIENCE_S)
        self.resize(1400)
        self.driver.get(address)
        wait_for(lambda: self.texts(".explorer-folders-view .monaco-list-row"), bool, "the explorer")

    def resize(self, width):
        self.driver.set_window_size(width, 1100)

    def photograph(self, name):
        self.wait_for_paint()
        self.driver.save_screenshot(f"{os.environ['SCREENSHOTS']}/{name}.png")

    def control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def control_click(self, place):
        ActionChains(self.driver).key_down(Keys.CONTROL).perform()
        mouse = ActionChains(self.driver, duration=0)
        mouse.w3c_actions.pointer_action.move_to_location(*place).click()
        mouse.perform()
        ActionChains(self.driver).key_up(Keys.CONTROL).perform()

    def expect(self, selector, text):
        """Waits until something that matches `selector` shows `text`."""
        wait_for(lambda: self.texts(selector), lambda seen: any(text in each.replace("\xa0", " ") for each in seen),
                 f"{text!r} in {selector}")

    def choose(self, typed, label):
        """Types into the quick input, and takes its first row once that has `label`."""

        def open_input():
            self.press(Keys.ESCAPE)  # Into an open one, Ctrl+P would choose a row.
            self.control("p")

        def type_again():
            wait_for(lambda: self.run("return !!document.activeElement.closest('.quick-input-box')"), bool,
                     "the quick input", act=open_input)
            self.press(typed)

        wait_for(lambda: self.texts(".quick-input-list .focused .label-name"), lambda seen: seen == [label],
                 label, act=type_again)
        self.press(Keys.ENTER)

    def focused_file(self):
        """The path of the editor that has the keyboard."""
        return self.run("""const uri = document.activeElement.closest(".monaco-editor")?.dataset.uri;
                           return uri && decodeURIComponent(new URL(uri).pathname)""")

    def await_file(self, file, act=None):
        wait_for(self.focused_file, lambda seen: seen == str(file), f"the focus in {file}", act)

    def open_file(self, file):
        self.await_file(file, act=lambda: self.choose(str(file), file.name))

    def tabs(self):
        """The names of the tabs in each group."""
        return self.run("""return Array.from(document.querySelectorAll(".editor-group-container"),
            (group) => Array.from(group.querySelectorAll(".tab .label-name"), (tab) => tab.textContent))""")

    def await_status(self, text):
        wait_for(lambda: self.text(TOKENS).strip(), lambda seen: seen == text, f"{text!r} in the status bar")

    def open_pane(self):
        """Clicks the status bar. The pane is ready once its group is locked and has given the focus back."""
        wait_for(lambda: self.texts(f".editor-group-container.locked:not(.active) {PANE}"), bool, "the pane",
                 act=lambda: self.find(f"{TOKENS} a").click())
        ActionChains(self.driver, duration=0).move_to_element(self.find(".titlebar-left")).perform()  # off the tooltip

    def pane(self):
        """The lines of the pane that are on the screen."""
        return self.run(READ_LINES, PANE)

    def follow_link(self, text, file):
        def find_link():
            return self.run(FIND_LINK, PANE, text)

        def click():
            if place := find_link():
                self.control_click(place)

        wait_for(find_link, bool, f"the link {text}")
        self.await_file(file, act=click)
