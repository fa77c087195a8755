"""The page on recordings in a browser: a burst in detail, comparing, and dropping files."""

import base64
import re

from selenium import webdriver
from selenium.webdriver import Keys

from broker import fob
from browser import BrowserTest
from page import DOWN, UP, timings
from rig import press

NAME = "<b>fan&_433.92M_250k.cu8"
PLOT_LEFT = 56


class RecordingsPage(BrowserTest):
    def click_at(self, selector: str, share: float, down_px: int = 0) -> None:
        """At a share of the plot's width, and so far below its middle."""
        canvas = self.find(selector)
        width = canvas.size["width"]
        across_px = round(PLOT_LEFT + share * (width - PLOT_LEFT) - width / 2)
        webdriver.ActionChains(self.driver, duration=0).move_to_element_with_offset(
            canvas, across_px, down_px).click().perform()

    def plotted_span_s(self) -> float:
        """Of the last plot that the page has asked for, once it has come."""
        self.find("#lanes[aria-busy=false]")
        url = self.driver.execute_script(
            "return performance.getEntriesByType('resource').findLast("
            "(each) => each.name.includes('api/plot')).name")
        (from_s, to_s), = re.findall(r"from=([\d.]+)&to=([\d.]+)", url)
        return float(to_s) - float(from_s)

    def measured_us(self) -> float:
        (value, unit), = re.findall(r"A to B: ([\d.]+) (ms|µs)", self.find("#cursor-readout").text)
        return float(value) * (1000 if unit == "ms" else 1)

    def test_a_burst_is_zoomed_measured_and_saved(self) -> None:
        sent = self.rig.generate(*fob(0.4, UP, offset_hz=0), seconds=1, rate=self.RATE, name=NAME)
        self.open(self.view(NAME))
        self.find("#recording-count", "1 burst")
        self.assertEqual((self.find("#recording-choice").text, self.shown("main b")), (NAME, []))
        self.wait(lambda: self.bright_columns("#overview"))
        self.click_at("#overview", 0.48, -9)
        self.find("#burst-title", f"ev1527 {UP}")
        self.assertEqual(self.texts(".field"),
                         [f"{sent[0]['bits'][:20]}\nserial b38a5", "0010\nbutton 2"])

        self.find("#lanes").send_keys("0")
        self.assertAlmostEqual(self.plotted_span_s(), 1, delta=1e-6)
        self.click_at("#lanes", 0.4)
        self.click_at("#lanes", sent[0]["end_s"])
        self.assertAlmostEqual(self.measured_us(), 1e6 * (sent[0]["end_s"] - 0.4), delta=2000)
        self.press_keys("+" * 20)
        self.assertAlmostEqual(self.plotted_span_s() * self.RATE, 12, delta=0.01)
        self.press_keys(f"a{Keys.RIGHT * 5}b")
        self.assertEqual(self.measured_us(), 6e6 / self.RATE)
        webdriver.ActionChains(self.driver).scroll_from_origin(
            webdriver.common.actions.wheel_input.ScrollOrigin.from_element(self.find("#lanes")),
            0, 600).perform()
        self.wait(lambda: self.plotted_span_s() * self.RATE > 50)

        self.driver.execute_cdp_cmd("Browser.grantPermissions", {
            "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]})
        self.click("#burst-records button", "Copy bits")
        self.find("#toast", "Copied 24 bits")
        self.assertEqual(self.driver.execute_script("return navigator.clipboard.readText()"),
                         sent[0]["bits"])
        self.click("#download-sigmf")
        self.click("#download-pulses")
        self.downloaded("*.sigmf-data")
        for pattern in ("*.sigmf-meta", "*.ook"):
            saved = str(self.downloaded(pattern))
            self.assert_hears(self.rig.fobrx("decode", "-F", "json", saved), sent)
        self.find("#burst-coding").send_keys("nrz")
        self.find("#burst-records", "ook nrz")

    def test_presses_are_compared_and_learnt(self) -> None:
        codes = {"up": "101100111000101001010010110001", "down": "101100111000101001010010110100"}
        words = [word for index, bits in enumerate([*codes.values()] * 2)
                 for word in press(0.2 + index, fob="ppm", bits=bits)]
        self.rig.generate(*words, seconds=4, rate=self.RATE, name=NAME)
        self.open(self.view(NAME))
        self.click("#tab-compare")
        self.find("#compare-empty", "Tick two or more")
        self.click("#tab-recordings")
        self.find("#recording-count", "4 bursts")
        for number in (2, 4, 3, 1):
            self.click(f"input.choose[value='1/{number}']")
        self.click("#tab-compare", "4")
        self.find("#comparisons h3", "4 presses of 30 bits")
        self.assertEqual("".join(self.texts("mark")), "0110" * 2)
        for field, label in zip(self.shown("input.label"), [*codes] * 2):
            field.send_keys(label)
        self.type("#learn-name", f"fan{Keys.ENTER}")
        self.click("#learn-download", "fan.yaml")
        draft = str(self.downloaded("fan.yaml"))
        run = self.rig.fobrx("decode", "-F", "json", "--makes", draft, NAME)
        self.assertEqual((run.status, [each["fields"]["action"] for each in run.records]),
                         (0, [*codes] * 2))

    def test_files_are_dropped_and_chosen_and_timings_pasted(self) -> None:
        self.rig.generate(*fob(0.1, UP), seconds=0.4, rate=self.RATE, name=NAME)
        self.open(self.view())
        self.find("#drop-limit", "256 MiB")
        self.driver.execute_script("""
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(arguments[0]), (each) => each.charCodeAt(0));
            dataTransfer.items.add(new File([bytes], 'a_250k.cu8'));
            document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));""",
                                   base64.b64encode((self.rig.folder / NAME).read_bytes()).decode())
        self.find("#recording-bursts a", UP)
        self.driver.execute_script("document.querySelector('#pasted').value = arguments[0]",
                                   timings(DOWN))
        self.click("#paste-form button")
        self.click("#recording-bursts a", DOWN)
        self.find("#burst-records .field", "button 8")
        self.assertEqual(self.shown("#download-sigmf"), [])
        self.click("#burst-back")
        picker = self.driver.find_element("id", "file-choice")
        picker.send_keys(str(self.rig.folder / NAME))
        self.find("#recording-facts", "433.920 MHz")
        with open(self.rig.folder / "huge.cu8", "wb") as huge:
            huge.truncate(2**28)
        picker.send_keys(str(self.rig.folder / "huge.cu8"))
        self.find("#drop-status.failed", "huge.cu8 is over 256 MiB")
        self.type("#pasted", "no timings here")
        self.click("#paste-form button")
        self.find("#drop-status.failed", "pasted at")
        self.expect_in_console("422")
