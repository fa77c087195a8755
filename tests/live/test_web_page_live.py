"""The live page in a browser, from end to end."""

import signal

from selenium.webdriver import Keys

from broker import fob
from browser import BrowserTest
from page import BELL, DOWN, UP, Page
from rig import press

MARKUP = '<img src=x onerror="alert(1)">'


class LivePage(BrowserTest):
    def act_on(self, row_text: str, action: str) -> None:
        row = self.find("#heard-rows tr", row_text)
        row.find_element("xpath", f".//button[.='{action}']").send_keys(Keys.ENTER)

    def save(self) -> None:
        self.click("dialog[open] .primary")
        self.wait(lambda: not self.shown("dialog[open]"))

    def test_pairing_by_press(self) -> None:
        self.three_buttons()
        self.rig.set_fake(speed=2)
        page = self.serve("--events")
        self.open(page)
        self.find("#heard-rows tr.lit", "serial 91568")
        self.find("#heard-rows tr .chip.lit", DOWN)
        self.find("#heard-rows .chip", UP)
        self.assertEqual(len(self.shown("#heard-rows tr")), 2)
        # The noise is a running estimate, which depends on when the page looks.
        self.assertRegex(self.find("#radio", "dBFS").text,
                         r"(?s)433.920 MHz.*auto.*−(3[89]|4[0-2]) dBFS.*none")
        # At -60 and 30 kHz, in a plot that starts 42 pixels in.
        self.wait(lambda: {round(each * 3) for each in self.bright_columns("#waterfall")} == {1, 2})

        self.driver.execute_script("getSelection().selectAllChildren(arguments[0])",
                                   self.find("#heard-rows .who .quiet", "serial 91568"))
        presses = sum(map(int, self.texts("#heard-rows .presses")))
        self.wait(lambda: sum(map(int, self.texts("#heard-rows .presses"))) > presses + 2)
        self.assertEqual(self.driver.execute_script("return String(getSelection())"),
                         "serial 91568")

        self.act_on("serial b38a5", "Name")
        self.press_keys(f"{MARKUP}\tone\ttwo{Keys.ENTER}")
        self.find("#heard-rows .chip", "two")
        self.assertIn(MARKUP, self.texts("#heard-rows strong"))
        self.assertEqual(self.shown("#heard img"), [])
        self.find("#live-bursts a", f"{MARKUP}: one")
        self.act_on(MARKUP, "Edit")
        self.type("#name-name", "Gate")
        self.save()
        page.run.wait_for(lambda: "Gate" in [each["remote"] for each in page.run.records], "Gate")

        self.act_on("serial 91568", "Name")
        self.click("[value=doorbell]")
        self.type("#name-name", "Front door")
        self.save()
        page.run.wait_for(lambda: any(each["event_type"] == "ring" for each in page.run.records),
                          "a ring")

        self.act_on("Gate", "Edit")
        self.click("#name-forget")
        self.driver.switch_to.alert.accept()
        self.find("#heard-rows .unnamed", UP)
        self.act_on("serial b38a5", "Name")
        self.click("[value=sensor]")
        self.type("#name-name", "Shed")
        self.save()
        self.find("#heard-rows tr", "sensor")
        self.find("#heard-rows .chip", "off")
        self.act_on("Shed", "Edit")
        self.click("#name-forget")
        self.driver.switch_to.alert.accept()

        self.find("#heard-rows .unnamed", UP)
        self.act_on("serial b38a5", "Ignore")
        self.save()
        self.wait(lambda: not self.shown("#heard-rows tr", "b38a5"))
        self.click("#ignored-count", "1 match")
        self.click("#ignored-list button")
        self.find("#heard-rows tr", "b38a5")

    def test_a_remote_that_no_match_can_tell_gets_no_offer(self) -> None:
        (self.rig.folder / "hopper.yaml").write_text(
            "version: 1\nname: hopper\nrolling: true\ncoding: pwm\nunit_us: 350\nlength: 30\n"
            "stop: zero\nsymbols: [[pulse 1, gap 3], [pulse 3, gap 1]]\npause: 11..72\n"
            "fields: {encrypted: 0-29}\n")
        self.rig.generate(*press(0.3, nbits=30), seconds=1, rate=self.RATE)
        self.open(self.serve("--makes", "hopper.yaml"))
        self.assertRegex(self.find("#heard-rows tr", "hopper").text, "cannot be named.*no serial")
        self.assertEqual(self.texts("#heard-rows button"), ["Ignore"])

    def test_tuning_an_unplugged_radio_and_a_restart(self) -> None:
        self.rig.generate(seconds=1, rate=self.RATE)
        self.rig.generate(*fob(0.3, BELL, level_dbfs=6), seconds=1, rate=self.RATE,
                          name="capture-315.cu8")
        self.rig.environment["FOBRX_WEB_PASSWORD"] = "secret"
        page = self.serve()
        self.open(page, login="any:secret@")
        self.find("#live-empty", "Press a button")
        self.find("#heard-empty")
        self.click("#tune-open")
        self.type("#tune-freq", f"5000{Keys.ENTER}")
        self.find("#tune-status.failed", "MHz")
        self.expect_in_console("409")
        self.type("#tune-freq", "315,0 MHz")
        self.type("#tune-gain", "20")
        self.save()
        self.find("#radio-freq", "315.000 MHz")
        self.find("#radio-gain", "19.7 dB")
        self.find("#radio-clipping.failed", "%")

        page.run.stop(signal.SIGKILL)
        self.find("#trouble", "connection to fobrx is lost")
        self.rig.set_fake(fault="unplug", fault_at=2 * self.RATE)
        Page(self.rig.listen("-s", str(self.RATE), "--web", str(page.port)))
        self.find("#trouble", "Waiting for the radio")
        self.find("#heard-empty")
        self.expect_in_console("net::ERR_")
        (self.rig.folder / "unplugged").unlink()
        self.wait(lambda: not self.shown("#trouble"))

    def test_a_played_recording_on_a_phone_in_the_dark(self) -> None:
        self.rig.generate(*fob(0.2, UP), "other", "kind=noise-band", "start_s=0.7", seconds=1.2,
                          rate=self.RATE)
        self.open(self.serve("-d", "file:capture.cu8,loop"), width=360, scheme="dark")
        self.find("#heard-rows tr.lit", UP)
        self.assertEqual(self.find("body").value_of_css_property("background-color"),
                         "rgba(14, 18, 24, 1)")
        self.find("#live-bursts .undecoded", "noise").send_keys(Keys.ENTER)
        self.find("#burst-records", "No bits: it is noise")
        self.click("#burst-back")
        self.assert_fits_the_screen()
        self.find("#live-bursts a", UP).send_keys(Keys.ENTER)
        self.find("#burst-records .field", "serial b38a5")
        self.assert_fits_the_screen()
        self.click("#tab-recordings")
        self.find("#pasted")
        self.assert_fits_the_screen()
