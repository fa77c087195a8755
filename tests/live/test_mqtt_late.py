"""An event that has waited over ten seconds for the broker is dropped."""

import re
import signal

from broker import Broker, BrokerTest, fob


class Lateness(BrokerTest):
    def test_an_old_event_is_counted_and_not_fired(self) -> None:
        self.rig.generate(*fob(0.1), seconds=1.5, rate=self.RATE)
        self.rig.set_fake(speed=1)
        broker = Broker(self.rig)
        run = self.listen(broker.url)
        run.wait_for(lambda: broker.texts("fobrx/records"), "the first press")
        run.wait_for(lambda: len(broker.texts("fobrx/events")) >= 2, "its release")
        broker.catch_up()
        broker.server.process.send_signal(signal.SIGSTOP)  # worse than gone: it still takes bytes
        run.wait_for(lambda: any(each["time"] > 12.1 for each in run.records), "ten seconds more")
        before = len(broker.texts("fobrx/events"))
        broker.server.process.send_signal(signal.SIGCONT)
        run.wait_for(lambda: len(broker.texts("fobrx/events")) > before, "the events")
        self.assertEqual(run.stop(), 0)
        broker.catch_up()
        fired = broker.objects("fobrx/events")[before:]
        self.assertGreater(fired[0]["time"], 2)
        self.assertEqual(fired, run.records[-len(fired):])
        dropped = re.search(r"(\d+) messages did not reach the broker", run.stderr)
        assert dropped, run.stderr
        self.assertGreaterEqual(int(dropped[1]), len(run.records) - before - len(fired))
