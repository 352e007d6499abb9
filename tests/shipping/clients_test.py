"""ioredis and node-redis, at more length than the programs in examples/."""

import os
from pathlib import Path

import harness

HERE = Path(__file__).parent  # where npm has put the libraries


class ClientsTest(harness.TestCase):
    def run_program(self, *command, **options):
        url = f"redis://{harness.HOST}:{self.start_rankd().port}"
        return harness.run(*command, cwd=HERE, env={**os.environ, "REDIS_URL": url}, **options)

    def test_ioredis(self):
        self.assertIn("# fail 0", self.run_program("node", "--test-reporter=tap", "ioredis.js"))

    def test_node_redis(self):
        self.assertIn("# fail 0", self.run_program("node", "--test-reporter=tap", "node-redis.js"))
