import importlib.util
import shutil
import sys
from pathlib import Path

import pytest
from support import is_sanitized

sys.path.insert(0, str(Path(__file__).parent))


@pytest.fixture(scope="module")
def browser():
    """None if this machine cannot drive one."""
    if is_sanitized():
        pytest.skip("test_output.py shows the sanitizer all the code that makes a page")
    if not (shutil.which("chromium") and shutil.which("chromedriver") and importlib.util.find_spec("selenium")):
        yield None
        return
    from browser import Browser

    started = Browser()
    yield started
    started.driver.quit()


@pytest.fixture
def open_page(repo, browser, need):
    """open_page(WORD...) opens the page of `repo`. The test fails if the page then throws, or breaks its policy."""
    need(browser, "chromium, chromedriver and selenium")

    def open_page(*words, status=0, **window):
        file = repo.root / "budget.html"
        file.write_bytes(repo.run("budget", "--format", "html", *words, status=status, text=False, errors=None).stdout)
        browser.open(file, **window)
        return browser

    yield open_page
    assert browser.errors() == []
