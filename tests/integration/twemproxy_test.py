"""Two shards behind twemproxy, set up from conf/nutcracker.yml."""

import os
import shutil

import harness
import redis

NUTCRACKER = shutil.which("nutcracker", path=f"{os.environ['PATH']}:/usr/sbin") or "nutcracker"
TEMPLATES = """
board lap:* FIELDS ms:int:asc
board {game*} PERIODS day,all
"""


class TwemproxyTest(harness.TestCase):
    def setUp(self):
        self.servers = [self.start_rankd("--test-clock", 1_750_000_000_000, config=TEMPLATES) for _ in "ab"]
        self.shards = [self.connect(server) for server in self.servers]
        port = harness.free_port()
        directory = self.make_directory()
        text = (harness.SOURCE_DIR / "conf/nutcracker.yml").read_text()
        ports = {22121: port, 6380: self.servers[0].port, 6381: self.servers[1].port}
        (directory / "nutcracker.yml").write_text(harness.replace_numbers(text, ports))
        # Debian's build logs under /var/log by default, where only root may write.
        command = [NUTCRACKER, "--conf-file", "nutcracker.yml", "--stats-addr", harness.HOST,
                   "--stats-port", harness.free_port(), "--output", "/dev/stderr"]
        self.proxy = self.connect(self.start(command, port, directory))

    def test_typed_boards_spread_over_both_shards(self):
        keys = [f"lap:{track}" for track in range(40)]
        for key in keys:
            self.proxy.zadd(key, {"zed": 61_000, "ada": 61_000, "mia": 59_000})
            self.assertEqual(self.proxy.zrange(key, 0, -1), ["mia", "zed", "ada"])
            self.assertRaises(redis.ResponseError, self.proxy.zadd, key, {"bob": 1.5})
        held = [shard.keys() for shard in self.shards]
        self.assertCountEqual(held[0] + held[1], keys)
        self.assertGreater(min(map(len, held)), 10)
        self.assertEqual(self.proxy.delete(*keys), len(keys))

    def test_period_keys_stay_with_their_board(self):
        keys = [f"{{game{number}}}" for number in range(20)]
        for key in keys:
            self.proxy.zincrby(key, 5, "ada")
        for shard in self.shards:
            self.assertGreater(shard.dbsize(), 0)
            shard.config_set("test-clock", 1_750_000_000_000 + 86_400_000)
        for key in keys:
            self.proxy.zincrby(key, 2, "ada")
            scores = [self.proxy.zscore(key + period, "ada") for period in ("", "@day:-1", "@all")]
            self.assertEqual(scores, [2, 5, 7])

    def test_leaderboard_commands_go_straight_to_the_shard(self):
        self.proxy.zadd("lap:1", {"ada": 61_000})
        self.assertRaises(redis.ConnectionError, self.proxy.execute_command, "LB.GET", "lap:1", "ada")
        [owner] = [shard for shard in self.shards if shard.exists("lap:1")]
        self.assertEqual(owner.execute_command("LB.GET", "lap:1", "ada")[:3], [1, "ada", "61000"])

    def test_leaderboard_commands_pass_inside_a_script(self):
        def through_proxy(command, key, *arguments):
            script = "return redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))"
            return self.proxy.eval(script, 1, key, command, *arguments)

        for key in (f"{{game{number}}}" for number in range(20)):
            through_proxy("LB.SUBMIT", key, "zed", 5)
            self.assertEqual(through_proxy("LB.SUBMIT", key, "ada", 5)[:3], [2, "ada", "5"])
            [owner] = [shard for shard in self.shards if shard.exists(key)]
            top = owner.execute_command("LB.TOP", key, 2)
            self.assertEqual(through_proxy("LB.TOP", key + "@all", 2), top)
            self.assertEqual(self.proxy.zrevrange(key, 0, -1), ["zed", "ada"])
        self.assertGreater(min(shard.dbsize() for shard in self.shards), 0)

    def test_a_profile_with_its_boards_tag_can_be_joined(self):
        script = "return redis.call('LB.TOP', KEYS[1], 1, 'JOIN', KEYS[1] .. ':user:*', 'name')"
        for key in (f"{{cup{number}}}" for number in range(20)):
            self.proxy.zadd(key, {"u1": 5})
            self.proxy.hset(f"{key}:user:u1", "name", "Ada")
            self.assertEqual(self.proxy.eval(script, 1, key)[0][4], ["Ada"])

    def test_a_lost_shard_gives_errors_and_its_boards_do_not_move(self):
        self.proxy.zadd("lap:1", {"ada": 61_000})
        owner = 0 if self.shards[0].exists("lap:1") else 1
        self.servers[owner].kill()
        for _ in range(5):
            self.assertRaises(redis.RedisError, self.proxy.zadd, "lap:1", {"zed": 1})
        self.assertEqual(self.shards[1 - owner].dbsize(), 0)
        self.servers[owner].start()
        self.assertEqual(self.proxy.zrange("lap:1", 0, -1), ["ada"])
