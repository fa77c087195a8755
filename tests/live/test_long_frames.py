"""Each command warns once of frames that pass the limit, and loses none of their bits."""

from rig import LiveTest, Run, press

WARNING = "longer than the limit of 8192 bits"


class LongFrames(LiveTest):
    def send(self, bit_count: int) -> list[str]:
        """Two frames, and the bits of each."""
        words = [word for start_s in (0.2, 2.4) for word in press(
            start_s, coding="manchester", nbits=bit_count, short_us=100, trailer_us=0, repeats=1)]
        return [each["bits"] for each in self.rig.generate(*words, seconds=4.6, rate=250_000)]

    def run_command(self, *arguments: str) -> Run:
        run = self.rig.listen(*arguments[1:]) if arguments[0] == "listen" else self.rig.fobrx(
            *arguments, "-F", "json", "capture.cu8")
        self.assertEqual(run.status, 0, run.stderr)
        return run

    def test_one_warning_from_each_command(self) -> None:
        sent = self.send(9000)
        for command in (["decode"], ["listen", "-T", "4.6"], ["inspect"]):
            with self.subTest(command[0]):
                run = self.run_command(*command, "-s", "250k")
                self.assertEqual(run.stderr.count(WARNING), 1, run.stderr)
                if command != ["inspect"]:
                    self.assertEqual([each["nbits"] for each in run.records], [8192, 808] * 2)
                    self.assertEqual("".join(each["bits"] for each in run.records), "".join(sent))

    def test_none_within_the_limit(self) -> None:
        sent = self.send(8000)
        run = self.run_command("decode", "-s", "250k")
        self.assertEqual([each["bits"] for each in run.records], sent)
        self.assertNotIn("warning", run.stderr)
