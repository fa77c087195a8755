"""No output holds up the decoder, and --log outlasts rotation and a full disk."""

import resource
import subprocess

from rig import LiveTest, Record, Run, full_pipe, parse_records, press


class Outputs(LiveTest):
    def setUp(self) -> None:
        super().setUp()
        self.rig.generate(*press(0.3), seconds=1, rate=250_000)
        self.rig.set_fake(speed=10)

    def listen(self, **options: object) -> Run:
        return self.rig.listen("-s", "250k", "--log", "heard", **options)

    def logged(self, name: str = "heard") -> list[Record]:
        path = self.rig.folder / name
        return parse_records(path.read_text()) if path.exists() else []

    def test_the_log_goes_on_while_the_reader_of_the_output_is_stuck(self) -> None:
        with full_pipe() as (reading, writing), open(reading, closefd=False) as output:
            run = self.listen(stdout=writing)
            run.wait_for(lambda: len(self.logged()) >= 3, "three presses")
            first = next(line for line in output if line.strip())
            self.assertEqual(run.stop(), 0, run.stderr)
        self.assertEqual(parse_records(first), self.logged()[:1])

    def test_a_closed_pipe_ends_it(self) -> None:
        run = self.listen(stdout=subprocess.PIPE)
        assert run.process.stdout
        run.process.stdout.close()
        self.assertEqual(run.status, 1)
        self.assertIn("the output pipe was closed", run.stderr)

    def test_rotation_loses_no_line(self) -> None:
        run = self.listen()
        run.wait_for(self.logged, "a line")
        (self.rig.folder / "heard").rename(self.rig.folder / "heard.1")
        run.wait_for(self.logged, "a line in a new file")
        self.assertEqual(run.stop(), 0)
        self.assertEqual(self.logged("heard.1") + self.logged(), run.records)

    def test_a_full_disk_leaves_whole_lines_and_is_outlasted(self) -> None:
        """A limit on the size of files fails a write halfway, as a full disk does."""
        most_bytes = 1 << 20
        log = self.rig.folder / "heard"
        filling = "\n" * (most_bytes - 100)
        log.write_text(filling)
        run = self.listen(
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)))
        run.wait_for(lambda: "cannot write to heard" in run.stderr, "the warning")
        run.wait_for_records(len(run.records) + 2)
        log.rename(self.rig.folder / "heard.1")
        run.wait_for(self.logged, "a line once there is room")
        self.assertEqual(run.stop(), 0)
        self.assertEqual((self.rig.folder / "heard.1").stat().st_size, len(filling))
        self.assertEqual(run.stderr.count("cannot write"), 1)
        dropped = len(run.records) - len(self.logged())
        self.assertRegex(run.stderr, f"warning: {dropped} messages? did not reach heard")

    def test_a_log_that_cannot_be_written_fails_before_the_radio_opens(self) -> None:
        self.assert_fails(self.rig.listen("--log", "no/folder"), 1, "cannot write to no/folder")
        self.assertEqual(self.rig.logged("claimed"), [])
