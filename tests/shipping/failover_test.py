"""ioredis follows a Sentinel failover."""

import subprocess
from pathlib import Path

import harness
import watched


class FailoverTest(watched.TestCase):
    def test_ioredis(self):
        command = ["node", "ioredis-sentinel.js", *(str(sentinel.port) for sentinel in self.sentinels)]
        with subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True) as node:
            try:
                self.assertEqual(node.stdout.readline(), "writing\n")
                self.primary.kill()
                self.assertEqual(node.wait(harness.PATIENCE), 0)
                print(node.stdout.read(), end="")
            finally:
                node.kill()
