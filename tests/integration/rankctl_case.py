"""What the tests of rankctl share: a running rankd, and ways to run rankctl and read boards."""

import os
import subprocess

import harness

NOON = 1772625600000  # 2026-03-04T12:00:00Z
DAY = 86400000


class RankctlCase(harness.TestCase):
    config = None
    settings = ()

    def setUp(self):
        self.server = self.start_rankd(*self.settings, config=self.config)
        self.db = self.connect(self.server, encoding_errors="surrogateescape")
        self.call = self.db.execute_command

    def command(self, *words):
        return [str(word) for word in (harness.BUILD_DIR / "rankctl", "--port", self.server.port, *words)]

    def rankctl(self, *words, stdin="", status=0, **environment):
        result = subprocess.run(self.command(*words), input=stdin.encode(errors="surrogateescape"),
                                capture_output=True, timeout=harness.PATIENCE, env=os.environ | environment)
        result.stdout = result.stdout.decode(errors="surrogateescape")
        result.stderr = result.stderr.decode()
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def set_clock(self, milliseconds):
        self.db.config_set("test-clock", milliseconds)

    def changes(self):
        """A count that every write raises."""
        return self.db.info("replication")["master_repl_offset"]

    def rows(self, key, *options):
        return self.call("LB.TOP", key, 100000, *options)

    def scores(self, key):
        return [(member, score) for _, member, score, _ in self.rows(key)]

    def info(self, key):
        reply = self.call("LB.INFO", key)
        return dict(zip(reply[::2], reply[1::2]))
