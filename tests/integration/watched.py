"""A primary, two replicas and three Sentinels, set up from conf/sentinel.conf."""

import harness

NAME = "boards"
DOWN_AFTER_MS = 1000
COMMENT = "# The operator's own words.\n"


class TestCase(harness.TestCase):
    def setUp(self):
        self.primary = self.start_server(COMMENT)
        following = f"{COMMENT}replicaof {harness.HOST} {self.primary.port}\n"
        self.replicas = [self.start_server(following) for _ in range(2)]
        # A Sentinel asks for the replicas when it connects, and then only every ten seconds.
        self.assertEqual(self.connect(self.primary).wait(2, 0), 2)
        self.sentinels = [self._start_sentinel() for _ in range(3)]
        for sentinel in self.sentinels:
            client = self.connect(sentinel)
            # Sentinel reconnects once a ping period, by default a second. Unless that is well under
            # DOWN_AFTER_MS, it can find the new primary down before dialling it, and fail over again.
            client.execute_command("SENTINEL", "DEBUG", "PING-PERIOD", DOWN_AFTER_MS // 2)
            harness.wait_until(lambda: self._knows_everyone(client), "the Sentinels to meet")

    def await_failover(self):
        """Returns the replica that has been promoted, and the other."""
        sentinel = self.connect(self.sentinels[0])

        def primary_port():
            return sentinel.sentinel_get_master_addr_by_name(NAME)[1]

        harness.wait_until(lambda: primary_port() != self.primary.port, "a failover")
        return self.replicas if primary_port() == self.replicas[0].port else self.replicas[::-1]

    def start_server(self, config):
        return self.start_rankd(config=config)

    def sentinel_flags(self, port):
        return []

    def _start_sentinel(self):
        port = harness.free_port()
        text = (harness.SOURCE_DIR / "conf/sentinel.conf").read_text()
        # A split vote is tried again after twice the failover timeout.
        changes = {26379: port, 6379: self.primary.port, 5000: DOWN_AFTER_MS, 60000: 4000}
        directory = self.make_directory()
        (directory / "sentinel.conf").write_text(harness.replace_numbers(text, changes))
        return self.start(["redis-sentinel", directory / "sentinel.conf", *self.sentinel_flags(port)],
                          port, directory)

    @staticmethod
    def _knows_everyone(sentinel):
        links = [replica["master-link-status"] for replica in sentinel.sentinel_slaves(NAME)]
        return links == ["ok", "ok"] and sentinel.sentinel_master(NAME)["num-other-sentinels"] == 2
