"""Headless Chromium, and the budget page as a user meets it there."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage"]

# Takes the names of colours in the style sheet, and gives the share of the canvas that each has.
COUNT_COLOURS = """
    const canvas = document.querySelector("canvas");
    const bytes = new DataView(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    return arguments[0].map((name) => {
        const colour = parseInt(getComputedStyle(canvas).getPropertyValue(`--${name}`).trim().slice(1), 16);
        let count = 0;
        for (let at = 0; at < bytes.byteLength; at += 4) count += bytes.getUint32(at) >>> 8 === colour;
        return count / (canvas.width * canvas.height);
    });
"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):  # As root it does not start without.
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def open(self, file, width=1000, height=600, scheme="light"):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.prefer(scheme)
        self.driver.get(file.as_uri())

    def prefer(self, scheme):
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def errors(self):
        """What went to the console since the last call: exceptions, and all that the page's policy refused."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """The text of each element that matches and is shown."""
        return self.run("""return Array.from(document.querySelectorAll(arguments[0]))
            .filter((each) => each.checkVisibility()).map((each) => each.textContent)""", selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def rows(self, panel):
        """The name, the tokens and any note of each row."""
        return self.run("""return Array.from(document.querySelectorAll(`${arguments[0]} .row`),
            (row) => Array.from(row.children, (cell) => cell.textContent.replace(/ tokens$/, "")).slice(1))""", panel)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def click_picture(self, right, down):
        """Clicks at these shares of the picture's width and height."""
        canvas = self.find("canvas")
        box = canvas.rect
        ActionChains(self.driver, duration=0).move_to_element_with_offset(
            canvas, int((right - 0.5) * box["width"]), int((down - 0.5) * box["height"])).click().perform()

    def wait_for_paint(self):
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def painted(self, *colours):
        """The share of the picture in each of these colours of the style sheet."""
        self.wait_for_paint()
        return self.run(COUNT_COLOURS, colours)
