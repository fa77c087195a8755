"""Names given on the page reach Home Assistant at once, and a rename keeps the entity."""

import home_assistant
from broker import Broker
from page import BELL, UP, Page, PageTest, ev1527
from rig import Record


class Entities(PageTest):
    def setUp(self) -> None:
        super().setUp()
        self.three_buttons()
        self.broker = Broker(self.rig)

    def entity(self, page: Page, device: str, name: str | None) -> Record:
        def announced() -> dict[tuple[str, str | None], Record]:
            return home_assistant.configs(self.broker.retained())
        page.run.wait_for(lambda: (device, name) in announced(), f"the entity of {device}")
        return announced()[device, name]

    def assert_same_entity(self, one: Record, other: Record) -> None:
        self.assertEqual((one["unique_id"], one["device"]["identifiers"]),
                         (other["unique_id"], other["device"]["identifiers"]))

    def test_a_doorbell(self) -> None:
        page = self.serve("--mqtt", self.broker.url)
        page.post("names", remote="Door", button="ring", match=ev1527(BELL),
                  **{"class": "doorbell"})
        first = self.entity(page, "Door", "ring")
        self.assertEqual(first["device_class"], "doorbell")
        page.post("names/rename", remote="Door", to="Porch")
        self.assert_same_entity(self.entity(page, "Porch", "ring"), first)
        page.post("names", remote="Front door", button="bell", match=ev1527(BELL))
        renamed = self.entity(page, "Front door", "bell")
        self.assert_same_entity(renamed, first)
        page.run.wait_for(lambda: "ring" in [each["event_type"] for each in self.broker.objects(
            renamed["state_topic"])], "a ring under the new name")
        self.assert_stops(page)

        page = self.serve("--mqtt", self.broker.url)
        page.run.wait_for(lambda: self.broker.texts("fobrx/radio")[-1] == "online", "the broker")
        self.assert_same_entity(self.entity(page, "Front door", "bell"), first)
        page.post("names/forget", remote="Front door")
        page.run.wait_for(lambda: {device for device, _ in home_assistant.configs(
            self.broker.retained())} == {"fobrx"}, "its removal")
        self.assert_stops(page)

    def test_a_sensor_keeps_its_state_too(self) -> None:
        self.rig.generate(seconds=1, rate=self.RATE, name="capture-868.cu8")
        page = self.serve("--mqtt", self.broker.url)
        page.post("names", sensor="Shed",
                  definition={"class": "door", "on": ev1527(UP), "off": ev1527("b38a51")})
        first = self.entity(page, "Shed", None)
        page.heard(UP, lambda each: each.get("state", {}).get("state") == "on")
        page.post("radio", freq_hz=868e6)  # where it is heard no more
        page.post("names/rename", sensor="Shed", to="Barn")
        renamed = self.entity(page, "Barn", None)
        self.assert_same_entity(renamed, first)
        page.run.wait_for(lambda: home_assistant.shown(renamed, self.broker.retained()) == "on",
                          "its state under the new name")
        self.assertNotIn(first["state_topic"], self.broker.retained())
        self.assert_stops(page)
