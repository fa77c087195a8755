"""An event that has waited over ten seconds for the broker is dropped."""

import re

from broker import Broker, BrokerTest


class Lateness(BrokerTest):
    def test_an_old_event_is_counted_and_not_fired(self) -> None:
        self.ring_every_second()
        self.rig.set_fake(speed=1)
        broker = Broker(self.rig)
        broker.stop()
        run = self.listen(broker.url)
        run.wait_for(lambda: any(each["time"] > 11 for each in run.records), "eleven seconds")
        broker.start()
        run.wait_for(lambda: broker.texts("fobrx/events"), "the events")
        self.assertEqual(run.stop(), 0)
        broker.catch_up()
        fired = broker.objects("fobrx/events")
        self.assertGreater(fired[0]["time"], 1)
        self.assertEqual(fired, run.records[-len(fired):])
        dropped = re.search(r"(\d+) messages did not reach the broker", run.stderr)
        assert dropped, run.stderr
        self.assertGreaterEqual(int(dropped[1]), len(run.records) - len(fired))
