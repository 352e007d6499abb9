"""The modes of redis-cli, and redis-benchmark."""

import subprocess

import harness


class RedisToolsTest(harness.TestCase):
    def setUp(self):
        self.server = self.start_rankd()
        self.client = self.connect(self.server)
        self.client.zadd("small", {"a": 1})
        self.client.zadd("big", {f"m{i}": i for i in range(500)})

    def redis_cli(self, *arguments, **options):
        return harness.run("redis-cli", "-p", self.server.port, *arguments, **options)

    def test_pipe(self):
        commands = "".join(f"ZADD piped {i} m{i}\r\n" for i in range(10_000))
        self.assertIn("errors: 0, replies: 10000", self.redis_cli("--pipe", input=commands))
        self.assertEqual(self.client.zcard("piped"), 10_000)

    def test_scan(self):
        self.assertCountEqual(self.redis_cli("--scan").split(), ["small", "big"])
        self.assertEqual(self.redis_cli("--scan", "--pattern", "b*"), "big\n")

    def test_bigkeys(self):
        self.assertRegex(self.redis_cli("--bigkeys"), r"Biggest +zset found \W+big\W+ has 500 members")

    def test_memkeys(self):
        size = self.client.memory_usage("big")
        self.assertRegex(self.redis_cli("--memkeys"), rf"Biggest +zset found \W+big\W+ has {size} bytes")

    def test_stat(self):
        command = ["stdbuf", "-oL", "redis-cli", "-p", str(self.server.port), "--stat"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stat:
            lines = [stat.stdout.readline() for _ in range(3)]
            stat.kill()
        # keys, memory, clients, blocked, requests, connections
        self.assertRegex(lines[2], r"^2 +[\d.]+[BKM] +2 +0 +[1-9]\d* \(\+0\) +[1-9]")

    def test_resp3(self):
        self.assertEqual(self.redis_cli("-3", "--no-raw", "ZSCORE", "big", "m7"), "(double) 7\n")

    def test_help_for_leaderboard_commands(self):
        self.assertRegex(self.redis_cli(input="help lb.around\n"), r"LB\.AROUND.*key member count")

    def test_redis_benchmark(self):
        command = f"redis-benchmark -p {self.server.port} --csv -n 200 -r 9 -t ping,zadd".split()
        result = subprocess.run(command, capture_output=True, text=True, timeout=harness.PATIENCE)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertEqual(self.client.info("commandstats")["cmdstat_zadd"]["calls"], 202)
