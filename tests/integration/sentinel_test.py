"""An unmodified redis-sentinel fails over, and redis-py follows."""

import contextlib
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import harness
import redis
import redis.sentinel
import watched
from replication_test import standings


def submit(client, number):
    """Gives a new member one point. Returns whether both replicas confirmed it."""
    pipeline = client.pipeline(transaction=False)
    pipeline.execute_command("LB.SUBMIT", "board", f"player{number}", 1, "MODE", "ADD", "ID", "match")
    pipeline.wait(2, 100)
    return pipeline.execute()[1] == 2


class SentinelTest(watched.TestCase):
    def test_failover_under_writes(self):
        sentinels = redis.sentinel.Sentinel([(harness.HOST, each.port) for each in self.sentinels],
                                            decode_responses=True, socket_timeout=harness.PATIENCE)
        client = sentinels.master_for(watched.NAME)
        for each in (client, *sentinels.sentinels):
            self.addCleanup(each.connection_pool.disconnect)

        confirmed = []

        def write_until_it_fails():
            with contextlib.suppress(redis.ConnectionError):
                while True:
                    if submit(client, len(confirmed)):
                        confirmed.append(f"player{len(confirmed)}")

        with ThreadPoolExecutor() as pool:
            writer = pool.submit(write_until_it_fails)
            try:
                harness.wait_until(lambda: len(confirmed) >= 500, "confirmed writes")
            finally:
                self.primary.kill()
                killed = time.monotonic()
            writer.result()
        harness.wait_until(lambda: client.zincrby("probe", 1, "ada"), "a write to succeed again")
        print(f"Failover took {time.monotonic() - killed:.2f} s, "
              f"with down-after-milliseconds {watched.DOWN_AFTER_MS}")

        self.assertEqual(client.zrevrange("board", 0, len(confirmed) - 1), confirmed)
        # The last confirmed write, and the one whose fate the client never learnt.
        for number in (len(confirmed) - 1, len(confirmed)):
            submit(client, number)
        self.assertEqual(client.zrevrange("board", 0, -1, withscores=True),
                         [(f"player{number}", 1) for number in range(len(confirmed) + 1)])

        self.primary.start()
        self.assertEqual(client.wait(2, harness.PATIENCE * 500), 2)
        port = sentinels.discover_master(watched.NAME)[1]
        for server in (self.primary, *self.replicas):
            self.assertEqual(standings(self.connect(server)), standings(client))
            text = (server.directory / "rankd.conf").read_text()
            self.assertTrue(text.startswith(watched.COMMENT))
            role = [] if server.port == port else [f"replicaof {harness.HOST} {port}"]
            self.assertEqual([line for line in text.splitlines() if line.startswith("replicaof")], role)

    def test_failover_when_the_log_cannot_be_written(self):
        client = self.connect(self.primary)
        harness.wait_until(lambda: submit(client, 0), "a confirmed write")
        resource.prlimit(self.primary.process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        with socket.create_connection((harness.HOST, self.primary.port)) as writer:
            # The reply to a write that meets the failure is held back, so nothing waits for it.
            writer.sendall(b"ZADD other 1 lost\r\n")
            promoted, _ = self.await_failover()
        self.assertEqual(self.connect(promoted).zincrby("board", 1, "player0"), 2)
        self.assertIsNone(self.primary.process.poll())
        self.primary.kill()
