"""Client libraries: the examples in docs/clients.md, and ioredis and node-redis at more length."""

import os
import sys
from pathlib import Path

import harness
import manual

HERE = Path(__file__).parent  # where npm has put the libraries
INTERPRETERS = {"python": [sys.executable], "js": ["node", "--input-type=module"], "sh": ["bash", "-e"]}


class ClientsTest(harness.TestCase):
    def run_program(self, *command, **options):
        url = f"redis://{harness.HOST}:{self.start_rankd().port}"
        return harness.run(*command, cwd=HERE, env={**os.environ, "REDIS_URL": url}, **options)

    def test_the_manuals_examples(self):
        blocks = manual.blocks("docs/clients.md")
        examples = list(zip(blocks[::2], blocks[1::2], strict=True))
        self.assertEqual(len(examples), 4)
        for (language, program), (_, output) in examples:
            with self.subTest(program.splitlines()[0]):
                self.assertEqual(self.run_program(*INTERPRETERS[language], input=program), output)

    def test_ioredis(self):
        self.assertIn("# fail 0", self.run_program("node", "--test-reporter=tap", "ioredis.js"))

    def test_node_redis(self):
        self.assertIn("# fail 0", self.run_program("node", "--test-reporter=tap", "node-redis.js"))
