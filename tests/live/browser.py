"""Headless Chromium, for the tests of the page."""

import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service

from page import Page, PageTest
from rig import wait_until

Element = Any

# With these it asks nothing of any other host.
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()


class BrowserTest(PageTest):
    """One browser serves all the tests of a class. An error in its console fails the test."""

    driver: Any
    downloads: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory(prefix="fobrx-downloads-")
        cls.addClassCleanup(folder.cleanup)
        cls.downloads = Path(folder.name)
        options = webdriver.ChromeOptions()
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        service = Service(shutil.which("chromedriver"))
        cls.driver = webdriver.Chrome(service=service, options=options)
        cls.addClassCleanup(cls.driver.quit)
        cls.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                   {"behavior": "allow", "downloadPath": folder.name})

    def tearDown(self) -> None:
        errors = self.console()
        self.driver.get("about:blank")
        self.console()
        self.assertEqual(errors, [])

    def console(self) -> list[str]:
        """What has come since the last call."""
        return [each["message"] for each in self.driver.get_log("browser")]

    def expect_in_console(self, pattern: str) -> None:
        """Chromium logs each refusal and each broken connection, whatever the page does."""
        for line in self.console():
            self.assertRegex(line, f"Failed to load resource: .*({pattern})")

    def open(self, page: Page, width: int = 1280, scheme: str = "light", login: str = "") -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 1100, "deviceScaleFactor": 1, "mobile": width < 500})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.driver.get(page.url.replace("//", f"//{login}"))

    def shown(self, selector: str, text: str = "") -> list[Element]:
        """The elements that can be seen just now, and hold the text."""
        return list(self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility() && each.innerText.includes(arguments[1]))",
            selector, text))

    def find(self, selector: str, text: str = "") -> Element:
        """Waits for one."""
        found: list[Element] = []

        def look() -> bool:
            found.extend(self.shown(selector, text))
            return bool(found)
        wait_until(look, f"{selector} {text}")
        return found[0]

    def texts(self, selector: str) -> list[str]:
        """Read in one step, since the page may redraw an element between two."""
        return list(self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter((each) => each.checkVisibility()).map((each) => each.innerText)", selector))

    def click(self, selector: str, text: str = "") -> None:
        """Tries again if the page has redrawn it in between."""
        try:
            self.find(selector, text).click()
        except StaleElementReferenceException:
            self.click(selector, text)

    def type(self, selector: str, text: str) -> None:
        field = self.find(selector)
        field.clear()
        field.send_keys(text)

    def press_keys(self, keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def wait(self, condition: Callable[[], object]) -> None:
        wait_until(condition, "the page")

    def downloaded(self, pattern: str) -> Path:
        self.wait(lambda: any(path.stat().st_size for path in self.downloads.glob(pattern)))
        return next(self.downloads.glob(pattern))

    def bright_columns(self, selector: str) -> list[float]:
        """Where a canvas has the warm colours of a signal, as shares of its width."""
        return list(self.driver.execute_script("""
            const canvas = document.querySelector(arguments[0]);
            const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
            const columns = new Set();
            for (let at = 0; at < data.length; at += 4) {
              if (data[at + 3] === 255 && data[at + 1] > 160 && data[at + 1] > data[at] + 30 &&
                  data[at + 1] > data[at + 2] + 5) {
                columns.add(at / 4 % canvas.width / canvas.width);
              }
            }
            return [...columns].sort();""", selector))

    def assert_fits_the_screen(self) -> None:
        self.assertLessEqual(*self.driver.execute_script(
            "return [document.documentElement.scrollWidth, screen.width]"))
