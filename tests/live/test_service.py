"""The unit's own command line, with what systemd would put in its environment."""

import configparser
from pathlib import Path

from rig import LiveTest, Run

UNIT = Path(__file__).resolve().parents[2] / "packaging/fobrx.service.in"


class Service(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(UNIT)
        self.unit = unit["Service"]
        folder = self.rig.folder / self.unit["ConfigurationDirectory"]
        folder.mkdir()
        self.config = folder / "config.yaml"
        self.rig.environment |= {"FOBRX_CONFIG": "", "CONFIGURATION_DIRECTORY": str(folder)}
        self.bits = self.one_press()[0]["bits"]

    def start(self) -> Run:
        return self.rig.fobrx(*self.unit["ExecStart"].split()[1:], "-F", "json", "-T", "1")

    def test_it_runs_without_a_configuration_and_reads_one_that_is_there(self) -> None:
        run = self.start()
        self.assertEqual((run.status, [each["bits"] for each in run.records]), (0, [self.bits]))
        self.config.write_text("events: true")
        run = self.start()
        self.assertEqual((run.status, run.records[0]["event_type"]), (0, "press"))

    def assert_is_not_restarted(self, phrase: str) -> None:
        self.assert_fails(self.start(), int(self.unit["RestartPreventExitStatus"]), phrase)

    def test_a_configuration_that_cannot_be_read_is_not_passed_over(self) -> None:
        self.config.symlink_to("absent")
        self.assert_is_not_restarted("cannot read the configuration")

    def test_a_path_that_cannot_be_written_does_not_restart_it_for_ever(self) -> None:
        (self.config.parent / "taken.sigmf-data").touch()
        for line, phrase in (("log: absent/heard", "cannot write to"),
                             ("save: config.yaml/bursts", "cannot save bursts"),
                             ("record: taken", "already exists")):
            self.config.write_text(line)
            self.assert_is_not_restarted(phrase)

    def test_the_folder_of_another_service_is_not_taken_for_its_own(self) -> None:
        self.config.write_text("another: program")
        other = self.config.parent.rename(self.rig.folder / "other")
        self.config.parent.mkdir()
        self.config.write_text("events: true")
        self.rig.environment |= {"CONFIGURATION_DIRECTORY": str(other),
                                 "XDG_CONFIG_HOME": str(self.rig.folder)}
        run = self.start()
        self.assertEqual((run.status, run.records[0]["event_type"]), (0, "press"))
