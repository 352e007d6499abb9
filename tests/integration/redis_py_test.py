"""redis-py, with its defaults and the server's."""

import math
import threading

import redis

import harness


class RedisPyTest(harness.TestCase):
    def setUp(self):
        self.server = self.start_rankd()
        self.client = self.connect(self.server)

    def test_equal_scores_rank_by_arrival(self):
        for name in ("mia", "zed", "ada"):
            self.client.zincrby("game", 10, name)
        self.assertEqual(self.client.zrevrange("game", 0, -1), ["mia", "zed", "ada"])
        self.assertEqual(self.client.zrevrank("game", "ada"), 2)

    def test_scores_come_back_as_sent(self):
        scores = {"a": -math.inf, "b": 1e-7, "c": 0.1, "d": 1e17, "e": 1e300, "f": math.inf}
        self.client.zadd("game", scores)
        self.assertEqual(self.client.zrange("game", 0, -1, withscores=True), list(scores.items()))

    def test_members_are_bytes(self):
        member = bytes(range(256))
        with redis.Redis(harness.HOST, self.server.port) as client:
            client.zadd("game", {member: 1})
            self.assertEqual(client.zpopmax("game"), [(member, 1)])

    def test_the_default_pipeline_is_a_transaction(self):
        replies = self.client.pipeline().zadd("game", {"a": 1}).zincrby("game", 2, "a").expire("game", 60)
        self.assertEqual(replies.execute(), [1, 3, True])

    def test_a_pipeline_larger_than_the_socket_buffers(self):
        # redis-py sends all of it before it reads anything.
        padding = "x" * 10_000
        pipeline = self.client.pipeline(transaction=False)
        for _ in range(3000):
            pipeline.echo(padding)
        self.assertEqual(pipeline.execute(), [padding] * 3000)

    def test_watch_notices_another_client(self):
        with self.client.pipeline() as pipeline:
            pipeline.watch("game")
            self.connect(self.server).zadd("game", {"b": 1})
            pipeline.multi()
            pipeline.zadd("game", {"a": 1})
            self.assertRaises(redis.WatchError, pipeline.execute)
        self.assertEqual(self.client.zrange("game", 0, -1), ["b"])

    def test_a_blocking_pop(self):
        popped = []
        waiter = threading.Thread(target=lambda: popped.append(self.client.bzpopmin("queue")))
        waiter.start()
        harness.wait_until(lambda: self.client.info()["blocked_clients"] == 1, "the pop to block")
        self.client.zadd("queue", {"job": 5})
        waiter.join()
        self.assertEqual(popped, [("queue", "job", 5)])

    def test_scans(self):
        members = {f"m{i}": i for i in range(1000)}
        self.client.zadd("game", members)
        self.assertEqual(dict(self.client.zscan_iter("game")), members)
        self.assertEqual(list(self.client.scan_iter("g*")), ["game"])

    def test_a_named_client_on_another_database(self):
        named = self.connect(self.server, client_name="scorer", db=3)
        named.zadd("game", {"a": 1})
        self.assertIn(("scorer", "3"), [(each["name"], each["db"]) for each in self.client.client_list()])
        self.assertEqual(self.client.info("keyspace")["db3"]["keys"], 1)

    def test_replies_that_redis_py_parses(self):
        self.client.config_set("slowlog-log-slower-than", 0)
        self.client.zadd("game", {"a": 1})
        self.assertEqual(self.client.slowlog_get(1)[0]["command"], b"ZADD game 1 a")
        self.assertEqual(self.client.command()["zadd"]["first_key_pos"], 1)
        self.assertEqual(self.client.config_get("appendonly"), {"appendonly": "yes"})
        self.assertEqual(self.client.client_info()["id"], self.client.client_id())

    def test_a_missing_command_leaves_the_connection_open(self):
        before = self.client.client_id()
        self.assertRaisesRegex(redis.ResponseError, "unknown command", self.client.lpop, "key")
        self.assertEqual(self.client.client_id(), before)

    def test_a_password(self):
        server = self.start_rankd("--requirepass", "sesame")
        self.assertTrue(self.connect(server, password="sesame").ping())
        self.assertTrue(self.connect(server, username="default", password="sesame").ping())
        self.assertRaises(redis.AuthenticationError, self.connect(server).ping)
